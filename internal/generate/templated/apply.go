package templated

import (
	"slices"

	"github.com/chartpack/chartpack/internal/generate/bind"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// Template returns the object's template. Root is the source's object, in which strings may be bound and keys differ.
func (o *Object) Template(helpers bind.Helpers, root *tree.Node) bind.Plain {
	return bind.Plain{Helpers: helpers, When: bind.Expr(o.If), Prelude: o.Prelude, Tree: o.root.apply(root, true)}
}

// Bare returns the template without any text of the maintainer's, so that any values render it.
func (o *Object) Bare(helpers bind.Helpers, root *tree.Node) bind.Plain {
	return bind.Plain{Helpers: helpers, Tree: o.root.apply(root, false)}
}

// apply returns n with the edit made, or nil if nothing is left of it.
func (e *edit) apply(n *tree.Node, withText bool) *tree.Node {
	switch {
	case e == nil:
		return n
	case e.field != nil && withText:
		return tree.NewBound(*e.field)
	case e.isGone():
		return nil
	case e.source.Is(tree.List):
		return e.applyToList(n, withText)
	case !e.source.Is(tree.Map):
		return n
	}
	result := tree.NewMap(slices.Clone(n.Entries())...)
	for key, below := range e.keys {
		result = result.With(below.apply(n.Get(key), withText), key)
	}
	if e.additions != nil && withText {
		// It stays last, as of two equal keys the later wins.
		result = &tree.Node{Kind: tree.Map, Fields: append(slices.Clip(result.Fields), tree.Field{Value: tree.NewBound(*e.additions)})}
	}
	if len(result.Fields) == 0 && len(e.source.Fields) > 0 {
		return nil
	}
	return result
}

func (e *edit) applyToList(n *tree.Node, withText bool) *tree.Node {
	var items []*tree.Node
	for i, item := range n.List() {
		if below := e.items[i]; below != nil && below.rules != nil {
			items = append(items, below.rulesFor(item)...)
		} else if item = below.apply(item, withText); item != nil {
			items = append(items, item)
		}
	}
	if e.additions != nil && withText {
		items = append(items, tree.NewBound(*e.additions))
	}
	if len(items) == 0 && len(e.source.Items) > 0 {
		return nil
	}
	return tree.NewList(items...)
}

// rulesFor returns what is left of a rule, with the names that it has in the chart.
func (e *edit) rulesFor(rule *tree.Node) []*tree.Node {
	rules := slices.Clone(e.rules)
	for i, rest := range rules {
		for _, field := range rest.Fields {
			items := slices.Clone(field.Value.Items)
			for j, item := range items {
				if at := slices.IndexFunc(e.source.List(field.Key), func(n *tree.Node) bool { return n.Text == item.Text }); at >= 0 {
					items[j] = rule.List(field.Key)[at]
				}
			}
			rules[i] = rules[i].With(tree.NewList(items...), field.Key)
		}
	}
	return rules
}
