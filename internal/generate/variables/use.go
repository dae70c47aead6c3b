package variables

import (
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/generate/bind"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// resolver gives what stands for a placeholder. With asData it is spelled as JSON, and else as text.
type resolver func(v *Variable, fallback bind.Text, hasDefault, asData bool) bind.Part

// Spans binds the declared placeholders in text.
func (s *Set) Spans(helpers bind.Helpers, text string) []bind.Span {
	return s.spans(text, false, inTemplate(helpers))
}

// Value returns the expression for a field that Typed accepts.
func (s *Set) Value(helpers bind.Helpers, text string) bind.Expr {
	return s.spans(text, true, inTemplate(helpers))[0].Parts.Expr()
}

func inTemplate(helpers bind.Helpers) resolver {
	return func(v *Variable, fallback bind.Text, hasDefault, asData bool) bind.Part {
		helper, arguments := "variable", []bind.Expr{bind.Root, bind.Quote(v.Name)}
		if hasDefault {
			arguments = append(arguments, fallback.Expr())
		}
		if v.Kind == tree.List && !asData {
			helper = "joinedVariable"
		}
		return bind.Part{Expr: helpers.Include(helper, arguments...)}
	}
}

// spans replaces each declared placeholder by what resolve makes of it and of its default. Typed means that text is data.
func (s *Set) spans(text string, typed bool, resolve resolver) []bind.Span {
	var spans []bind.Span
	for _, p := range Scan(text) {
		switch variable := s.byName[p.Name]; {
		case variable != nil:
			part := bind.Part{Literal: text[p.Start+p.dollars : p.End]}
			if !p.Escaped {
				fallback, _ := variable.spellDefault(p, text) // Discover has reported any error.
				asData := typed || p.isData(text)
				if !asData {
					fallback = variable.inText(fallback)
				}
				part = resolve(variable, bind.Splice(fallback, s.spans(fallback, asData, resolve)), p.HasDefault, asData)
			}
			if p.dollars > 1 {
				spans = append(spans, bind.Span{Start: p.Start, End: p.Start + p.dollars, Parts: bind.Text{{Literal: strings.Repeat("$", p.dollars/2)}}})
				p.Start += p.dollars
			}
			spans = append(spans, bind.Span{Start: p.Start, End: p.End, Parts: bind.Text{part}})
		case !p.Escaped:
			// A shell's own placeholder stays, but its default may name a variable.
			offset := p.End - len("}") - len(p.Default)
			for _, inner := range s.spans(p.Default, typed, resolve) {
				spans = append(spans, bind.Span{Start: offset + inner.Start, End: offset + inner.End, Parts: inner.Parts})
			}
		}
	}
	return spans
}

// Typed returns the variable, if text, at path in o, is one placeholder that takes a type other than string.
func (s *Set) Typed(o *object.Object, path tree.Path, text string) *Variable {
	if variable, _ := s.wholeField(o, path, text); variable != nil && variable.Kind != tree.String {
		return variable
	}
	return nil
}

// wholeField returns the variable whose placeholder is all of text, unless that field takes only strings.
func (s *Set) wholeField(o *object.Object, path tree.Path, text string) (*Variable, Placeholder) {
	found := Scan(text)
	if len(found) != 1 || !found[0].isWhole(text) || isTextOnly(o, path) {
		return nil, Placeholder{}
	}
	return s.byName[found[0].Name], found[0]
}

// isTextOnly is true where Kubernetes takes nothing but a string.
func isTextOnly(o *object.Object, path tree.Path) bool {
	parent := path.KeyAt(1)
	return slices.Contains([]string{"labels", "annotations", "matchLabels", "nodeSelector", "args", "command"}, parent) ||
		path.KeyAt(0) == "value" && path.KeyAt(2) == "env" ||
		o.Group == "" && len(path) == 2 && (parent == "data" || parent == "stringData" || parent == "metadata")
}

// Fill returns o as clusterctl would make it, given placeholder values for the required variables. It returns o itself if that has none.
func (s *Set) Fill(o *object.Object) *object.Object {
	if s.IsEmpty() {
		return o
	}
	filled := o.Tree.Rewrite(func(path tree.Path, n *tree.Node) (*tree.Node, bool) {
		if n.Is(tree.String) {
			if variable := s.Typed(o, path, n.Text); variable != nil {
				return variable.parse(s.fill(n.Text, true)), false
			}
			if text := s.fill(n.Text, false); text != n.Text {
				return tree.NewString(text), false
			}
		}
		if slices.ContainsFunc(n.Fields, func(f tree.Field) bool { return s.fill(f.Key, false) != f.Key }) {
			fields := slices.Clone(n.Fields)
			for i := range fields {
				fields[i].Key = s.fill(fields[i].Key, false)
			}
			n = tree.NewMap(fields...)
		}
		return n, true
	})
	if filled == o.Tree {
		return o
	}
	return object.New(filled)
}

func (s *Set) fill(text string, typed bool) string {
	if !strings.Contains(text, "${") {
		return text
	}
	return bind.Splice(text, s.spans(text, typed, func(v *Variable, fallback bind.Text, _, asData bool) bind.Part {
		switch placeholderValue := v.PlaceholderValue(); {
		case !v.Required:
			return bind.Part{Literal: fallback.Node().Text}
		case placeholderValue.Is(tree.String):
			return bind.Part{Literal: placeholderValue.Text}
		case !asData:
			return bind.Part{Literal: v.inText(placeholderValue.JSON())}
		default:
			return bind.Part{Literal: placeholderValue.JSON()}
		}
	})).Node().Text
}
