package tree

import (
	"slices"
	"strings"
)

// Change is one difference between two trees. Old or New is nil where the node is absent.
type Change struct {
	Path     Path
	Old, New *Node
}

// Diff lists the differences between two trees, and is empty only if they are Equal.
// Items of lists are paired by name where that keeps their order, else by
// index where the lengths agree; otherwise the whole list is one change.
func Diff(before, after *Node) []Change {
	return diff(nil, nil, before, after)
}

func diff(changes []Change, path Path, before, after *Node) []Change {
	switch {
	case Equal(before, after):
		return changes
	case before.Is(Map) && after.Is(Map):
		for _, field := range before.Fields {
			changes = diff(changes, path.Key(field.Key), field.Value, after.Get(field.Key))
		}
		for _, field := range after.Fields {
			if before.Get(field.Key) == nil {
				changes = append(changes, Change{Path: path.Key(field.Key), New: field.Value})
			}
		}
		return changes
	case before.Is(List) && after.Is(List):
		return diffLists(changes, path, before, after)
	}
	return append(changes, Change{path, before, after})
}

func diffLists(changes []Change, path Path, before, after *Node) []Change {
	old, current := itemsByName(before), itemsByName(after)
	if old != nil && current != nil && slices.Equal(namesIn(before, current), namesIn(after, old)) {
		for _, item := range before.Items {
			changes = diff(changes, path.Named(item.Str("name")), item, current[item.Str("name")])
		}
		for _, item := range after.Items {
			if old[item.Str("name")] == nil {
				changes = append(changes, Change{Path: path.Named(item.Str("name")), New: item})
			}
		}
		return changes
	}
	if len(before.Items) != len(after.Items) || (old != nil && current != nil) {
		return append(changes, Change{path, before, after})
	}
	for i, item := range before.Items {
		changes = diff(changes, path.Index(i), item, after.Items[i])
	}
	return changes
}

// itemsByName is nil unless every item has a name of its own that a path can spell.
func itemsByName(list *Node) map[string]*Node {
	named := make(map[string]*Node, len(list.Items))
	for _, item := range list.Items {
		name := item.Str("name")
		if name == "" || named[name] != nil || strings.ContainsAny(name, `],"'`) {
			return nil
		}
		named[name] = item
	}
	return named
}

func namesIn(list *Node, other map[string]*Node) []string {
	var names []string
	for _, item := range list.Items {
		if name := item.Str("name"); other[name] != nil {
			names = append(names, name)
		}
	}
	return names
}
