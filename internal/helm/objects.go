package helm

import (
	"fmt"
	"slices"
	"strings"

	release "helm.sh/helm/v4/pkg/release/v1"

	"github.com/chartpack/chartpack/internal/helm/chartmeta"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// Role is how Helm treats an object of a chart.
type Role int

// The roles.
const (
	// Managed objects are created, upgraded and deleted with the release.
	Managed Role = iota
	// Hook objects are created anew at each of their events, and belong to no release.
	Hook
	// CRDFile objects come from a crds/ folder: Helm creates them if they are missing, and then forgets them.
	CRDFile
)

// Resource is an object as `helm install` would see it.
type Resource struct {
	*object.Object
	Role Role
}

// Resources lists the output in install order. Unlike Parse it takes all that
// Helm takes from anyone's chart: a repeated key, and a List of objects.
func (r *Rendered) Resources() ([]Resource, error) {
	crds, err := resources(r.CRDFiles, CRDFile)
	if err != nil {
		return nil, err
	}
	templated, err := resources(r.Documents, Managed)
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(templated, func(a, b Resource) int { return kinds.Compare(a.Kind, b.Kind) })
	return append(crds, templated...), nil
}

func resources(documents []Document, role Role) ([]Resource, error) {
	var all []Resource
	for _, document := range documents {
		root, err := parseLeniently([]byte(document.Text + "\n"))
		if err != nil {
			return nil, fmt.Errorf("%s renders broken YAML: %w", document.Source, err)
		}
		if root.Is(tree.Null) {
			continue
		}
		roots, role := []*tree.Node{root}, role
		if strings.HasSuffix(root.Str("kind"), "List") && root.Get("items") != nil {
			roots = root.List("items")
		}
		if role == Managed && root.Get("metadata", "annotations", release.HookAnnotation) != nil {
			role = Hook
		}
		for _, root := range roots {
			o := object.New(root)
			if o.Kind == "" || (o.Name == "" && role != Hook) {
				return nil, fmt.Errorf("%s renders an object with no kind or no name", document.Source)
			}
			all = append(all, Resource{o, role})
		}
	}
	return all, nil
}

// Kept reports whether Helm leaves the object in the cluster when the release no longer has it.
func (r Resource) Kept() bool {
	return r.Role != Managed || r.Tree.Str("metadata", "annotations", chartmeta.ResourcePolicy) == chartmeta.Keep
}

// HookEvents lists the events at which a hook runs.
func (r Resource) HookEvents() []string { return r.annotationWords(release.HookAnnotation) }

// HookDeletePolicies lists when Helm deletes a hook's object.
func (r Resource) HookDeletePolicies() []string {
	if policies := r.annotationWords(release.HookDeleteAnnotation); len(policies) > 0 {
		return policies
	}
	return []string{release.HookBeforeHookCreation.String()}
}

func (r Resource) annotationWords(key string) []string {
	return strings.Fields(strings.ReplaceAll(strings.ToLower(r.Tree.Str("metadata", "annotations", key)), ",", " "))
}
