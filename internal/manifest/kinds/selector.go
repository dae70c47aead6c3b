package kinds

import (
	"strconv"
	"sync/atomic"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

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
	var parents []*tree.Node
	field := "labelSelector"
	if workload, ok := AsWorkload(o); ok {
		spec := o.Tree.At(workload.PodSpec())
		parents = []*tree.Node{spec.Get("affinity"), spec.Get("topologySpreadConstraints")}
	} else if o.GroupKind() == NetworkPolicy {
		parents, field = []*tree.Node{o.Tree.Get("spec", "ingress"), o.Tree.Get("spec", "egress")}, "podSelector"
	}
	var selectors []*tree.Node
	for _, parent := range parents {
		parent.Any(func(n *tree.Node) bool {
			if selector := n.Get(field); len(SelectorKeys(selector)) > 0 {
				selectors = append(selectors, selector)
			}
			return false
		})
	}
	return selectors
}

// Selects reports whether a label selector picks a pod with these labels. One that Kubernetes refuses picks none.
func Selects(selector, podLabels *tree.Node) bool {
	if !selector.Is(tree.Map) {
		return false
	}
	parsed := lastSelector.Load()
	if parsed == nil || parsed.source != selector {
		parsed = parseSelector(selector)
		lastSelector.Store(parsed)
	}
	return parsed.selector.Matches(aliasedLabels{parsed, podLabels})
}

// lastSelector saves parsing a selector again for each pod that it is tried on. Nodes never change.
var lastSelector atomic.Pointer[parsedSelector]

// parsedSelector has a number as an alias for each key and value, because Kubernetes would refuse one with a ${VAR} in it.
type parsedSelector struct {
	source   *tree.Node
	selector labels.Selector
	// aliases maps a text to its alias, and texts maps it back.
	aliases, texts map[string]string
}

func parseSelector(source *tree.Node) *parsedSelector {
	p := &parsedSelector{source: source, aliases: map[string]string{}, texts: map[string]string{}}
	spec := metav1.LabelSelector{MatchLabels: map[string]string{}}
	for _, label := range source.Entries("matchLabels") {
		spec.MatchLabels[p.alias(label.Key)] = p.alias(label.Value.Text)
	}
	for _, expression := range source.List("matchExpressions") {
		requirement := metav1.LabelSelectorRequirement{
			Key: p.alias(expression.Str("key")), Operator: metav1.LabelSelectorOperator(expression.Str("operator")),
		}
		for _, value := range expression.List("values") {
			requirement.Values = append(requirement.Values, p.alias(value.Text))
		}
		spec.MatchExpressions = append(spec.MatchExpressions, requirement)
	}
	var err error
	if p.selector, err = metav1.LabelSelectorAsSelector(&spec); err != nil {
		p.selector = labels.Nothing()
	}
	return p
}

func (p *parsedSelector) alias(text string) string {
	if p.aliases[text] == "" {
		alias := strconv.Itoa(len(p.aliases))
		p.aliases[text], p.texts[alias] = alias, text
	}
	return p.aliases[text]
}

// aliasedLabels shows a pod's labels to a selector by its aliases. A value that the selector does not name is empty.
type aliasedLabels struct {
	parsed *parsedSelector
	labels *tree.Node
}

func (l aliasedLabels) Lookup(key string) (value string, exists bool) {
	label := l.labels.Get(l.parsed.texts[key])
	if label == nil {
		return "", false
	}
	return l.parsed.aliases[label.Text], true
}

func (l aliasedLabels) Has(key string) bool {
	_, exists := l.Lookup(key)
	return exists
}

func (l aliasedLabels) Get(key string) string {
	value, _ := l.Lookup(key)
	return value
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
