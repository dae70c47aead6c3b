package variables

import (
	"slices"

	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// Doubt is a variable with no declared type that fills a field which seems to take no string.
type Doubt struct {
	Name string
	// Place is "Kind/name path", and Kind what the field seems to take.
	Place string
	Kind  tree.Kind
}

// integerFields take a number in nearly every kind that has them.
var integerFields = []string{"replicas", "minReplicas", "maxReplicas", "port", "containerPort", "hostPort", "nodePort"}

// Doubts returns the first such field of each variable. Where clusterctl and Flux leave its type to YAML, the chart quotes it.
func (s *Set) Doubts(objects []*object.Object) []Doubt {
	if s.IsEmpty() {
		return nil
	}
	var doubts []Doubt
	seen := map[*Variable]bool{}
	for _, o := range objects {
		o.Tree.Rewrite(func(path tree.Path, n *tree.Node) (*tree.Node, bool) {
			if variable, p := s.wholeField(o, path, n.Text); variable != nil && variable.untyped && !seen[variable] {
				if kind := likelyKind(path, p); kind != tree.String {
					seen[variable], doubts = true, append(doubts, Doubt{variable.Name, o.Kind + "/" + o.BaseName + " " + path.String(), kind})
				}
			}
			return n, true
		})
	}
	return doubts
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
