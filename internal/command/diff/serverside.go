package diff

import (
	"reflect"
	"slices"

	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// judgeServerSide reports what is refused for the way it is applied. Helm 4 applies server-side by default.
// old is nil for a new object.
func (c *Comparison) judgeServerSide(old, current *item) {
	var known []string
	if old != nil {
		known = repeatedItems(nil, apiType(old.Object), stored(apiType(old.Object), old.Tree))
		inPlace := old.ID == current.ID && old.Role == helm.Managed && current.Role == helm.Managed
		if change := strandedRollingUpdate(old.Object, current.Object); change != "" && inPlace {
			// A client-side patch replaces a Deployment's strategy whole. A StatefulSet's needs an explicit null.
			finding := strategyStuck
			if current.Kind == "StatefulSet" && !current.Tree.Get("spec", "updateStrategy", "rollingUpdate").Is(tree.Null) {
				finding = strategyRefused
			}
			c.add(finding.about(current.label(), change))
		}
	}
	for _, path := range repeatedItems(nil, apiType(current.Object), stored(apiType(current.Object), current.Tree)) {
		// A release that has the repeat already is not applied server-side.
		if !slices.Contains(known, path) {
			c.add(itemRepeated.about(current.label(), path))
		}
	}
}

// strandedRollingUpdate describes a change of strategy that leaves the server's default rollingUpdate behind.
// No manager owns a default, so server-side apply cannot remove it, and the server refuses it beside another type.
func strandedRollingUpdate(old, current *object.Object) string {
	switch current.GroupKind() {
	case "Deployment.apps":
		from := old.Tree.Get("spec", "strategy")
		if current.Tree.Str("spec", "strategy", "type") == "Recreate" && from.Str("type") != "Recreate" && !from.Get("rollingUpdate").Is(tree.Map) {
			return "spec.strategy.type: RollingUpdate → Recreate"
		}
	case "StatefulSet.apps":
		// Here the server adds rollingUpdate only where it also chooses the type.
		from := old.Tree.Get("spec", "updateStrategy")
		if current.Tree.Str("spec", "updateStrategy", "type") == "OnDelete" && from.Str("type") == "" && !from.Get("rollingUpdate").Is(tree.Map) {
			return "spec.updateStrategy.type: RollingUpdate → OnDelete"
		}
	}
	return ""
}

// secondKeys completes the merge keys of the lists whose items server-side apply tells apart by two fields.
var secondKeys = map[string]string{"containerPort": "protocol", "port": "protocol", "topologyKey": "whenUnsatisfiable"}

// repeatedItems lists the items that have the key of an earlier item of their list.
func repeatedItems(path tree.Path, t reflect.Type, n *tree.Node) []string {
	if t == nil {
		return nil
	}
	var repeats []string
	for _, field := range n.Entries() {
		described, at := apiField(t, field.Key), path.Key(field.Key)
		repeats = append(repeats, repeatedItems(at, described.Type, field.Value)...)
		key := described.Tag.Get("patchMergeKey")
		for i, element := range field.Value.Items {
			place := at.Index(i)
			if key == "name" {
				place = at.Named(element.Str(key))
			}
			same := func(earlier *tree.Node) bool {
				return tree.Equal(earlier.Get(key), element.Get(key)) && tree.Equal(earlier.Get(secondKeys[key]), element.Get(secondKeys[key]))
			}
			if key != "" && slices.ContainsFunc(field.Value.Items[:i], same) && !slices.Contains(repeats, place.String()) {
				repeats = append(repeats, place.String())
			}
			repeats = append(repeats, repeatedItems(place, apiField(described.Type, "").Type, element)...)
		}
	}
	return repeats
}
