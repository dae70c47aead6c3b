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
		own, err := document.Resources()
		if err != nil {
			return nil, err
		}
		for _, resource := range own {
			if role != Managed {
				resource.Role = role
			}
			if resource.Name == "" && resource.Role != Hook {
				return nil, document.incomplete()
			}
			all = append(all, resource)
		}
	}
	return all, nil
}

// Resources lists the objects of a template's document. Like `helm template`, it takes one that has no name.
func (d Document) Resources() ([]Resource, error) {
	root, err := ParseLeniently([]byte(d.Text + "\n"))
	if err != nil {
		return nil, fmt.Errorf("%s renders broken YAML: %w", d.Source, err)
	}
	if root.Is(tree.Null) {
		return nil, nil
	}
	roots, role := []*tree.Node{root}, Managed
	if strings.HasSuffix(root.Str("kind"), "List") && root.Get("items") != nil {
		roots = root.List("items")
	}
	if root.Get("metadata", "annotations", release.HookAnnotation) != nil {
		role = Hook
	}
	var all []Resource
	for _, root := range roots {
		if root.Str("kind") == "" {
			return nil, d.incomplete()
		}
		all = append(all, Resource{object.New(root), role})
	}
	return all, nil
}

func (d Document) incomplete() error {
	return fmt.Errorf("%s renders an object with no kind or no name", d.Source)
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
