package tree

import "slices"

// At returns the node at path, or nil. Of several items that a step selects, it takes the first.
func (n *Node) At(path Path) *Node {
	for _, step := range path {
		if !step.InList {
			n = n.Get(step.Key)
			continue
		}
		items := n.List()
		n = nil
		for i, item := range items {
			if step.Selects(i, item) {
				n = item
				break
			}
		}
	}
	return n
}

// Positions returns path with each list item given by its index. It is nil unless each step selects just one node.
func (n *Node) Positions(path Path) Path {
	var place Path
	for _, step := range path {
		if step.InList {
			selected := step.Among(n)
			if len(selected) != 1 {
				return nil
			}
			step = Step{InList: true, Index: selected[0]}
		}
		if n, place = n.At(Path{step}), append(place, step); n == nil {
			return nil
		}
	}
	return place
}

// Rewrite returns n with visit applied to each node, parents first. Visit
// returns the node's replacement and whether to go on below it. The path that
// it is given is reused between calls.
func (n *Node) Rewrite(visit func(path Path, n *Node) (*Node, bool)) *Node {
	return n.rewrite(make(Path, 0, 16), visit)
}

func (n *Node) rewrite(path Path, visit func(Path, *Node) (*Node, bool)) *Node {
	n, descend := visit(path, n)
	if !descend {
		return n
	}
	result := n
	for i, field := range n.Fields {
		if child := field.Value.rewrite(append(path, Step{Key: field.Key}), visit); child != field.Value {
			if result == n {
				result = &Node{Kind: Map, Fields: slices.Clone(n.Fields)}
			}
			result.Fields[i].Value = child
		}
	}
	for i, item := range n.Items {
		if child := item.rewrite(append(path, Step{InList: true, Index: i}), visit); child != item {
			if result == n {
				result = NewList(slices.Clone(n.Items)...)
			}
			result.Items[i] = child
		}
	}
	return result
}

// Set returns n with value at path, adding maps on the way. It leaves n as it is where a list has no such item.
func (n *Node) Set(path Path, value *Node) *Node {
	if len(path) == 0 {
		return value
	}
	step := path[0]
	if !step.InList {
		return n.With(n.Get(step.Key).Set(path[1:], value), step.Key)
	}
	for i, item := range n.List() {
		if step.Selects(i, item) {
			items := slices.Clone(n.Items)
			items[i] = item.Set(path[1:], value)
			return NewList(items...)
		}
	}
	return n
}
