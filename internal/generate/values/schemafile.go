package values

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/chartpack/chartpack/internal/base/textfmt"
)

// SchemaFile returns values.schema.json, in draft 7, which every Helm reads offline.
// It checks the values against the starter's own schema too, if there is one.
func (r *Registry) SchemaFile(starter *StarterSchema) ([]byte, error) {
	shapes := shapes{
		ids: map[string]int{}, of: map[*entry]int{}, definitions: map[string]*Schema{}, names: map[int]string{},
		compact: r.count > verboseUpTo,
	}
	shapes.count(&r.root, 0)
	root := shapes.expand(&r.root)
	root.Dialect, root.Definitions = "http://json-schema.org/draft-07/schema#", shapes.definitions
	if starter != nil {
		root.AllOf = []json.RawMessage{starter.text}
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if !shapes.compact {
		encoder.SetIndent("", "  ")
	}
	if err := encoder.Encode(root); err != nil {
		return nil, fmt.Errorf("writing values.schema.json: %w", err)
	}
	return text.Bytes(), nil
}

// shapes finds the entries whose schemas are alike, so that each is written and compiled once.
type shapes struct {
	ids         map[string]int
	of          map[*entry]int
	uses        []int
	names       map[int]string
	definitions map[string]*Schema
	// compact trades descriptions, and the check of containers' names, for fewer
	// shapes: Helm's time to compile a schema grows with the square of their number.
	compact bool
}

// count numbers e's shape and counts its uses in the shapes above it.
func (s *shapes) count(e *entry, depth int) int {
	var shape strings.Builder
	var children []int
	if e.isGroup() {
		fmt.Fprint(&shape, e.open, e.admitted)
		written := e.written()
		for _, child := range written {
			children = append(children, s.count(child, depth+1))
		}
		e.anyName = s.compact && depth > 1 && e.name == "containers" && len(children) > 0 && slices.Min(children) == slices.Max(children)
		if e.anyName {
			fmt.Fprintf(&shape, " *:%d", children[0])
		} else {
			for i, child := range written {
				fmt.Fprintf(&shape, " %q:%d", child.name, children[i])
			}
		}
	} else {
		text, _ := json.Marshal(s.leaf(e)) // SchemaFile reports what cannot be encoded.
		shape.Write(text)
	}
	id, known := s.ids[shape.String()]
	if !known {
		id = len(s.uses)
		s.ids[shape.String()], s.uses = id, append(s.uses, 0)
		for _, child := range children {
			s.uses[child]++
		}
	}
	s.of[e] = id
	return id
}

func (s *shapes) schema(e *entry) *Schema {
	id := s.of[e]
	if s.uses[id] < 2 {
		return s.expand(e)
	}
	if s.names[id] == "" {
		name := strings.Map(definitionRune, e.name)
		if s.definitions[name] != nil {
			name += "-" + strconv.Itoa(id)
		}
		s.names[id], s.definitions[name] = name, &Schema{}
		s.definitions[name] = s.expand(e)
	}
	return &Schema{Ref: "#/definitions/" + s.names[id]}
}

// definitionRune keeps a name fit for a $ref without escapes.
func definitionRune(r rune) rune {
	if textfmt.IsAlphanumeric(r) {
		return r
	}
	return '_'
}

func (s *shapes) leaf(e *entry) *Schema {
	schema := *e.Schema
	if !s.compact {
		schema.Description = oneLine(e.Description)
	}
	return &schema
}

func (s *shapes) expand(e *entry) *Schema {
	if !e.isGroup() {
		return s.leaf(e)
	}
	children := e.written()
	schema := &Schema{Type: Types{"object"}, Properties: map[string]*Schema{}}
	if e.anyName {
		schema.Additional = s.schema(children[0])
		return schema
	}
	if !e.open {
		schema.Additional = false
	}
	for _, name := range e.admitted {
		schema.Properties[name] = &Schema{}
	}
	common := s.commonShape(e, children)
	for _, child := range children {
		if s.of[child] == common {
			schema.Additional = s.schema(child)
		} else {
			schema.Properties[child.name] = s.schema(child)
		}
		// Null deletes a key that has a default, and templates cannot do without these.
		if child.isGroup() || child.Schema.Pattern != "" && !slices.Contains(child.Schema.Type, "null") {
			schema.Required = append(schema.Required, child.name)
		}
	}
	// A list of names gives the better message, but checking it takes quadratic time.
	const mostNames = 500
	if common >= 0 && len(schema.Required) == len(children) && len(children) > mostNames {
		schema.MaxProperties = len(children)
	} else if common >= 0 {
		schema.PropertyNames = &Schema{}
		for _, child := range children {
			schema.PropertyNames.Enum = append(schema.PropertyNames.Enum, child.name)
		}
	}
	return schema
}

// commonShape returns the shape that most children of a very large group have, or -1.
func (s *shapes) commonShape(e *entry, children []*entry) int {
	const many = 100
	common, counts := -1, map[int]int{}
	for _, child := range children {
		id := s.of[child]
		if counts[id]++; counts[id] >= many && counts[id] > counts[common] && !e.open && len(e.admitted) == 0 {
			common = id
		}
	}
	return common
}
