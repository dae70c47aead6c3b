package values

import (
	"encoding/json"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// jsonSchema is a schema that someone else wrote, in any draft.
type jsonSchema map[string]any

// parseSchema returns nil for a broken one, which AdoptSchema reports.
func parseSchema(text []byte) jsonSchema {
	var schema jsonSchema
	_ = json.Unmarshal(text, &schema)
	return schema
}

// expand returns the schemas at nodes, and those that they refer to or combine. It follows each reference once.
func (s jsonSchema) expand(nodes ...any) []map[string]any {
	var all []map[string]any
	followed := map[string]bool{}
	var add func(node any)
	add = func(node any) {
		schema, isMap := node.(map[string]any)
		if !isMap {
			return
		}
		all = append(all, schema)
		if ref, _ := schema["$ref"].(string); strings.HasPrefix(ref, "#/") && !followed[ref] {
			followed[ref] = true
			add(s.follow(ref))
		}
		for _, keyword := range []string{"allOf", "anyOf", "oneOf"} {
			parts, _ := schema[keyword].([]any)
			for _, part := range parts {
				add(part)
			}
		}
	}
	for _, node := range nodes {
		add(node)
	}
	return all
}

func (s jsonSchema) follow(ref string) any {
	var node any = map[string]any(s)
	pointer, _ := url.PathUnescape(ref[2:])
	for name := range strings.SplitSeq(pointer, "/") {
		list, _ := node.([]any)
		schema, _ := node.(map[string]any)
		node = schema[strings.NewReplacer("~1", "/", "~0", "~").Replace(name)]
		if i, err := strconv.Atoi(name); err == nil && i >= 0 && i < len(list) {
			node = list[i]
		}
	}
	return node
}

// below returns the schemas of a key of the map that these describe.
func (s jsonSchema) below(schemas []map[string]any, name string) []map[string]any {
	var found []any
	for _, schema := range schemas {
		properties, _ := schema["properties"].(map[string]any)
		found = append(found, properties[name])
	}
	return s.expand(found...)
}

// at returns the schemas that name key.
func (s jsonSchema) at(key Key) []map[string]any {
	schemas := s.expand(map[string]any(s))
	for _, name := range key {
		schemas = s.below(schemas, name)
	}
	return schemas
}

// makeRoom changes the schemas of a map so that they take the keys of e, and the defaults, and admits their own keys in e.
// Below a value, e is nil.
func (s jsonSchema) makeRoom(schemas []map[string]any, e *entry, defaults *tree.Node) {
	names := map[string]bool{}
	for _, field := range defaults.Entries() {
		names[field.Key] = true
	}
	if e != nil && !e.isGroup() {
		e = nil
	}
	if e != nil {
		for _, name := range e.names() {
			names[name] = true
		}
	}
	for _, schema := range schemas {
		makeRoomIn(schema, e, names, defaults)
	}
	for name := range names {
		var child *entry
		if e != nil {
			child = e.byName[name]
		}
		if below := s.below(schemas, name); len(below) > 0 && (child != nil && child.isGroup() || defaults.Get(name).Is(tree.Map)) {
			s.makeRoom(below, child, defaults.Get(name))
		}
	}
}

func makeRoomIn(schema map[string]any, group *entry, names map[string]bool, defaults *tree.Node) {
	// What the source gives, nobody has to set.
	if required, has := schema["required"].([]any); has && defaults != nil {
		schema["required"] = slices.DeleteFunc(required, func(name any) bool {
			text, _ := name.(string)
			return defaults.Get(text) == nil || defaults.Get(text).Is(tree.Null)
		})
	}
	properties, _ := schema["properties"].(map[string]any)
	if group != nil {
		for _, name := range slices.Sorted(maps.Keys(properties)) {
			if !names[name] && !slices.Contains(group.admitted, name) {
				group.admitted = append(group.admitted, name)
			}
		}
	}
	isBuiltIn := group != nil && !group.leads
	if isBuiltIn {
		for _, keyword := range []string{"maxProperties", "propertyNames", "unevaluatedProperties"} {
			delete(schema, keyword)
		}
	}
	switch additional := schema["additionalProperties"]; {
	case additional == false && isBuiltIn:
		// The generated schema refuses unknown keys there, or has a reason not to.
		delete(schema, "additionalProperties")
		return
	case additional == nil, additional == true, additional != false && !isBuiltIn:
		return
	}
	if properties == nil {
		properties = map[string]any{}
		schema["properties"] = properties
	}
	for name := range names {
		// The starter's rule for further keys still holds for its own, beside the built-in ones.
		if staysUnderRule := isBuiltIn && group.byName[name] != nil && group.byName[name].leads; properties[name] == nil && !staysUnderRule {
			properties[name] = map[string]any{}
		}
	}
}
