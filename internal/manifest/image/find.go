package image

import (
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// relatedPrefix starts the names of the env variables by which operators are told their operands' images.
const relatedPrefix = "RELATED_IMAGE_"

// Use is one place where an object names an image.
type Use struct {
	Path tree.Path
	// Owner is the name of the container, env variable or object that names the image.
	Owner string
	Text  string
}

// Find returns the images of o's containers, at any depth, of their RELATED_IMAGE_ variables, and of image volumes.
func Find(o *object.Object) []Use {
	if o.IsCRD() {
		return nil
	}
	var uses []Use
	if text := o.Tree.Str("spec", "image"); text != "" && kinds.HasSpecImage(o.ID) {
		uses = append(uses, Use{tree.Keys("spec", "image"), o.Name, text})
	}
	o.Tree.Rewrite(func(path tree.Path, n *tree.Node) (*tree.Node, bool) {
		if text := n.Str("image", "reference"); text != "" && path.KeyAt(1) == "volumes" {
			uses = append(uses, Use{path.Key("image", "reference"), n.Str("name"), text})
		}
		if len(path) == 0 || !path[len(path)-1].InList || !slices.Contains(kinds.ContainerLists, path.KeyAt(1)) {
			return n, true
		}
		if text := n.Str("image"); text != "" {
			uses = append(uses, Use{path.Key("image"), n.Str("name"), text})
		}
		for i, variable := range n.List("env") {
			name, related := strings.CutPrefix(variable.Str("name"), relatedPrefix)
			if text := variable.Str("value"); related && text != "" && !strings.Contains(text, "$(") {
				uses = append(uses, Use{path.Key("env").Index(i).Key("value"), strings.ToLower(name), text})
			}
		}
		return n, false
	})
	return uses
}

// FindAll adds to Find any field that is named for an image, as a kustomization's configurations can reach those too.
func FindAll(o *object.Object) []Use {
	uses := Find(o)
	o.Tree.Rewrite(func(path tree.Path, n *tree.Node) (*tree.Node, bool) {
		key := path.KeyAt(0)
		if n.Is(tree.String) && (key == "image" || strings.HasSuffix(key, "Image")) && IsWellFormed(n.Text) {
			uses = append(uses, Use{slices.Clone(path), o.Name, n.Text})
		}
		return n, !o.IsCRD()
	})
	return uses
}
