package profile

import (
	"slices"

	"github.com/chartpack/chartpack/internal/generate/rules"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// containerLists returns the paths of o's lists of containers that have a name each.
func containerLists(o *object.Object) []tree.Path {
	workload, ok := kinds.AsWorkload(o)
	if !ok {
		return nil
	}
	var paths []tree.Path
	for _, list := range kinds.ContainerLists {
		path := workload.PodSpec().Key(list)
		if items := o.Tree.At(path).List(); len(items) > 0 && !slices.ContainsFunc(items, func(c *tree.Node) bool { return c.Str("name") == "" }) {
			paths = append(paths, path)
		}
	}
	return paths
}

// withContainersOf returns o with just the overlay's containers, in its order. Those that o has keep their content.
func withContainersOf(o, overlay *object.Object) *object.Object {
	root := o.Tree
	for _, path := range containerLists(overlay) {
		containers := slices.Clone(overlay.Tree.At(path).Items)
		for i, container := range containers {
			if own := root.At(path.Named(container.Str("name"))); own != nil {
				containers[i] = own
			}
		}
		if ordered := tree.NewList(containers...); !tree.Equal(ordered, root.At(path)) {
			root = root.Set(path, ordered)
		}
	}
	return o.WithTree(root)
}

// orderFields returns the containers' lists that values could not put in the overlay's order. Kustomize puts what a patch adds first.
func orderFields(o, overlay *object.Object) []templateField {
	var fields []templateField
	for _, list := range containerLists(overlay) {
		for _, wanted := range overlay.Tree.At(list).Items {
			path := list.Named(wanted.Str("name"))
			own := o.Tree.At(path)
			for _, change := range tree.Diff(own, rules.WithOrderOf(own, wanted)) {
				fields = append(fields, templateField{path.Key(change.Path[0].Key), itsOrder})
			}
		}
	}
	return fields
}
