package sketch

import (
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// Documents reads as much of a sketch as is YAML. Where branches give one key several values, the most literal stays.
func Documents(text string) []*tree.Node {
	var documents []*tree.Node
	for document := range strings.SplitSeq("\n"+text, "\n---") {
		lines := slices.DeleteFunc(strings.Split(document, "\n"), func(line string) bool {
			line = strings.TrimSpace(line)
			return line == "" || line[0] == '#' || strings.ReplaceAll(line, Unknown, "") == ""
		})
		if root := read(lines); root != nil {
			documents = append(documents, root)
		}
	}
	return documents
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

// read parses lines, or else each of their entries by itself.
func read(lines []string) *tree.Node {
	if len(lines) == 0 {
		return nil
	}
	if whole, err := helm.ParseYAML([]byte(strings.Join(lines, "\n"))); err == nil {
		return whole
	}
	var root *tree.Node
	for len(lines) > 0 {
		indent, isItem := indentOf(lines[0]), isListItem(lines[0])
		end := 1
		for end < len(lines) && (indentOf(lines[end]) > indent ||
			!isItem && indentOf(lines[end]) == indent && isListItem(lines[end])) {
			end++
		}
		root, lines = join(root, readEntry(lines[:end])), lines[end:]
	}
	return root
}

func isListItem(line string) bool { return strings.HasPrefix(strings.TrimLeft(line, " "), "- ") }

func readEntry(lines []string) *tree.Node {
	if entry, err := helm.ParseYAML([]byte(strings.Join(lines, "\n"))); err == nil && entry.Kind >= tree.Map {
		return entry
	}
	if isListItem(lines[0]) {
		if item := read(append([]string{strings.Replace(lines[0], "-", " ", 1)}, lines[1:]...)); item != nil {
			return tree.NewList(item)
		}
		return nil
	}
	key, rest, isEntry := strings.Cut(strings.TrimSpace(lines[0]), ":")
	if !isEntry {
		return nil
	}
	value := read(lines[1:])
	if rest = strings.Trim(rest, ` "'`); rest != "" {
		value = tree.NewString(rest)
	}
	return tree.NewMap().With(value, strings.Trim(key, `"'`))
}

func join(a, b *tree.Node) *tree.Node {
	switch {
	case a.Is(tree.List) && b.Is(tree.List):
		return tree.NewList(slices.Concat(a.Items, b.Items)...)
	case a.Is(tree.Map) && b.Is(tree.Map):
		for _, field := range b.Fields {
			if field.Key == "kind" && field.Value.Text == "Secret" {
				a = a.With(nil, field.Key)
			}
			a = a.With(join(a.Get(field.Key), field.Value), field.Key)
		}
		return a
	}
	return mostLiteral(a, b)
}
