package profile

import (
	"slices"

	"github.com/chartpack/chartpack/internal/manifest/image"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/namespace"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// references finds the changes of one build of an overlay that name the namespace, an object, or an image that has no values.
// In a values file the namespace would not follow the release, nor the image global.imageRegistry,
// and a generator's hash would go stale in a consumer's saved copy.
type references struct {
	finder *namespace.Finder
	// newNames are the names that the overlay gives the source's objects.
	newNames map[string]bool
}

func newReferences(home string, objects, counterparts []*object.Object) references {
	t := references{finder: namespace.NewFinder(home, objects), newNames: map[string]bool{}}
	for i, o := range objects {
		if o.Name != o.BaseName || counterparts[i] != nil && counterparts[i].Name != o.Name {
			t.newNames[o.Name] = true
		}
	}
	return t
}

// fields returns those in which the overlay makes such a change to o.
func (t references) fields(o, overlay *object.Object) []templateField {
	var fields []templateField
	for _, change := range tree.Diff(o.Tree, overlay.Tree) {
		if change.New != nil && t.refers(overlay, change.Path, change.New) {
			fields = append(fields, fieldAt(change.Path))
		}
	}
	return fields
}

func (t references) refers(o *object.Object, above tree.Path, content *tree.Node) bool {
	found, images := false, imagesWithoutValues(o)
	content.Rewrite(func(path tree.Path, n *tree.Node) (*tree.Node, bool) {
		if n.Is(tree.String) {
			offsets, _ := t.finder.Find(o, slices.Concat(above, path), n.Text)
			found = found || len(offsets) > 0 || t.newNames[n.Text] || slices.Contains(images, n)
		}
		return n, !found
	})
	return found
}

// imagesWithoutValues returns the nodes of o that name an image, but for those of a workload's containers.
func imagesWithoutValues(o *object.Object) []*tree.Node {
	var nodes []*tree.Node
	_, isWorkload := kinds.AsWorkload(o)
	for _, use := range image.Find(o) {
		if !isWorkload || use.Path.KeyAt(0) != "image" {
			nodes = append(nodes, o.Tree.At(use.Path))
		}
	}
	return nodes
}
