package values

import (
	"strings"
	"unicode"

	"github.com/chartpack/chartpack/internal/manifest/tree"
)

const commentWidth = 100

// File returns values.yaml.
func (r *Registry) File() string {
	var encoder tree.Encoder
	describe := r.describer()
	var write func(indent int, group *entry)
	write = func(indent int, group *entry) {
		for i, e := range group.written() {
			if i > 0 && (indent == 0 || indent == 2 && e.isGroup() && len(e.children) > 3) {
				encoder.Line(0, "")
			}
			if description := describe(e); description != "" {
				writeComment(&encoder, indent, description, e.SourceContent)
				for _, line := range e.Example {
					encoder.Line(indent, "#   "+line)
				}
			}
			if slot := encoder.KeySlot(indent, e.name); e.isGroup() {
				encoder.Inline(slot, "")
				write(indent+2, e)
			} else {
				encoder.Value(slot, e.Default)
			}
		}
		if group.verbatim != "" {
			encoder.Line(0, group.verbatim)
		}
	}
	write(0, &r.root)
	return encoder.String()
}

// Overrides returns a values file that sets these values, in the order of values.yaml.
func (r *Registry) Overrides(set *tree.Node) string { return tree.YAML(r.root.ordered(set)) }

// ordered returns a copy of n that is fit only for writing, as its keys are out of their canonical order.
func (e *entry) ordered(n *tree.Node) *tree.Node {
	if !e.isGroup() || !n.Is(tree.Map) {
		return n
	}
	ordered := &tree.Node{Kind: tree.Map}
	for _, child := range e.children {
		if value := n.Get(child.name); value != nil {
			ordered.Fields = append(ordered.Fields, tree.Field{Key: child.name, Value: child.ordered(value)})
		}
	}
	return ordered
}

func writeComment(encoder *tree.Encoder, indent int, description string, sourceContent []string) {
	for _, line := range wrap(description, commentWidth-indent) {
		encoder.Line(indent, "# "+line)
	}
	const mostLines = 20
	if len(sourceContent) == 1 {
		encoder.Line(indent, "# Default: "+shorten(oneLine(sourceContent[0]), commentWidth))
		return
	}
	for i, line := range sourceContent {
		if i == 0 {
			encoder.Line(indent, "# Default:")
		}
		if i == mostLines {
			encoder.Line(indent, "#   ...")
			break
		}
		encoder.Line(indent, "#   "+shorten(oneLine(line), commentWidth))
	}
}

// oneLine keeps users' text from ending the comment or table cell that it stands in.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " ")
}

func shorten(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most-3]) + "..."
	}
	return text
}

func wrap(text string, width int) []string {
	var lines []string
	for rest := oneLine(text); rest != ""; {
		cut := len(rest)
		if cut > width {
			if space := strings.LastIndexByte(rest[:width], ' '); space > 0 {
				cut = space
			}
		}
		lines, rest = append(lines, rest[:cut]), strings.TrimPrefix(rest[cut:], " ")
	}
	return lines
}
