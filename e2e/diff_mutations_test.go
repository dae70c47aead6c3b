//go:build e2e

package e2e

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/chartpack/chartpack/internal/testenv"
)

// mutation is one change to one field. Its candidates are whole objects, of which the first valid one counts.
type mutation struct {
	path       string
	candidates []any
}

// mutator changes the fields that an OpenAPI document of the server describes.
type mutator struct {
	schemas testenv.Object
	shallow []any
}

// The schema does not say what a string must look like, so these are tried in turn.
var sampleStrings = []any{"other", "3Gi", "example.com/other", "/other", "10.0.0.30", "10.8.0.0/24", "Yw==", "false", "@hourly", "2030-01-01T00:00:00.000000Z"}

func (m mutator) resolve(schema testenv.Object) testenv.Object {
	if all := schema.Maps("allOf"); len(all) > 0 {
		schema = all[0]
	}
	if name, refers := strings.CutPrefix(schema.Text("$ref"), "#/components/schemas/"); refers {
		return m.schemas.Map(name)
	}
	return schema
}

// of lists the changes to value and to all within it. A nil candidate removes the value.
func (m mutator) of(path string, schema testenv.Object, value any) []mutation {
	schema = m.resolve(schema)
	var all []mutation
	within := func(path string, schema testenv.Object, inner any, put func(any) any) {
		for _, each := range m.of(path, schema, inner) {
			for i, candidate := range each.candidates {
				each.candidates[i] = put(candidate)
			}
			all = append(all, each)
		}
	}
	if value != nil {
		all = append(all, mutation{path + " removed", []any{nil}})
	}
	if slices.Contains(m.shallow, any(path[strings.LastIndex(path, ".")+1:])) {
		return all
	}
	switch value := value.(type) {
	case map[string]any:
		fields := maps.Clone(schema.Map("properties"))
		if others := schema.Map("additionalProperties"); others != nil {
			fields = testenv.Object{"other": map[string]any(others)}
			for key := range value {
				fields[key] = fields["other"]
			}
		}
		for _, key := range slices.Sorted(maps.Keys(fields)) {
			// These name the object or are the server's to write.
			if slices.Contains([]string{".apiVersion", ".kind", ".metadata", ".status"}, path+"."+key) ||
				(strings.HasSuffix(path, ".metadata") && key != "labels" && key != "annotations") || key == "status" {
				continue
			}
			within(path+"."+key, fields.Map(key), value[key], func(inner any) any {
				changed := maps.Clone(value)
				if changed[key] = inner; inner == nil {
					delete(changed, key)
				}
				return changed
			})
		}
	case []any:
		within(path+"[+]", schema.Map("items"), nil, func(inner any) any { return append(slices.Clone(value), inner) })
		if len(value) > 0 {
			within(path+"[0]", schema.Map("items"), value[0], func(inner any) any {
				return slices.DeleteFunc(append([]any{inner}, value[1:]...), func(item any) bool { return item == nil })
			})
		}
	default:
		candidates := slices.DeleteFunc(m.values(schema, value, 0), func(other any) bool { return testenv.JSON(other) == testenv.JSON(value) })
		if schema.List("enum") == nil && schema.Text("type") != "boolean" && (schema.Text("type") != "integer" || value == nil) {
			return append(all, mutation{path, candidates})
		}
		// Each of these may be the default, or may be allowed in one direction only.
		for _, candidate := range candidates {
			all = append(all, mutation{path + "=" + testenv.JSON(candidate), []any{candidate}})
		}
	}
	return all
}

// values makes up values that fit a schema.
func (m mutator) values(schema testenv.Object, present any, depth int) []any {
	const deepest = 4
	schema = m.resolve(schema)
	wrapped := func(inner testenv.Object, wrap func(any) any) []any {
		values := m.values(inner, nil, depth+1)
		for i, value := range values {
			values[i] = wrap(value)
		}
		return values
	}
	switch kind := schema.Text("type"); {
	case schema.List("enum") != nil:
		return slices.Clone(schema.List("enum"))
	case kind == "boolean":
		return []any{true, false}
	case kind == "integer":
		if number, err := strconv.Atoi(testenv.JSON(present)); err == nil {
			return []any{number + 1, number - 1}
		}
		return []any{2, 600, 30020}
	case kind == "array":
		return wrapped(schema.Map("items"), func(item any) any { return []any{item} })
	case kind == "string":
		return slices.Clone(sampleStrings)
	case kind != "object":
		return []any{2, "3Gi"} // A quantity, or a port by number or name.
	case schema.Map("additionalProperties") != nil:
		return slices.Concat(
			wrapped(schema.Map("additionalProperties"), func(value any) any { return map[string]any{"cpu": value} }),
			wrapped(schema.Map("additionalProperties"), func(value any) any { return map[string]any{"storage": value} }))
	case depth > deepest:
		return []any{map[string]any{}}
	}
	// An object has its required fields, and then also one other.
	required := map[string]any{}
	for _, key := range schema.List("required") {
		required[key.(string)] = m.values(schema.Map("properties", key), nil, depth+1)[0]
	}
	var values []any
	if len(required) > 0 {
		values = append(values, required)
	}
	for _, key := range slices.Sorted(maps.Keys(schema.Map("properties"))) {
		if required[key] == nil && len(values) < 4 {
			fuller := maps.Clone(required)
			fuller[key] = m.values(schema.Map("properties", key), nil, depth+2)[0]
			values = append(values, fuller)
		}
	}
	return append(values, required)
}
