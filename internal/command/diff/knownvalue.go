package diff

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// A schema may refer to itself, so only this many references are followed along one path.
const mostReferences = 6

// References multiply, so a small schema can describe more values than fit in memory.
const mostKnownValues = 200_000

// In a chart with no schema, maps with these endings go to Kubernetes whole, so their keys are data and not values of the chart.
var freeFormEndings = []string{
	"labels", "annotations", "selector", "resources", "securitycontext", "affinity", "strategy", "probe", "env", "data",
}

// knownValue is a value that a chart knows, from its defaults, its schema or both.
type knownValue struct {
	value, schema, keySchema *tree.Node
	children                 map[string]*knownValue
	// declared says that the parent's schema names it.
	declared bool
	freeForm bool
}

// schemaPlace is a part of a schema document, and how many references led to it.
type schemaPlace struct {
	document, node *tree.Node
	references     int
	// known counts the values that have been read from the document.
	known *int
}

// at returns the part at keys below p, through references.
func (p schemaPlace) at(keys ...string) schemaPlace { return p.to(p.node.Get(keys...)) }

func (p schemaPlace) to(node *tree.Node) schemaPlace {
	for p.node = node; p.node.Str("$ref") != ""; p.references++ {
		pointer, internal := strings.CutPrefix(p.node.Str("$ref"), "#/")
		p.node = nil
		if internal && p.references < mostReferences {
			p.node = p.document.Get(strings.Split(pointer, "/")...)
		}
	}
	return p
}

// newKnownValue takes two schemas, as chartpack's charts say in a second one, under "then", which keys a group takes.
func newKnownValue(key string, value *tree.Node, schema, keys schemaPlace) *knownValue {
	s := &knownValue{value: value, schema: schema.node, keySchema: keys.node, children: map[string]*knownValue{}}
	s.freeForm = slices.ContainsFunc(freeFormEndings, func(ending string) bool { return strings.HasSuffix(strings.ToLower(key), ending) })
	if *schema.known++; *schema.known > mostKnownValues {
		return s
	}
	parts := []schemaPlace{schema}
	for _, shared := range schema.node.List("allOf") {
		if shared.Get("$ref") != nil {
			parts = append(parts, schema.to(shared))
		}
	}
	for _, part := range parts {
		for _, property := range part.node.Entries("properties") {
			if s.children[property.Key] == nil {
				s.children[property.Key] = newKnownValue(property.Key, value.Get(property.Key), part.to(property.Value), keys.at("properties", property.Key))
				s.children[property.Key].declared = true
			}
		}
	}
	for _, field := range value.Entries() {
		if s.children[field.Key] == nil {
			s.children[field.Key] = newKnownValue(field.Key, field.Value, schema.at("additionalProperties"), keys.at("additionalProperties"))
		}
	}
	// These change with every default, and nobody sets them.
	delete(s.children, helm.DefaultsRecord)
	delete(s.children, helm.SubchartsRecord)
	if s.isOpenMap() {
		for _, child := range s.children {
			child.markFreeForm()
		}
	}
	return s
}

func (s *knownValue) markFreeForm() {
	s.freeForm = true
	for _, child := range s.children {
		child.markFreeForm()
	}
}

func (s *knownValue) keys() []string { return slices.Sorted(maps.Keys(s.children)) }

func (s *knownValue) closed() bool {
	return cmp.Or(s.keySchema.Get("additionalProperties"), s.schema.Get("additionalProperties")).Value() == false
}

// isOpenMap reports a map whose keys are the user's to choose.
func (s *knownValue) isOpenMap() bool {
	if s.closed() || s.schema.Get("properties") != nil {
		return false
	}
	return s.freeForm || slices.Contains(s.schemaTypes(), "object")
}

// stillTakes reports whether a key that the old map had, and s lacks, was only part of a default.
func (s *knownValue) stillTakes(old *knownValue, key string) bool {
	if s.closed() || old.children[key].declared {
		return false
	}
	return s.isOpenMap() || s.freeForm || len(s.children) == 0
}

func (s *knownValue) schemaTypes() []string {
	if single := s.schema.Str("type"); single != "" {
		return []string{single}
	}
	return texts(s.schema, "type")
}

// types lists what the schema allows, else the default's type, and nothing if any will do.
func (s *knownValue) types() []string {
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
func (s *knownValue) retypedIn(current *knownValue) bool {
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
