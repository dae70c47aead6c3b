package rules

import (
	"strings"

	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// sourceContent shows the source's content at path, for a comment.
func (d *Draft) sourceContent(path tree.Path) []string {
	n := d.Tree.At(path)
	if n == nil || isEmpty(n) || d.GroupKind() == kinds.Secret && path[0].Key != "metadata" {
		return nil
	}
	if len(n.Items) == 0 && len(n.Fields) == 0 {
		return []string{tree.Flow(n)}
	}
	var lines []string
	for _, f := range n.Fields {
		lines = append(lines, tree.Spell(f.Key)+": "+brief(f.Value))
	}
	for _, item := range n.Items {
		name, rest := item.Str("name"), item.With(nil, "name")
		for _, content := range []string{"value", "valueFrom", "containerPort"} {
			if len(rest.Fields) == 1 && rest.Get(content) != nil {
				rest = rest.Get(content)
			}
		}
		if name != "" && len(item.Fields) > 1 {
			lines = append(lines, tree.Spell(name)+": "+brief(rest))
		} else {
			lines = append(lines, brief(item))
		}
	}
	return lines
}

// brief spells n on one line, with few quotes.
func brief(n *tree.Node) string {
	var parts []string
	switch n.Kind {
	case tree.String:
		return tree.Spell(n.Text)
	case tree.Map:
		for _, f := range n.Fields {
			parts = append(parts, tree.Spell(f.Key)+": "+brief(f.Value))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case tree.List:
		for _, item := range n.Items {
			parts = append(parts, brief(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	}
	return n.Text
}
