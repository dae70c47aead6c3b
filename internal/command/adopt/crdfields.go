package adopt

import (
	"slices"

	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// fieldsOnlyIn lists the fields that one CRD stores and the other prunes, in the versions that both have.
func fieldsOnlyIn(crd, other *tree.Node) (paths []string) {
	for _, version := range crd.List("spec", "versions") {
		if twin := versionNamed(other, version.Str("name")); twin != nil {
			paths = appendPruned(paths, version.Str("name"), version.Get("schema", "openAPIV3Schema"), twin.Get("schema", "openAPIV3Schema"), true)
		}
	}
	return paths
}

// versionsOnlyIn lists the versions that one CRD has and the other lacks.
func versionsOnlyIn(crd, other *tree.Node) (names []string) {
	for _, version := range crd.List("spec", "versions") {
		if versionNamed(other, version.Str("name")) == nil {
			names = append(names, version.Str("name"))
		}
	}
	return names
}

func versionNamed(crd *tree.Node, name string) *tree.Node {
	versions := crd.List("spec", "versions")
	if at := slices.IndexFunc(versions, func(v *tree.Node) bool { return v.Str("name") == name }); at >= 0 {
		return versions[at]
	}
	return nil
}

// isRoot marks the schema of the whole object.
func appendPruned(paths []string, at string, schema, other *tree.Node, isRoot bool) []string {
	if schema == nil || other == nil {
		return paths
	}
	// The server never prunes these from an object, or from one that is embedded in it.
	var alwaysKept []string
	if isRoot || other.Get("x-kubernetes-embedded-resource").Value() == true {
		alwaysKept = []string{"apiVersion", "kind", "metadata"}
	}
	for _, property := range schema.Entries("properties") {
		path := at + "." + property.Key
		if twin := other.Get("properties", property.Key); twin != nil {
			paths = appendPruned(paths, path, property.Value, twin, false)
		} else if !takesAnyKey(other) && !slices.Contains(alwaysKept, property.Key) {
			paths = append(paths, path)
		}
	}
	if takesAnyKey(schema) && !takesAnyKey(other) {
		paths = append(paths, at+".*")
	}
	paths = appendPruned(paths, at+"[]", schema.Get("items"), other.Get("items"), false)
	return appendPruned(paths, at+".*", schema.Get("additionalProperties"), other.Get("additionalProperties"), false)
}

func takesAnyKey(schema *tree.Node) bool {
	isOn := func(n *tree.Node) bool { return n != nil && n.Text != "false" }
	return isOn(schema.Get("x-kubernetes-preserve-unknown-fields")) || isOn(schema.Get("additionalProperties"))
}
