package variables

import (
	"slices"

	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// Place is a field that has a placeholder.
type Place struct {
	Name   string
	Object *object.Object
	Path   string
	// Kind is what the field seems to take.
	Kind tree.Kind
	// certain means that the field cannot hold a placeholder as text.
	certain bool
}

// integerFields take a number in nearly every kind that has them.
var integerFields = []string{"replicas", "minReplicas", "maxReplicas", "port", "containerPort", "hostPort", "nodePort"}

// Untyped returns, for each variable with no declared type, the first field that seems to take no string.
// Where clusterctl and Flux leave its type to YAML, the chart quotes it.
func (s *Set) Untyped(objects []*object.Object) []Place {
	if s.IsEmpty() {
		return nil
	}
	var places []Place
	seen := map[*Variable]bool{}
	for _, o := range objects {
		o.Tree.Rewrite(func(path tree.Path, n *tree.Node) (*tree.Node, bool) {
			if variable, p := s.wholeField(o, path, n.Text); variable != nil && variable.untyped && !seen[variable] {
				if kind := likelyKind(path, p); kind != tree.String {
					seen[variable], places = true, append(places, Place{Name: variable.Name, Object: o, Path: path.String(), Kind: kind})
				}
			}
			return n, true
		})
	}
	return places
}

func likelyKind(path tree.Path, p Placeholder) tree.Kind {
	if slices.Contains(integerFields, path.KeyAt(0)) {
		return tree.Int
	}
	isQuantity := path.KeyAt(1) == "limits" || path.KeyAt(1) == "requests"
	if parsed, err := helm.ParseYAML([]byte(p.Default)); err == nil && parsed.Kind != tree.Null && !isQuantity {
		return parsed.Kind
	}
	return tree.String
}
