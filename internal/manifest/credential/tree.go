package credential

import (
	"cmp"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// Found is a credential in a tree.
type Found struct {
	// Path leads to the scalar that has it, by the names of list items where they have any.
	Path tree.Path
	Node *tree.Node
	Match
}

// In returns the credentials in a manifest or in values. If root is a Secret, its data does not count.
func In(root *tree.Node) []Found {
	if root == nil {
		return nil
	}
	if IsSecret(root) {
		root = root.With(nil, "data").With(nil, "stringData")
	}
	w := walker{path: make(tree.Path, 0, 32), root: root}
	w.walk(root, "")
	return w.found
}

// At returns the credentials in content that is, or would be, at path in a manifest or in values.
func At(path tree.Path, content *tree.Node) []Found {
	if content == nil || len(path) == 0 {
		return In(content)
	}
	name := path.KeyAt(0)
	if item := path.LastItem(); name == "value" && len(item) > 0 && item[len(item)-1].Where != nil {
		name = item[len(item)-1].Where[0].Value
	}
	root := tree.NewMap().With(content, name)
	if path.KeyAt(1) == "stringData" {
		root = tree.NewList(tree.NewMap().With(root, "stringData").With(tree.NewString("Secret"), "kind"))
	}
	return In(root)
}

// IsSecret reports whether n is the manifest of a Secret.
func IsSecret(n *tree.Node) bool {
	return n.Str("kind") == "Secret" && cmp.Or(n.Str("apiVersion"), "v1") == "v1"
}

type walker struct {
	root  *tree.Node
	path  tree.Path
	found []Found
}

func (w *walker) add(n *tree.Node, matches ...Match) {
	for _, m := range matches {
		path := slices.Clone(w.path)
		for i, step := range path {
			if name := w.root.At(w.path[:i+1]).Str("name"); step.InList && name != "" {
				path[i] = tree.Path{}.Named(name)[0]
			}
		}
		w.found = append(w.found, Found{path, n, m})
	}
}

func (w *walker) enter(step tree.Step) { w.path = append(w.path, step) }
func (w *walker) leave()               { w.path = w.path[:len(w.path)-1] }

// walk searches n, which is the content of something called name.
func (w *walker) walk(n *tree.Node, name string) {
	switch {
	case n.Kind == tree.List:
		w.walkList(n, name)
	case n.Kind == tree.Map:
		w.walkMap(n, name)
	case n.Kind != tree.String && n.Kind != tree.Int:
	case strings.Contains(withoutDomain(name), "example") || name == "description":
		w.add(n, InProse(n.Text)...)
	default:
		w.add(n, InText(name, n.Text)...)
	}
}

func (w *walker) walkMap(n *tree.Node, name string) {
	for _, field := range n.Fields {
		w.enter(tree.Step{Key: field.Key})
		switch key := field.Key; {
		case key == "openAPIV3Schema":
			w.walkSchema(field.Value, "")
		case strings.HasPrefix(key, "encrypted") || key == "sops":
		case (key == "data" || key == "stringData") && IsSecret(n):
			w.walkSecretData(field.Value)
		case key == "value" || key == "default":
			w.walk(field.Value, cmp.Or(n.Str("name"), n.Str("key"), name))
		default:
			w.walk(field.Value, key)
		}
		w.leave()
	}
}

func (w *walker) walkList(n *tree.Node, name string) {
	var command strings.Builder
	starts := make([]int, len(n.Items))
	for i, item := range n.Items {
		starts[i] = command.Len()
		command.WriteString(item.Text + " ")
	}
	// Some commands take a password under a flag that does not say so.
	var inCommand []Match
	if name == "command" || name == "args" {
		inCommand = byFormat(command.String(), lowerASCII(command.String()))
	}
	for i, item := range n.Items {
		w.enter(tree.Step{InList: true, Index: i})
		known := len(w.found)
		if flag := n.Items[max(0, i-1)].Text; isFlag(flag) && !strings.HasPrefix(item.Text, "-") {
			w.walk(item, flag)
		} else {
			w.walk(item, name)
		}
		for _, m := range inCommand {
			if m.Start, m.End = m.Start-starts[i], m.End-starts[i]; len(w.found) == known &&
				m.Start >= 0 && m.End <= len(item.Text) && !strings.Contains(item.Text, "\n") {
				m.Text = item.Text[m.Start:m.End]
				w.add(item, m)
			}
		}
		w.leave()
	}
}

func isFlag(text string) bool {
	return strings.HasPrefix(text, "-") && !strings.ContainsAny(text, "= \n")
}

// walkSchema reads only the defaults. The rest is prose and examples, and may take megabytes.
func (w *walker) walkSchema(schema *tree.Node, name string) {
	for _, field := range schema.Fields {
		w.enter(tree.Step{Key: field.Key})
		switch field.Key {
		case "default":
			w.walk(field.Value, name)
		case "items", "additionalProperties":
			w.walkSchema(field.Value, name)
		case "properties":
			for _, property := range field.Value.Fields {
				w.enter(tree.Step{Key: property.Key})
				w.walkSchema(property.Value, property.Key)
				w.leave()
			}
		}
		w.leave()
	}
}

// walkSecretData searches a Secret that is embedded in something else.
func (w *walker) walkSecretData(data *tree.Node) {
	isEncoded := w.path.KeyAt(0) == "data"
	for _, field := range data.Fields {
		text := field.Value.Text
		if isEncoded {
			text = cmp.Or(Decode(text), text)
		}
		if RoleOf(field.Key) != Public && !IsTrivial(text) && !IsPlaceholder(text) || len(InText("", text)) > 0 {
			w.enter(tree.Step{Key: field.Key})
			w.add(field.Value, Match{Kind: KindSecret, End: len(field.Value.Text), Text: text})
			w.leave()
		}
	}
}
