package adopt

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
	"sigs.k8s.io/structured-merge-diff/v6/value"

	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/helm/chartmeta"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// helmManager is the field manager under which Helm 3 and Helm 4 write.
const helmManager = "helm"

// manager is an entry of managedFields, with its fields decoded.
type manager struct {
	metav1.ManagedFieldsEntry
	fields *fieldpath.Set
}

// managers says who owns which fields of an object.
//
// Under server-side apply, a field that has another owner cannot change without
// a conflict, and stays when the chart drops it. So Helm must end up the only
// owner of all that the chart sets.
type managers []manager

func readManagers(object *unstructured.Unstructured) (managers, error) {
	var all managers
	for _, entry := range object.GetManagedFields() {
		fields := fieldpath.NewSet()
		if entry.FieldsV1 != nil {
			if err := fields.FromJSON(bytes.NewReader(entry.FieldsV1.GetRawBytes())); err != nil {
				return nil, fmt.Errorf("reading the fields that %s manages: %w", entry.Manager, err)
			}
		}
		all = append(all, manager{entry, fields})
	}
	return all, nil
}

func (all managers) entries() ([]metav1.ManagedFieldsEntry, error) {
	var entries []metav1.ManagedFieldsEntry
	for _, m := range all {
		raw, err := m.fields.ToJSON()
		if err != nil {
			return nil, err
		}
		m.FieldsType, m.FieldsV1 = "FieldsV1", &metav1.FieldsV1{}
		m.FieldsV1.SetRawBytes(raw)
		entries = append(entries, m.ManagedFieldsEntry)
	}
	return entries, nil
}

func (all managers) equal(other managers) bool {
	return slices.EqualFunc(all, other, func(a, b manager) bool {
		return a.Manager == b.Manager && a.Operation == b.Operation && a.fields.Equals(b.fields)
	})
}

func (m manager) applies() bool { return m.Operation == metav1.ManagedFieldsOperationApply }

func (m manager) isHelm() bool { return m.Manager == helmManager && m.applies() && m.Subresource == "" }

// isClientSideApply also knows other tools, such as Argo CD, by the record that they keep.
func (m manager) isClientSideApply() bool {
	return !m.applies() && m.Subresource == "" && m.Manager != "before-first-apply" &&
		(m.Manager == "kubectl-client-side-apply" || m.fields.Has(fieldpath.MakePathOrDie("metadata", "annotations", chartmeta.LastApplied)))
}

// isCommand is true of a one-off write, as opposed to a controller that will write again.
func (m manager) isCommand() bool {
	return strings.HasPrefix(m.Manager, "kubectl") || m.Manager == "before-first-apply" || m.Manager == helmManager
}

// isByHand is true of a command that changes single fields.
func (m manager) isByHand() bool {
	return slices.Contains([]string{"kubectl-edit", "kubectl-patch", "kubectl-set", "kubectl-label", "kubectl-annotate"}, m.Manager)
}

// handOver is handedOver, but for replicas that the chart leaves out. If Helm owned those, its apply would reset them to one.
func (d *desired) handOver(all managers, live *unstructured.Unstructured) managers {
	all = all.handedOver(live)
	if _, set := replicas(d.Tree); !set && len(all) > 0 && all[0].isHelm() {
		all[0].fields = all[0].fields.Difference(fieldpath.NewSet(fieldpath.MakePathOrDie("spec", "replicas")))
	}
	return all
}

// handedOver gives Helm what `kubectl apply` was told to set. Helm's first apply then
// removes what the chart lacks, just as the next `kubectl apply` would have.
//
// Client-side apply also owns the defaults that the server added. Those go to nobody, and
// so stay as they are: defaulting them again could give another value and restart pods.
func (all managers) handedOver(live *unstructured.Unstructured) managers {
	record, _ := helm.ParseYAML([]byte(live.GetAnnotations()[chartmeta.LastApplied])) // Without a record, nothing is removed.
	heir := manager{fields: fieldpath.NewSet(), ManagedFieldsEntry: metav1.ManagedFieldsEntry{
		Manager: helmManager, Operation: metav1.ManagedFieldsOperationApply, APIVersion: live.GetAPIVersion(),
	}}
	var others managers
	for _, m := range all {
		switch {
		case m.isHelm() || (m.Manager == "kubectl" && m.applies() && m.Subresource == ""):
			heir.fields, heir.Time = heir.fields.Union(m.fields), m.Time
		case m.isClientSideApply():
			m.fields.Iterate(func(path fieldpath.Path) {
				if hasField(record, path) {
					heir.fields.Insert(path.Copy())
				}
			})
		default:
			others = append(others, m)
		}
	}
	if len(others) == len(all) {
		return all
	}
	// An empty list of managers would mean "no change" to the server, so Helm's entry is never left empty.
	heir.fields.Insert(fieldpath.MakePathOrDie("metadata", "annotations", releaseNameKey))
	return append(managers{heir}, others...)
}

// leftToHelm takes from all others the fields that they share with Helm, and
// forgets past commands, whose claims on defaults would also get in Helm's way.
func (all managers) leftToHelm(kind string) managers {
	i := slices.IndexFunc(all, manager.isHelm)
	if i < 0 {
		return all
	}
	// Keys that a person added must keep an owner, or they would go when the chart's last key does.
	storesData := kind == "Secret" || kind == "ConfigMap"
	var left managers
	for _, m := range all {
		if !m.isHelm() && m.Subresource != "status" {
			m.fields = m.fields.Difference(all[i].fields)
			if m.fields.Empty() || (m.isCommand() && !storesData) {
				continue
			}
		}
		left = append(left, m)
	}
	return left
}

// hasField reports whether data has a field at path.
func hasField(data *tree.Node, path fieldpath.Path) bool {
	if data == nil || len(path) == 0 {
		return data != nil
	}
	step, rest := path[0], path[1:]
	if step.FieldName != nil {
		return hasField(data.Get(*step.FieldName), rest)
	}
	return slices.ContainsFunc(data.Items, func(item *tree.Node) bool {
		return selects(step, item) && hasField(item, rest)
	})
}

func selects(step fieldpath.PathElement, item *tree.Node) bool {
	same := func(n *tree.Node, v value.Value) bool { return value.Equals(value.NewValueInterface(n.Value()), v) }
	if step.Key == nil {
		return step.Value != nil && same(item, *step.Value)
	}
	// A key that the item lacks, such as a port's protocol, was defaulted.
	return !slices.ContainsFunc(*step.Key, func(key value.Field) bool {
		return item.Get(key.Name) != nil && !same(item.Get(key.Name), key.Value)
	})
}
