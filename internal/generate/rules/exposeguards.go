package rules

import (
	"fmt"
	"slices"

	"github.com/chartpack/chartpack/internal/generate/bind"
	"github.com/chartpack/chartpack/internal/generate/values"
	"github.com/chartpack/chartpack/internal/manifest/image"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// An exposed field must not undo what the built-in values promise.

// overlaps reports whether one path leads to the other or through it, however they select a list's items.
func (d *Draft) overlaps(a, b tree.Path) bool {
	shorter := min(len(a), len(b))
	owner := len(a[:shorter].LastItem())
	return slices.ContainsFunc(d.Variants, func(o *object.Object) bool {
		return o.Tree.At(a[:owner]) != nil && o.Tree.At(a[:owner]) == o.Tree.At(b[:owner]) && a[owner:shorter].String() == b[owner:shorter].String()
	})
}

// noteOverlap names the built-in value at key, whose field is at path, if an exposed one changes that too.
func (b *binder) noteOverlap(d *Draft, path tree.Path, key values.Key) {
	for _, f := range d.exposed {
		if d.noted[f.key.String()] || b.exposed[key.String()] || b.exposedBelow[key.String()] || !d.overlaps(f.path, path) {
			continue
		}
		effect := "replaces the source's content there"
		switch {
		case len(f.path) > len(path):
			effect = "sets a part of the same field"
		case path.KeyAt(0) == "image":
			effect = "takes the place of the container's image values"
		}
		if d.noted == nil {
			d.noted = map[string]bool{}
		}
		d.noted[f.key.String()] = true
		b.Notes = append(b.Notes, fmt.Sprintf("expose %s: the built-in value %s reaches %s of %s already, and %[1]s %[5]s", f.key, key, path, d, effect))
	}
}

// mirrorContainersIn lets global.imageRegistry reach the containers that a user puts in an exposed field.
func (b *binder) mirrorContainersIn(d *Draft, path tree.Path) {
	isContainer := slices.Contains(kinds.ContainerLists, path.KeyAt(0)) || path[len(path)-1].InList && slices.Contains(kinds.ContainerLists, path.KeyAt(1))
	hasImages := slices.ContainsFunc(d.Variants, func(o *object.Object) bool {
		return slices.ContainsFunc(imagesAt(o, path), func(use image.Use) bool { return len(use.Path) > len(path) })
	})
	if isContainer || hasImages {
		b.step(d, "mirrorExposed", bind.And(bind.Value(globalKey.Child("imageRegistry")), bind.List(path.String())))
	}
}

// keepSelectedLabels puts back the pod labels that selectors rely on, where an exposed field could change them or the selector.
func (b *binder) keepSelectedLabels(d *Draft, workload kinds.Workload, keys []string) {
	labels := tree.Keys(workload.Template...).Key("metadata", "labels")
	if !slices.ContainsFunc(d.exposed, func(f field) bool {
		return d.overlaps(f.path, labels) || d.overlaps(f.path, tree.Keys("spec", "selector"))
	}) {
		return
	}
	// A label that features change stays as the template has it. The empty key keeps the step on.
	kept := []bind.Argument{{Name: "", Value: "true"}}
	for _, key := range keys {
		label := d.Tree.At(labels).Get(key)
		if label.Is(tree.String) && !slices.ContainsFunc(d.Variants, func(o *object.Object) bool { return !tree.Equal(o.Tree.At(labels).Get(key), label) }) {
			kept = append(kept, bind.Argument{Name: key, Value: b.textOf(label.Text)})
		}
	}
	b.step(d, "keepSelected", bind.Dict(kept...))
}
