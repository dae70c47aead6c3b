package kinds

import (
	"slices"

	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// PodSelector returns the label selector by which o picks pods, or nil.
func PodSelector(o *object.Object) *tree.Node {
	path, ok := podSelectors[o.GroupKind()]
	if !ok {
		return nil
	}
	selector := o.Tree.Get(path...)
	if o.GroupKind() != Service {
		return selector
	}
	if len(selector.Entries()) == 0 {
		return nil
	}
	return tree.NewMap(tree.Field{Key: "matchLabels", Value: selector})
}

// PeerSelectors returns the further selectors by which o picks pods: a policy's peers, or those that its own pods seek, avoid or spread among.
func PeerSelectors(o *object.Object) []*tree.Node {
	var holders []*tree.Node
	field := "labelSelector"
	if workload, ok := AsWorkload(o); ok {
		spec := o.Tree.At(workload.PodSpec())
		holders = []*tree.Node{spec.Get("affinity"), spec.Get("topologySpreadConstraints")}
	} else if o.GroupKind() == NetworkPolicy {
		holders, field = []*tree.Node{o.Tree.Get("spec", "ingress"), o.Tree.Get("spec", "egress")}, "podSelector"
	}
	var selectors []*tree.Node
	for _, holder := range holders {
		holder.Any(func(n *tree.Node) bool {
			if selector := n.Get(field); len(SelectorKeys(selector)) > 0 {
				selectors = append(selectors, selector)
			}
			return false
		})
	}
	return selectors
}

// Selects reports whether a label selector picks a pod with these labels.
func Selects(selector, labels *tree.Node) bool {
	if !selector.Is(tree.Map) {
		return false
	}
	for _, label := range selector.Entries("matchLabels") {
		if !tree.Equal(label.Value, labels.Get(label.Key)) {
			return false
		}
	}
	for _, expression := range selector.List("matchExpressions") {
		label := labels.Get(expression.Str("key"))
		listed := slices.ContainsFunc(expression.List("values"), func(v *tree.Node) bool { return tree.Equal(v, label) })
		holds := map[string]bool{"In": listed, "NotIn": !listed, "Exists": label != nil, "DoesNotExist": label == nil}
		if !holds[expression.Str("operator")] {
			return false
		}
	}
	return true
}

// SelectorKeys returns the labels that a label selector looks at.
func SelectorKeys(selector *tree.Node) []string {
	var keys []string
	for _, label := range selector.Entries("matchLabels") {
		keys = append(keys, label.Key)
	}
	for _, expression := range selector.List("matchExpressions") {
		keys = append(keys, expression.Str("key"))
	}
	return keys
}
