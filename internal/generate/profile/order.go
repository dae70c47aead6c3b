package profile

import (
	"slices"

	"github.com/chartpack/chartpack/internal/generate/rules"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// withOrder returns the workload o with the overlay's containers and their lists, where values could not
// put them in its order. Kustomize puts what a patch adds first; a patch at install would have to restate
// the whole list, and no other value could reach it then.
func withOrder(o, overlay *object.Object) *object.Object {
	workload, ok := kinds.AsWorkload(o)
	if !ok {
		return o
	}
	root := o.Tree
	for _, list := range kinds.ContainerLists {
		path := workload.PodSpec().Key(list)
		wanted := overlay.Tree.At(path)
		if !isNamed(wanted) {
			continue
		}
		containers := slices.Clone(wanted.Items)
		for i, container := range wanted.Items {
			if own := root.At(path.Named(container.Str("name"))); own != nil {
				containers[i] = rules.WithOrderOf(own, container)
			}
		}
		if ordered := tree.NewList(containers...); !tree.Equal(ordered, root.At(path)) {
			root = root.Set(path, ordered)
		}
	}
	return o.WithTree(root)
}
