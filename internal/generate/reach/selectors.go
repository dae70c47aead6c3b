package reach

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/generate/bind"
	"github.com/chartpack/chartpack/internal/generate/findings"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// selects reports whether one object picks the pods of another, or another that is a Service.
func (c *checker) selects(by, of *object.Object) bool {
	selector, labels := kinds.PodSelector(by), (*tree.Node)(nil)
	if workload, ok := kinds.AsWorkloadAmong(of, c.Workloads); ok {
		labels = of.Tree.Get(workload.Template...).Get("metadata", "labels")
	}
	if by.GroupKind() == kinds.ServiceMonitor {
		if selector, labels = by.Tree.Get("spec", "selector"), nil; of.GroupKind() == kinds.Service {
			labels = of.Tree.Get("metadata", "labels")
		}
	}
	return selector != nil && labels != nil && cmp.Or(by.Namespace, c.Namespace) == cmp.Or(of.Namespace, c.Namespace) &&
		kinds.Selects(selector, labels)
}

// checkSelectors finds the generated objects that select a held one in the source, but not as the starter labels it.
func (c *checker) checkSelectors() {
	trials := slices.DeleteFunc(append([]*trial{c.base, c.other}, c.marked...), func(t *trial) bool { return t == nil })
	for _, by := range c.parts {
		path := tree.Keys("spec", "selector")
		if by.GroupKind() == kinds.NetworkPolicy {
			path = tree.Keys("spec", "podSelector")
		}
		if !by.isFromSource(path) || by.Entry != nil && !tree.Equal(by.Tree.At(path), by.Named.Tree.At(path)) {
			continue
		}
		for _, of := range c.parts {
			if of.isHeld() && c.selects(by.Named, of.Named) && slices.ContainsFunc(trials, func(t *trial) bool {
				return t.bySlot[by.slot] != nil && t.bySlot[of.slot] != nil && !c.selects(t.bySlot[by.slot], t.bySlot[of.slot])
			}) {
				f := findings.DanglingReference.About(by.Source, by.Target,
					"%s would not select "+of.Target+", which the starter labels otherwise").
					Fix("give it the starter's selector under templates")
				c.settle(f, by, path, c.selectorText(by, of, trials[1:]))
				break
			}
		}
	}
}

var includedLabels = regexp.MustCompile(`(?:matchLabels|selector|labels):\s*\{\{-? *(include "[^"]+" [.$])`)

// selectorText returns template text for the labels by which a held object selects its own pods.
func (c *checker) selectorText(by, of *part, trials []*trial) string {
	own := tree.Keys("spec", "selector", "matchLabels")
	if of.GroupKind() == kinds.Service {
		own = tree.Keys("metadata", "labels")
	}
	var texts []string
	for _, match := range includedLabels.FindAllSubmatch(of.Template, -1) {
		texts = append(texts, "{{ "+string(match[1])+" | fromYaml | toJson }}")
	}
	text := c.firstThatGives(texts, trials, func(t *trial) *tree.Node { return t.at(of, own) })
	if labels := cmp.Or(c.other, c.base).at(of, own); text == "" && labels != nil {
		labels = labels.With(nil, "helm.sh/chart").With(nil, "app.kubernetes.io/version")
		text = strings.ReplaceAll(bind.Escape(tree.Flow(labels)), c.OtherRelease, "{{ .Release.Name }}")
	}
	if text == "" || by.GroupKind() == kinds.Service {
		return text
	}
	return "{matchLabels: " + text + " }"
}
