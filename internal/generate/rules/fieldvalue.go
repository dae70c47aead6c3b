package rules

import (
	"slices"

	"github.com/chartpack/chartpack/internal/generate/values"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// FieldValue is a value that changes a field. A profile works back from the field to the value.
type FieldValue struct {
	Key  values.Key
	Path tree.Path
	// IsImage marks the group of an image's registry, repository, tag and digest.
	IsImage bool
	derive  deriver
}

// deriver returns the value that makes a change, or nil if there is none.
type deriver func(change) *tree.Node

// change is a field's content before and after. Either may be nil.
type change struct {
	from, to *tree.Node
	path     tree.Path
	// object is the whole object after the change.
	object *tree.Node
}

// Derive returns the value that turns the object have into want, or nil if it cannot or need not.
func (v FieldValue) Derive(have, want *tree.Node) *tree.Node {
	from, to := have.At(v.Path), want.At(v.Path)
	if owner := v.Path.LastItem(); tree.Equal(from, to) || have.At(owner) == nil || want.At(owner) == nil {
		return nil
	}
	return v.derive(change{from, to, v.Path, want})
}

func (d *Draft) reach(key values.Key, path tree.Path, derive deriver) {
	d.FieldValues = append(d.FieldValues, FieldValue{Key: key, Path: path, derive: derive})
}

// deriveSetting returns what Helm must merge over the default: maps by key, with null to remove.
func deriveSetting(c change) *tree.Node {
	if c.to == nil {
		return tree.NewNull()
	}
	return tree.MergePatch(c.from, c.to)
}

// deriveOverride cannot remove the field, as null changes nothing.
func deriveOverride(c change) *tree.Node { return tree.MergePatch(c.from, c.to) }

func deriveTexts(c change) *tree.Node {
	return tree.MergePatch(tree.NewMap(slices.Clone(c.from.Entries())...), tree.NewMap(slices.Clone(c.to.Entries())...))
}

// deriveAppended is for a value that adds to the end of a list.
func deriveAppended(c change) *tree.Node {
	if n := len(c.from.List()); n < len(c.to.List()) && slices.EqualFunc(c.from.List(), c.to.Items[:n], tree.Equal) {
		return tree.NewList(c.to.Items[n:]...)
	}
	return nil
}

// deriveByName maps the name of each item that differs to its value, and of each that is gone to null.
func deriveByName(c change, valueOf func(item *tree.Node) *tree.Node) *tree.Node {
	from, to, changed := c.from, c.to, tree.NewMap()
	for _, item := range slices.Concat(from.List(), to.List()) {
		name := item.Str("name")
		named := tree.Path{}.Named(name)
		switch wanted := to.At(named); {
		case name == "" || tree.Equal(from.At(named), wanted):
		case wanted == nil:
			changed = changed.With(tree.NewNull(), name)
		case from.At(named) == nil || !tree.Equal(valueOf(from.At(named)), valueOf(wanted)):
			changed = changed.With(valueOf(wanted), name)
		}
	}
	return changed
}
