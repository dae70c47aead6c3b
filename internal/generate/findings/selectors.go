package findings

import (
	"cmp"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/helm/chartmeta"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// liveLabels returns the labels that o has once Helm has installed it. Helm creates a hook as it is.
func liveLabels(o *object.Object) *tree.Node {
	if isHook(o) {
		return cmp.Or(o.Tree.Get("metadata", "labels"), tree.NewMap())
	}
	return o.Tree.With(tree.NewString("Helm"), "metadata", "labels", chartmeta.ManagedByLabel).Get("metadata", "labels")
}

// selector is a label selector that looks at managed-by.
type selector struct {
	path string
	node *tree.Node
	// kind ends the name, in lower case, of the kind that it selects. It is empty if that may be any.
	kind string
	// webhook is the one whose objectSelector it is, or nil.
	webhook *tree.Node
	// local means that it selects in its own namespace only.
	local bool
}

// selectedKinds gives what a field called selector selects, by the kind that has it, where that is not pods.
var selectedKinds = map[string]string{
	"ServiceMonitor.monitoring.coreos.com": "service", kinds.PersistentVolumeClaim: "persistentvolume",
}

// selectedKind tells from a selector's field which kind it is for, as in ruleSelector or clusterRoleSelectors.
func selectedKind(o *object.Object, path tree.Path) string {
	field := strings.ToLower(cmp.Or(path.KeyAt(0), path.KeyAt(1)))
	within := func(keys ...string) bool {
		return slices.ContainsFunc(path, func(step tree.Step) bool { return slices.Contains(keys, step.Key) })
	}
	switch kind, _, named := strings.Cut(field, "selector"); {
	case strings.HasSuffix(kind, "namespace"):
		return "namespace"
	case kind == "object":
		return ""
	case named && kind != "" && kind != "label":
		return kind
	case within("volumeClaimTemplates", "volumeClaimTemplate"):
		return "persistentvolume"
	case selectedKinds[o.GroupKind()] != "":
		return selectedKinds[o.GroupKind()]
	case !kinds.IsCustom(o) || kinds.PodSelector(o) != nil || within("affinity", "topologySpreadConstraints"):
		return "pod"
	}
	return ""
}

func findSelectors(o *object.Object) (found []selector) {
	if o.IsCRD() {
		return nil
	}
	o.Tree.Rewrite(func(path tree.Path, n *tree.Node) (*tree.Node, bool) {
		node := n
		if n.Get(chartmeta.ManagedByLabel) != nil && strings.HasSuffix(strings.ToLower(path.KeyAt(0)), "selector") {
			node = tree.NewMap(tree.Field{Key: "matchLabels", Value: n})
		}
		if len(path) > 0 && slices.Contains(kinds.SelectorKeys(node), chartmeta.ManagedByLabel) {
			s := selector{path: path.String(), node: node, kind: selectedKind(o, path), local: len(path) == 2 && kinds.IsNamespaced(o.ID)}
			if isWebhookConfiguration(o) && path.KeyAt(0) == "objectSelector" {
				s.webhook = o.Tree.At(path[:len(path)-1])
			}
			found = append(found, s)
		}
		return n, true
	})
	return found
}

// checkManagedBy finds the selectors that lose an object of the chart, because Helm sets its managed-by label.
// The labels of pod templates stay as they are.
func checkManagedBy(r *release) (found []Finding) {
	var index *labelIndex
	for _, o := range r.Objects {
		selectors, known := r.selectors[o]
		if !known {
			selectors = findSelectors(o)
			r.selectors[o] = selectors
		}
		for _, s := range selectors {
			if index == nil {
				index = newLabelIndex(r.Objects)
			}
			if lost := r.lostBy(o, s, index.candidates(s)); lost != nil {
				found = append(found, SelectorOnManagedBy.About(o, o.String()+" "+s.path+" no longer selects "+lost.String(),
					"%s, as Helm overwrites the label "+chartmeta.ManagedByLabel).
					Fix("remove that label from the selector").Advise("remove that label from the selector with the value patches"))
			}
		}
	}
	return found
}

// labelIndex spares a selector from being tried on every object.
type labelIndex struct {
	// byKind has the objects by each selector.kind asked for so far, and then by label. All of them are under the empty label.
	byKind  map[string]map[[2]string][]*object.Object
	objects []*object.Object
}

func newLabelIndex(objects []*object.Object) *labelIndex {
	return &labelIndex{byKind: map[string]map[[2]string][]*object.Object{}, objects: objects}
}

// candidates returns the objects that have the rarest of the selector's labels, themselves or on their pods.
func (x *labelIndex) candidates(s selector) []*object.Object {
	byLabel := x.byKind[s.kind]
	if byLabel == nil {
		byLabel = map[[2]string][]*object.Object{}
		for _, o := range x.objects {
			if kind := strings.ToLower(o.Kind); kind == s.kind || s.kind != "pod" && s.kind != "service" && strings.HasSuffix(kind, s.kind) {
				byLabel[[2]string{}] = append(byLabel[[2]string{}], o)
				for _, label := range slices.Concat(o.Tree.Entries("metadata", "labels"), podOf(o).Entries("metadata", "labels")) {
					key := [2]string{label.Key, label.Value.Text}
					byLabel[key] = append(byLabel[key], o)
				}
			}
		}
		x.byKind[s.kind] = byLabel
	}
	fewest := byLabel[[2]string{}]
	for _, label := range s.node.Entries("matchLabels") {
		if with := byLabel[[2]string{label.Key, label.Value.Text}]; len(with) < len(fewest) {
			fewest = with
		}
	}
	return fewest
}

// lostBy returns an object that a selector of owner picks in the source but not in a release, or nil.
func (r *release) lostBy(owner *object.Object, s selector, candidates []*object.Object) *object.Object {
	// A custom resource's selector that picks pods, a workload's or its own, is taken to be for those.
	if s.kind == "" && kinds.IsCustom(owner) && (owner.Tree.Get("spec").Any(func(n *tree.Node) bool { return n.Get("labels") != nil && kinds.Selects(s.node, n.Get("labels")) }) ||
		slices.ContainsFunc(candidates, func(o *object.Object) bool {
			return o.GroupKind() != pod && podOf(o) != nil && kinds.Selects(s.node, podOf(o).Get("metadata", "labels"))
		})) {
		return nil
	}
	for _, o := range candidates {
		if s.local && r.namespaceOf(o) != "" && r.namespaceOf(o) != r.namespaceOf(owner) ||
			s.webhook != nil && !(webhook{Node: s.webhook, configuration: owner}).hasRuleFor(r.resourceOf(o), "CREATE", "UPDATE", "DELETE") {
			continue
		}
		if o != owner && kinds.Selects(s.node, o.Tree.Get("metadata", "labels")) && !kinds.Selects(s.node, liveLabels(o)) {
			return o
		}
	}
	return nil
}
