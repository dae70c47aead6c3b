package adopt

import (
	"encoding/json"
	"fmt"
	"path"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/client-go/openapi"
	"k8s.io/kube-openapi/pkg/validation/spec"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
	"sigs.k8s.io/structured-merge-diff/v6/merge"
	"sigs.k8s.io/structured-merge-diff/v6/typed"

	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// schemas fetches the server's OpenAPI documents, each once and only if it is needed.
type schemas struct {
	paths func() (map[string]openapi.GroupVersion, error)
	mu    sync.Mutex
	known map[schema.GroupVersion]func() (managedfields.TypeConverter, error)
}

func newSchemas(client openapi.Client) *schemas {
	return &schemas{paths: sync.OnceValues(client.Paths), known: map[schema.GroupVersion]func() (managedfields.TypeConverter, error){}}
}

func (s *schemas) of(group schema.GroupVersion) (managedfields.TypeConverter, error) {
	s.mu.Lock()
	get := s.known[group]
	if get == nil {
		get = sync.OnceValues(func() (managedfields.TypeConverter, error) { return s.fetch(group) })
		s.known[group] = get
	}
	s.mu.Unlock()
	return get()
}

func (s *schemas) fetch(group schema.GroupVersion) (managedfields.TypeConverter, error) {
	paths, err := s.paths()
	if err != nil {
		return nil, err
	}
	root := "apis"
	if group.Group == "" {
		root = "api"
	}
	published := paths[path.Join(root, group.String())]
	if published == nil {
		return nil, fmt.Errorf("the server publishes no schema for %s", group)
	}
	text, err := published.Schema("application/json")
	if err != nil {
		return nil, err
	}
	var document struct {
		Components struct {
			Schemas map[string]*spec.Schema `json:"schemas"`
		} `json:"components"`
	}
	if err := json.Unmarshal(text, &document); err != nil {
		return nil, err
	}
	// Unknown fields are let through here, for the server to judge.
	return managedfields.NewTypeConverter(document.Components.Schemas, true)
}

// claim is what becomes of another manager's fields.
type claim struct {
	manager
	// kept are the fields that Helm does not set, and lost those that it changes.
	kept, lost *fieldpath.Set
}

// applyLocally works out what Helm's apply makes of live, and of its other owners' claims.
// A dry run cannot tell, because it would not see a hand-over that has not been written.
func applyLocally(types managedfields.TypeConverter, live, applied *unstructured.Unstructured, owners managers) (*tree.Node, []claim, error) {
	current, err := types.ObjectToTyped(live, typed.AllowDuplicates)
	if err != nil {
		return nil, nil, err
	}
	wanted, err := types.ObjectToTyped(applied)
	if err != nil {
		return nil, nil, err
	}
	version := fieldpath.APIVersion(applied.GetAPIVersion())
	key := func(i int) string {
		if owners[i].isHelm() {
			return helmManager
		}
		return fmt.Sprint(i)
	}
	// The fields that make an object what it is have no owner, but must not be pruned.
	sets := fieldpath.ManagedFields{"identity": fieldpath.NewVersionedSet(fieldpath.NewSet(
		fieldpath.MakePathOrDie("metadata", "uid")), version, false)}
	for i, m := range owners {
		sets[key(i)] = fieldpath.NewVersionedSet(m.fields, version, m.applies())
	}
	updater := (&merge.UpdaterBuilder{Converter: sameVersion{}, ReturnInputOnNoop: true}).BuildUpdater()
	merged, sets, err := updater.Apply(current, wanted, version, sets, helmManager, true)
	if err != nil {
		return nil, nil, err
	}
	var others []claim
	for i, m := range owners {
		left := fieldpath.NewSet()
		if still := sets[key(i)]; still != nil {
			left = still.Set()
		}
		if !m.isHelm() && m.Subresource != "status" {
			others = append(others, claim{m, left.Difference(sets[helmManager].Set()), m.fields.Difference(left)})
		}
	}
	result, err := tree.FromValue(merged.AsValue().Unstructured())
	return result, others, err
}

func leafPaths(fields *fieldpath.Set) []string {
	var paths []string
	fields.Leaves().Iterate(func(path fieldpath.Path) { paths = append(paths, strings.TrimPrefix(path.String(), ".")) })
	return paths
}

// sameVersion converts nothing: every manager's fields are read as being of the chart's API version.
type sameVersion struct{}

func (sameVersion) Convert(object *typed.TypedValue, _ fieldpath.APIVersion) (*typed.TypedValue, error) {
	return object, nil
}

func (sameVersion) IsMissingVersionError(error) bool { return false }

// repeatsKeys recognises a list, such as env, that names an item twice. Only client-side apply takes one.
func repeatsKeys(err error) bool {
	return err != nil && strings.Contains(err.Error(), "duplicate entries for key")
}
