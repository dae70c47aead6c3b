package profile

import (
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// patchesFor returns the entries of the patches value that turn have into want, and the lists that they restate.
func patchesFor(target string, have, want *tree.Node) (patches []*tree.Node, restated []templateField) {
	entry := func(key string, value *tree.Node) *tree.Node {
		return tree.NewMap(tree.Field{Key: "target", Value: tree.NewString(target)}, tree.Field{Key: key, Value: value})
	}
	var d deriver
	if merge := d.derive(nil, have, want); merge != nil {
		patches = append(patches, entry("merge", merge))
	}
	if len(d.replace) > 0 {
		patches = append(patches, entry("replace", tree.NewMap(d.replace...)))
	}
	return patches, d.restated
}

// deriver collects, by path, the changes that a merge cannot make.
type deriver struct {
	replace []tree.Field
	// restated are the lists, such as a role's rules, whose unchanged entries would bury the change.
	restated []templateField
}

// derive returns the part of a merge patch for path, or nil if it needs none.
func (d *deriver) derive(path tree.Path, have, want *tree.Node) *tree.Node {
	switch {
	case tree.Equal(have, want):
		return nil
	case want == nil:
		return tree.NewNull()
	case have.Is(tree.Map) && want.Is(tree.Map) && (len(path) == 0 || !gainsNull(have, want)):
		return d.deriveMap(path, have, want)
	}
	named := isNamed(have) && isNamed(want)
	if named && keepsOrder(have, want) {
		return d.deriveNamed(path, have, want)
	}
	if sharesEntry(have, want) {
		d.restated = append(d.restated, templateField{path: path})
	}
	if !named && !want.Any(func(n *tree.Node) bool { return n.Is(tree.Null) }) {
		return want
	}
	d.replace = append(d.replace, tree.Field{Key: path.String(), Value: want})
	return nil
}

// sharesEntry reports whether two lists have a map in common.
func sharesEntry(have, want *tree.Node) bool {
	return slices.ContainsFunc(have.List(), func(item *tree.Node) bool {
		return item.Is(tree.Map) && slices.ContainsFunc(want.List(), func(other *tree.Node) bool { return tree.Equal(item, other) })
	})
}

// gainsNull reports whether want has a new null field, which a merge would take for a removal.
func gainsNull(have, want *tree.Node) bool {
	return slices.ContainsFunc(want.Fields, func(f tree.Field) bool { return f.Value.Is(tree.Null) && !have.Get(f.Key).Is(tree.Null) })
}

func (d *deriver) deriveMap(path tree.Path, have, want *tree.Node) *tree.Node {
	var fields []tree.Field
	for _, field := range want.Fields {
		if change := d.derive(path.Key(field.Key), have.Get(field.Key), field.Value); change != nil {
			fields = append(fields, tree.Field{Key: field.Key, Value: change})
		}
	}
	for _, field := range have.Fields {
		if want.Get(field.Key) == nil {
			fields = append(fields, tree.Field{Key: field.Key, Value: tree.NewNull()})
		}
	}
	if len(fields) == 0 {
		return nil
	}
	return tree.NewMap(fields...)
}

// isNamed is true for the lists that the chart merges by name.
func isNamed(list *tree.Node) bool {
	return len(list.List()) > 0 && !slices.ContainsFunc(list.Items, func(item *tree.Node) bool { return item.Get("name") == nil })
}

func names(list *tree.Node) []string {
	all := make([]string, len(list.Items))
	for i, item := range list.Items {
		all[i] = item.Str("name")
	}
	return all
}

// keepsOrder reports whether want is have less some items and plus some at its end, each with a name that a path can spell.
func keepsOrder(have, want *tree.Node) bool {
	for _, list := range [][]string{names(have), names(want)} {
		slices.Sort(list)
		if list[0] == "" || len(slices.Compact(slices.Clone(list))) < len(list) || strings.ContainsAny(strings.Join(list, ""), `],"'`) {
			return false
		}
	}
	wanted := names(want)
	kept := slices.DeleteFunc(names(have), func(name string) bool { return !slices.Contains(wanted, name) })
	added := tree.NewList(want.Items[len(kept):]...)
	return slices.Equal(kept, wanted[:len(kept)]) && !added.Any(func(n *tree.Node) bool { return n.Is(tree.Null) })
}

func (d *deriver) deriveNamed(path tree.Path, have, want *tree.Node) *tree.Node {
	var items []*tree.Node
	for _, item := range want.Items {
		name := item.Str("name")
		if change := d.derive(path.Named(name), have.At(tree.Path{}.Named(name)), item); change != nil {
			items = append(items, change.With(item.Get("name"), "name"))
		}
	}
	for _, name := range names(have) {
		if want.At(tree.Path{}.Named(name)) == nil {
			d.replace = append(d.replace, tree.Field{Key: path.Named(name).String(), Value: tree.NewNull()})
		}
	}
	if len(items) == 0 {
		return nil
	}
	return tree.NewList(items...)
}
