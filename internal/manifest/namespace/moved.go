package namespace

import (
	"fmt"

	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// Moved returns what each of a source's objects is once its home is another namespace.
func Moved(objects []*object.Object, home, to string) (map[*object.Object]*object.Object, error) {
	finder, moved, origins := NewFinder(home, objects), map[*object.Object]*object.Object{}, map[object.ID]object.ID{}
	for _, o := range objects {
		root := finder.Move(o, to).Tree
		if o.GroupKind() == kinds.Namespace && o.Name == home {
			root = root.With(tree.NewString(to), "metadata", "name")
		}
		moved[o] = object.New(root)
		moved[o].BaseName = o.BaseName
		if moved[o].Name != o.Name {
			moved[o].BaseName = to
		}
		if other, isTaken := origins[moved[o].ID]; isTaken && other != o.ID {
			return nil, fmt.Errorf("%s and %s would be one object in the namespace %s; exclude one", other, o.ID, to)
		}
		origins[moved[o].ID] = o.ID
	}
	return moved, nil
}
