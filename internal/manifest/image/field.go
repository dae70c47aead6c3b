package image

import (
	"fmt"
	"slices"

	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// Field is the maintainer's word that what may be an image at Path or below it is one, or with Ignore that nothing there is.
type Field struct {
	Target object.Target
	Path   tree.Path
	Ignore bool
}

// covers reports whether path, which gives list items by index, is the field or lies below it.
func (f Field) covers(root *tree.Node, path tree.Path) bool {
	if len(path) < len(f.Path) {
		return false
	}
	for i, step := range f.Path {
		root = root.At(path[i : i+1])
		if step.InList != path[i].InList || step.Key != path[i].Key || step.InList && !step.Selects(path[i].Index, root) {
			return false
		}
	}
	return true
}

// names reports whether the field, which covers path, singles out that string: it is the field, or an item of a list without flags.
func (f Field) names(root *tree.Node, path tree.Path) bool {
	return len(path) == len(f.Path) || len(path) == len(f.Path)+1 && path[len(path)-1].InList &&
		!slices.Contains([]string{"args", "command"}, path.KeyAt(1)) &&
		!slices.ContainsFunc(root.At(path[:len(path)-1]).Items, func(item *tree.Node) bool { return isFlag(item.Text) })
}

// Check fails unless the field applies to one of objects.
func (f Field) Check(objects []*object.Object) error {
	matched, err := f.Target.Select(objects)
	if err != nil {
		return err
	}
	exists, finder := false, NewFinder(objects, []Field{f})
	for _, o := range matched {
		o.Tree.Rewrite(func(path tree.Path, n *tree.Node) (*tree.Node, bool) {
			exists = exists || f.covers(o.Tree, path)
			return n, len(path) < len(f.Path)
		})
		for _, use := range finder.Scan(o).Uses {
			path := use.Path
			if use.Split != nil {
				path = path.Key(use.Split[0].Key)
			}
			switch covered := f.covers(o.Tree, path); {
			case covered && !f.Ignore:
				return nil
			case covered && len(path) == len(f.Path):
				return fmt.Errorf("%s of %s is a container's image, which cannot be ignored; remove the entry", f.Path, o)
			}
		}
	}
	switch {
	case !exists:
		return fmt.Errorf("%s has no %s; correct the path, or remove the entry", f.Target, f.Path)
	case !f.Ignore:
		return fmt.Errorf("%s of %s has nothing that can be an image; name a field that has [REGISTRY/]REPOSITORY[:TAG][@DIGEST], or remove the entry", f.Path, f.Target)
	}
	return nil
}
