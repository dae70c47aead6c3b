package variables

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// Declaration is what the config says of the variables that one name or glob matches.
type Declaration struct {
	Type        string
	Description string
}

// Variable is a placeholder name that becomes a value.
type Variable struct {
	Name        string
	Description string
	Kind        tree.Kind
	// Defaults are the distinct defaults that its placeholders give. Required is whether one gives none.
	Defaults []string
	Required bool
	// untyped means that Kind is a string only for want of a type.
	untyped bool
}

// Set has a source's variables.
type Set struct {
	byName map[string]*Variable
}

// Discover finds the declared variables in objects.
func Discover(declarations map[string]Declaration, objects []*object.Object) (*Set, error) {
	if len(declarations) == 0 {
		return &Set{}, nil
	}
	d := discovery{declarations: declarations, globs: map[string]*regexp.Regexp{}, used: map[string]bool{}}
	d.byName = map[string]*Variable{}
	for pattern, declaration := range declarations {
		if kindOf(declaration.Type) == tree.Null {
			return nil, fmt.Errorf("variables.%s has the type %q; use string, integer, number, boolean, object or array",
				pattern, declaration.Type)
		}
		d.globs[pattern] = object.Glob(pattern)
	}
	for _, o := range objects {
		o.Tree.Any(func(n *tree.Node) bool {
			d.scan(o, n.Text)
			for _, field := range n.Fields {
				d.scan(o, field.Key)
			}
			return d.err != nil
		})
	}
	for _, pattern := range slices.Sorted(maps.Keys(declarations)) {
		if !d.used[pattern] && d.err == nil {
			return nil, fmt.Errorf("variables.%s matches no ${...} placeholder in the source; correct or remove it", pattern)
		}
	}
	maps.DeleteFunc(d.byName, func(_ string, v *Variable) bool { return v == nil })
	return &d.Set, d.err
}

type discovery struct {
	Set
	declarations map[string]Declaration
	globs        map[string]*regexp.Regexp
	used         map[string]bool
	err          error
}

func (d *discovery) scan(o *object.Object, text string) {
	for _, p := range Scan(text) {
		if p.Escaped {
			continue
		}
		variable := d.declare(p.Name)
		if variable != nil && d.err == nil {
			if err := variable.checkInText(p, text); err != nil {
				d.err = fmt.Errorf("%s: %w", o, err)
			}
		}
		switch {
		case variable == nil && p.HasDefault:
			d.scan(o, p.Default)
		case variable == nil:
		case !p.HasDefault:
			variable.Required = true
		default:
			d.scan(o, p.Default)
			spelled, err := variable.spellDefault(p, text)
			if err != nil && d.err == nil {
				d.err = fmt.Errorf("%s: %w", o, err)
			}
			if !slices.Contains(variable.Defaults, spelled) {
				variable.Defaults = append(variable.Defaults, spelled)
			}
		}
	}
}

// declare returns the variable called name, if the config lists it. Its exact name wins over a glob, and a long glob over a short one.
func (d *discovery) declare(name string) *Variable {
	if variable, known := d.byName[name]; known {
		return variable
	}
	best := ""
	for _, pattern := range slices.Sorted(maps.Keys(d.globs)) {
		if d.globs[pattern].MatchString(name) {
			d.used[pattern] = true
			if pattern == name || best != name && len(pattern) > len(best) {
				best = pattern
			}
		}
	}
	d.byName[name] = nil
	if declaration, found := d.declarations[best]; found {
		d.byName[name] = &Variable{Name: name, Description: declaration.Description, Kind: kindOf(declaration.Type), untyped: declaration.Type == ""}
	}
	return d.byName[name]
}

func kindOf(typeName string) tree.Kind { return tree.KindNamed(cmp.Or(typeName, "string")) }

// spellDefault returns the default of p, which stands in text: a string as it is, any other kind as JSON.
func (v *Variable) spellDefault(p Placeholder, text string) (string, error) {
	// clusterctl substitutes before YAML is parsed, so the quotes of a whole field's default are YAML's.
	quoted := p.isWhole(text) && p.Default != "" && strings.ContainsAny(p.Default[:1], `"'`)
	if v.Kind == tree.String && !quoted || strings.Contains(p.Default, "${") {
		return p.Default, nil
	}
	parsed, err := helm.ParseYAML([]byte(p.Default))
	switch {
	case v.Kind == tree.String && parsed.Is(tree.String):
		return parsed.Text, nil
	case v.Kind == tree.String:
		return p.Default, nil
	case err != nil || parsed.Kind != v.Kind && parsed.Kind != tree.Null && (parsed.Kind != tree.Int || v.Kind != tree.Float):
		return "", fmt.Errorf("the default of %s is no %s; correct it, or the variable's type", text[p.Start:p.End], v.Kind)
	}
	return parsed.JSON(), nil
}

// All returns the variables by name.
func (s *Set) All() []*Variable {
	return slices.SortedFunc(maps.Values(s.byName), func(a, b *Variable) int { return strings.Compare(a.Name, b.Name) })
}

// IsEmpty reports whether no placeholder becomes a value.
func (s *Set) IsEmpty() bool { return len(s.byName) == 0 }

// Default returns the value that all of v's placeholders default to, or null if there is no such one.
func (v *Variable) Default() *tree.Node {
	if v.Required || len(v.Defaults) != 1 || strings.Contains(v.Defaults[0], "${") {
		return tree.NewNull()
	}
	return v.parse(v.Defaults[0])
}

// PlaceholderValue returns a value with which a chart that requires v can be rendered.
func (v *Variable) PlaceholderValue() *tree.Node {
	return v.parse(map[tree.Kind]string{
		tree.String: "stand-in-" + strings.ToLower(strings.ReplaceAll(v.Name, "_", "-")),
		tree.Bool:   "true", tree.Int: "1", tree.Float: "1.5", tree.Map: `{"stand-in":"1"}`, tree.List: `["stand-in"]`,
	}[v.Kind])
}

func (v *Variable) parse(spelled string) *tree.Node {
	if parsed, err := helm.ParseYAML([]byte(spelled)); err == nil && v.Kind != tree.String {
		return parsed
	}
	return tree.NewString(spelled)
}
