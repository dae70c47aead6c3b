package diff

import (
	"maps"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// A schema may refer to itself, so only this many references are followed along one path.
const mostReferences = 6

// In a chart with no schema, maps with these endings go to Kubernetes whole, so their keys are data and not settings.
var freeFormEndings = []string{
	"labels", "annotations", "selector", "resources", "securitycontext", "affinity", "strategy", "probe", "env", "data",
}

// setting is a value that a chart knows, from its defaults, its schema or both.
type setting struct {
	value, schema *tree.Node
	children      map[string]*setting
	// declared says that the parent's schema names it.
	declared bool
	freeForm bool
}

func newSetting(key string, value, schema, document *tree.Node, references int) *setting {
	for ; schema.Str("$ref") != ""; references++ {
		pointer, internal := strings.CutPrefix(schema.Str("$ref"), "#/")
		schema = nil
		if internal && references < mostReferences {
			schema = document.Get(strings.Split(pointer, "/")...)
		}
	}
	s := &setting{value: value, schema: schema, children: map[string]*setting{}}
	s.freeForm = slices.ContainsFunc(freeFormEndings, func(ending string) bool { return strings.HasSuffix(strings.ToLower(key), ending) })
	for _, property := range schema.Entries("properties") {
		s.children[property.Key] = newSetting(property.Key, value.Get(property.Key), property.Value, document, references)
		s.children[property.Key].declared = true
	}
	for _, field := range value.Entries() {
		if s.children[field.Key] == nil {
			s.children[field.Key] = newSetting(field.Key, field.Value, schema.Get("additionalProperties"), document, references)
		}
	}
	if s.isOpenMap() {
		for _, child := range s.children {
			child.markFreeForm()
		}
	}
	return s
}

func (s *setting) markFreeForm() {
	s.freeForm = true
	for _, child := range s.children {
		child.markFreeForm()
	}
}

func (s *setting) keys() []string { return slices.Sorted(maps.Keys(s.children)) }

func (s *setting) closed() bool {
	return tree.Equal(s.schema.Get("additionalProperties"), tree.NewBool(false))
}

// isOpenMap reports a map whose keys are the user's to choose.
func (s *setting) isOpenMap() bool {
	if s.closed() || s.schema.Get("properties") != nil {
		return false
	}
	return s.freeForm || slices.Contains(s.schemaTypes(), "object")
}

// stillTakes reports whether a key that the old map had, and s lacks, was only part of a default.
func (s *setting) stillTakes(old *setting, key string) bool {
	if s.closed() || old.children[key].declared {
		return false
	}
	return s.isOpenMap() || s.freeForm || len(s.children) == 0
}

func (s *setting) schemaTypes() []string {
	if single := s.schema.Str("type"); single != "" {
		return []string{single}
	}
	return texts(s.schema, "type")
}

// types lists what the schema allows, else the default's type, and nothing if any will do.
func (s *setting) types() []string {
	types := slices.DeleteFunc(s.schemaTypes(), func(name string) bool { return name == "null" })
	if len(types) > 0 || s.value == nil || s.value.Kind == tree.Null {
		return types
	}
	if s.value.Kind == tree.Int {
		return []string{"number"}
	}
	return []string{s.value.Kind.String()}
}

// retypedIn reports whether current no longer takes some type that s did.
func (s *setting) retypedIn(current *setting) bool {
	allowed := current.types()
	// In free-form data, such as cpu: 1 and cpu: 500m, only a schema can rule a type out.
	if len(allowed) == 0 || (current.schemaTypes() == nil && current.freeForm && current.value.Kind < tree.Map) {
		return false
	}
	return slices.ContainsFunc(s.types(), func(name string) bool {
		whole := name == "integer" || (name == "number" && s.schemaTypes() == nil && s.value.Is(tree.Int))
		return !slices.Contains(allowed, name) && (!whole || (!slices.Contains(allowed, "number") && !slices.Contains(allowed, "integer")))
	})
}

// likeness is 1 for equal defaults, and for maps the share of their content that is the same.
func (s *setting) likeness(other *setting) float64 {
	if len(s.children) > 0 && s.value != nil && other.value != nil {
		return likeness(fingerprint(s.value), fingerprint(other.value))
	}
	if tree.Equal(s.value, other.value) {
		return 1
	}
	return 0
}
