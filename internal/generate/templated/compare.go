package templated

import (
	"slices"

	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// Differs returns the first place outside the entry's text at which a render is not the source's object.
func (o *Object) Differs(want, got *tree.Node) (tree.Path, bool) {
	return o.root.differs(nil, want, got)
}

func (e *edit) differs(path tree.Path, want, got *tree.Node) (tree.Path, bool) {
	switch {
	case e.isGone():
		return nil, false
	case e != nil && e.source.Is(tree.Map):
		return e.mapDiffers(path, want, got)
	case e != nil && e.source.Is(tree.List):
		return e.listDiffers(path, want, got)
	}
	if changes := tree.Diff(want, got); len(changes) > 0 {
		return slices.Concat(path, changes[0].Path), true
	}
	return nil, false
}

func (e *edit) mapDiffers(path tree.Path, want, got *tree.Node) (tree.Path, bool) {
	isOpen := e.additions != nil && e.additions.MayPrintKeys()
	for _, field := range slices.Concat(want.Entries(), got.Entries()) {
		wanted, found := want.Get(field.Key), got.Get(field.Key)
		// Such additions may bring a key, or lay another scalar over one.
		if isOpen && found != nil && (wanted == nil || wanted.Kind < tree.Map) {
			continue
		}
		if place, differs := e.keys[field.Key].differs(path.Key(field.Key), wanted, found); differs {
			return place, true
		}
	}
	return nil, false
}

// listDiffers wants the source's items in their order. Others may stand only where the entry has text.
func (e *edit) listDiffers(path tree.Path, want, got *tree.Node) (tree.Path, bool) {
	rest, afterText := got.List(), false
	for i, item := range want.List() {
		below, wanted := e.items[i], []*tree.Node{item}
		if below.isGone() {
			afterText = afterText || below.field != nil
			continue
		} else if below != nil && below.rules != nil {
			below, wanted = nil, below.rulesFor(item)
		}
		for _, item := range wanted {
			at := slices.IndexFunc(rest, func(n *tree.Node) bool {
				_, differs := below.differs(nil, item, n)
				return !differs
			})
			if at < 0 || at > 0 && !afterText {
				return path.Index(i), true
			}
			rest, afterText = rest[at+1:], false
		}
	}
	return path, len(rest) > 0 && !afterText && e.additions == nil
}
