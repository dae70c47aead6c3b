package profile

import (
	"slices"

	"github.com/chartpack/chartpack/internal/manifest/image"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/namespace"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// tailor decides which of an overlay's changes go into the templates, as they cannot be written as values.
type tailor struct {
	finder *namespace.Finder
	// newNames are the names that the overlay gives the source's objects.
	newNames map[string]bool
}

// withReferences returns o with those of the overlay's changes that name the namespace, an object, or an image
// that has no values. In a values file the namespace would not follow the release, nor the image
// global.imageRegistry, and a generator's hash would go stale in a consumer's saved copy.
func (t tailor) withReferences(o, overlay *object.Object) *object.Object {
	root := o.Tree
	for _, change := range tree.Diff(o.Tree, overlay.Tree) {
		if change.New == nil || !t.refers(overlay, change.Path, change.New) {
			continue
		}
		path := change.Path
		if change.Old == nil && path[len(path)-1].InList {
			path = path[:len(path)-1]
		}
		root = root.Set(path, overlay.Tree.At(path))
	}
	return o.WithTree(root)
}

func (t tailor) refers(o *object.Object, above tree.Path, content *tree.Node) bool {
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

// variants returns what the templates have for o under the profile, and what its values start from.
func (t tailor) variants(o, overlay *object.Object, fields []templateField) (inTemplate, have *object.Object) {
	have = withTemplateFields(t.withReferences(o, overlay), overlay, fields)
	inTemplate = object.New(withOrder(have, overlay).Tree)
	// A ServiceAccount's name is a value in every variant, so the profile must set it.
	if o.GroupKind() == kinds.ServiceAccount {
		have = o
	}
	return inTemplate, have
}
