package diff

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// widerAccess lists what a role or binding allows that it did not before.
func widerAccess(m match, namespace string) []Finding {
	if m.new.Group != "rbac.authorization.k8s.io" {
		return nil
	}
	var old *tree.Node
	if m.old != nil && m.old.Namespace == m.new.Namespace {
		old = m.old.Tree
	}
	current, subject := m.new.Tree, m.new.label()
	var findings []Finding
	for _, grant := range NewGrants(old.List("rules"), current.List("rules")) {
		findings = append(findings, roleWider.about(subject, grant))
	}
	for _, selector := range current.List("aggregationRule", "clusterRoleSelectors") {
		if !slices.ContainsFunc(old.List("aggregationRule", "clusterRoleSelectors"), func(former *tree.Node) bool { return sameSelector(former, selector) }) {
			findings = append(findings, roleAggregates.about(subject, tree.Flow(selector)))
		}
	}
	for _, label := range current.Entries("metadata", "labels") {
		if strings.Contains(label.Key, "aggregate-to-") && label.Value.Text == "true" && old.Str("metadata", "labels", label.Key) != "true" {
			findings = append(findings, roleContributes.about(subject, label.Key))
		}
	}
	known := bindings(old, cmp.Or(m.new.Namespace, namespace))
	for _, binding := range bindings(current, cmp.Or(m.new.Namespace, namespace)) {
		if !slices.Contains(known, binding) {
			findings = append(findings, bindingWider.about(subject, binding))
		}
	}
	return findings
}

// sameSelector compares two label selectors as Kubernetes reads them, in which order does not count.
func sameSelector(a, b *tree.Node) bool {
	canonical := func(n *tree.Node) string {
		var written metav1.LabelSelector
		if json.Unmarshal([]byte(n.JSON()), &written) == nil {
			if selector, err := metav1.LabelSelectorAsSelector(&written); err == nil {
				return selector.String()
			}
		}
		return n.JSON()
	}
	return canonical(a) == canonical(b)
}

func bindings(binding *tree.Node, namespace string) []string {
	var all []string
	for _, subject := range binding.List("subjects") {
		name := subject.Str("name")
		if subject.Str("kind") == "ServiceAccount" {
			name = cmp.Or(subject.Str("namespace"), namespace) + "/" + name
		}
		all = append(all, binding.Str("roleRef", "kind")+"/"+binding.Str("roleRef", "name")+" to "+subject.Str("kind")+" "+name)
	}
	return all
}

// accessed is what a rule's verbs act on: a URL, or a resource with or without a name.
type accessed struct{ url, group, resource, name string }

func (a accessed) String() string {
	if a.url != "" {
		return a.url
	}
	text := a.resource
	if a.group != "" {
		text += " in " + a.group
	}
	if a.name != "" {
		text += " named " + a.name
	}
	return text
}

// NewGrants lists what a role's current rules allow and its old ones did not, one line for each resource or URL.
func NewGrants(old, current []*tree.Node) []string {
	var order []accessed
	verbs := map[accessed][]string{}
	for _, rule := range current {
		for _, a := range accessesOf(rule) {
			for _, verb := range texts(rule, "verbs") {
				covered := slices.ContainsFunc(old, func(rule *tree.Node) bool { return covers(rule, verb, a) })
				if covered || slices.Contains(verbs[a], verb) {
					continue
				}
				if verbs[a] == nil {
					order = append(order, a)
				}
				verbs[a] = append(verbs[a], verb)
			}
		}
	}
	grants := make([]string, len(order))
	for i, a := range order {
		grants[i] = strings.Join(verbs[a], ", ") + " on " + a.String()
	}
	return grants
}

func accessesOf(rule *tree.Node) []accessed {
	var all []accessed
	for _, url := range texts(rule, "nonResourceURLs") {
		all = append(all, accessed{url: url})
	}
	names := texts(rule, "resourceNames")
	if len(names) == 0 {
		names = []string{""}
	}
	for _, group := range texts(rule, "apiGroups") {
		for _, resource := range texts(rule, "resources") {
			for _, name := range names {
				all = append(all, accessed{group: group, resource: resource, name: name})
			}
		}
	}
	return all
}

func covers(rule *tree.Node, verb string, a accessed) bool {
	allows := func(key, wanted string) bool {
		return slices.Contains(texts(rule, key), wanted) || slices.Contains(texts(rule, key), "*")
	}
	if !allows("verbs", verb) {
		return false
	}
	if a.url != "" {
		return slices.ContainsFunc(texts(rule, "nonResourceURLs"), func(url string) bool {
			prefix, open := strings.CutSuffix(url, "*")
			return url == a.url || (open && strings.HasPrefix(a.url, prefix))
		})
	}
	_, subresource, nested := strings.Cut(a.resource, "/")
	names := texts(rule, "resourceNames")
	return allows("apiGroups", a.group) &&
		(allows("resources", a.resource) || (nested && allows("resources", "*/"+subresource))) &&
		(len(names) == 0 || slices.Contains(names, a.name))
}

func texts(n *tree.Node, key string) []string {
	var all []string
	for _, element := range n.List(key) {
		all = append(all, element.Text)
	}
	return all
}
