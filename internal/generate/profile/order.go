package profile

import (
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// withOrder returns the workload o with the overlay's containers and env variables, where values could not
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
				if containers[i] = own; !envFits(own.Get("env"), container.Get("env")) {
					containers[i] = own.With(container.Get("env"), "env")
				}
			}
		}
		if ordered := tree.NewList(containers...); !tree.Equal(ordered, root.At(path)) {
			root = root.Set(path, ordered)
		}
	}
	return o.WithTree(root)
}

// envFits reports whether the env value, which adds variables at the end and by name, can turn have into want.
func envFits(have, want *tree.Node) bool {
	if tree.Equal(have, want) || len(want.List()) == 0 {
		return true
	}
	have = tree.NewList(have.List()...)
	if len(have.Items) > 0 && !keepsOrder(have, want) {
		return false
	}
	added := slices.DeleteFunc(slices.Clone(want.Items), func(item *tree.Node) bool {
		return have.At(tree.Path{}.Named(item.Str("name"))) != nil
	})
	return slices.IsSorted(names(tree.NewList(added...))) && !strings.Contains(tree.NewList(added...).JSON(), "$(")
}
