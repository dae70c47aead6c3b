package kinds

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"strconv"

	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// CRDChecksum identifies the versions that a CRD defines, as the API server returns them.
// The checkCRDs helper computes the same from a live CRD.
func CRDChecksum(crd *object.Object) string {
	var versions []map[string]any
	for _, version := range crd.Tree.List("spec", "versions") {
		stored := map[string]any{
			"name": version.Str("name"), "served": version.Get("served").Value() == true, "storage": version.Get("storage").Value() == true,
			"schema": map[string]any{"openAPIV3Schema": storedSchema(version.Get("schema", "openAPIV3Schema"))},
		}
		if subresources := version.Get("subresources"); subresources.Is(tree.Map) {
			kept := map[string]any{}
			for _, f := range subresources.Fields {
				if f.Value.Is(tree.Map) {
					kept[f.Key] = withoutZeros(f.Value)
				}
			}
			stored["subresources"] = kept
		}
		versions = append(versions, stored)
	}

	text, _ := json.Marshal(versions) // It is all plain data.
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:8])
}

// storedSchema leaves out what the API server does: keywords that it does not know, and most empty ones.
func storedSchema(schema *tree.Node) any {
	if schema.Is(tree.Bool) {
		return schema.Value()
	}
	stored := make(map[string]any, len(schema.Entries()))
	for _, f := range schema.Entries() {
		if f.Value.Is(tree.Null) {
			continue
		}
		if value := storedKeyword(f.Key, f.Value); value != nil {
			stored[f.Key] = value
		}
	}
	return stored
}

func storedKeyword(keyword string, n *tree.Node) any {
	switch keyword {
	case "items", "not", "additionalProperties":
		return storedSchema(n)
	case "maximum", "minimum", "multipleOf":
		number, _ := strconv.ParseFloat(n.Text, 64)
		return number
	case "default", "example", "maxItems", "maxLength", "maxProperties", "minItems", "minLength", "minProperties",
		"x-kubernetes-list-type", "x-kubernetes-map-type", "x-kubernetes-preserve-unknown-fields":
		return n.Value()
	case "externalDocs":
		return withoutZeros(n)
	}
	if isZero(n) {
		return nil
	}
	switch keyword {
	case "properties":
		properties := make(map[string]any, len(n.Fields))
		for _, f := range n.Fields {
			properties[f.Key] = storedSchema(f.Value)
		}
		return properties
	case "allOf", "anyOf", "oneOf":
		return each(n, storedSchema)
	case "x-kubernetes-validations":
		return each(n, withoutZeros)
	case "description", "enum", "exclusiveMaximum", "exclusiveMinimum", "format", "nullable", "pattern", "required", "title", "type",
		"x-kubernetes-embedded-resource", "x-kubernetes-int-or-string", "x-kubernetes-list-map-keys":
		return n.Value()
	}
	return nil
}

func each(list *tree.Node, stored func(*tree.Node) any) []any {
	items := make([]any, len(list.Items))
	for i, item := range list.Items {
		items[i] = stored(item)
	}
	return items
}

// withoutZeros is for the small maps in a CRD, whose one boolean the server keeps even where it is false.
func withoutZeros(n *tree.Node) any {
	fields := map[string]any{}
	for _, f := range n.Entries() {
		if !isZero(f.Value) || f.Value.Is(tree.Bool) {
			fields[f.Key] = f.Value.Value()
		}
	}
	return fields
}

func isZero(n *tree.Node) bool {
	return n.Is(tree.Null) || n.Is(tree.Bool) && n.Text == "false" || n.Text == "" && len(n.Fields)+len(n.Items) == 0
}
