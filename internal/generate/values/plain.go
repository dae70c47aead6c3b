package values

import (
	"bytes"
	"encoding/json"

	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// IsEmpty reports whether no value is declared.
func (r *Registry) IsEmpty() bool { return r.root.isEmpty() }

// Defaults returns those of the values that values.yaml shows.
func (r *Registry) Defaults() *tree.Node { return r.root.defaults() }

// Widen returns a starter's schema so that it takes the declared keys. That is the same text unless it refuses one.
func (r *Registry) Widen(text []byte) []byte {
	var schema jsonSchema
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	// Helm reports a broken one.
	if decoder.Decode(&schema) != nil || !schema.admit(schema.at(nil), &r.root) {
		return text
	}
	var wider bytes.Buffer
	encoder := json.NewEncoder(&wider)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(schema) // It was JSON before.
	return wider.Bytes()
}

// admit adds the keys of a group to those of its schemas that take no others, and reports whether there were any.
func (s jsonSchema) admit(schemas []map[string]any, group *entry) (changed bool) {
	for _, child := range group.declared() {
		for _, schema := range schemas {
			properties, _ := schema["properties"].(map[string]any)
			isClosed := schema["additionalProperties"] == false || schema["unevaluatedProperties"] == false
			if !isClosed || properties[child.name] != nil {
				continue
			}
			if properties == nil {
				properties = map[string]any{}
			}
			properties[child.name] = map[string]any{}
			schema["properties"], changed = properties, true
		}
		changed = s.admit(s.below(schemas, child.name), child) || changed
	}
	return changed
}
