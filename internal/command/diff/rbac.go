package diff

import (
	"cmp"
	"slices"
	"strings"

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
	for _, grant := range newGrants(old.List("rules"), current.List("rules")) {
		findings = append(findings, roleWider.about(subject, grant))
	}
	for _, selector := range current.List("aggregationRule", "clusterRoleSelectors") {
		if !contains(old.List("aggregationRule", "clusterRoleSelectors"), selector) {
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

// target is what a rule's verbs act on: a URL, or a resource with or without a name.
type target struct{ url, group, resource, name string }

func (t target) String() string {
	if t.url != "" {
		return t.url
	}
	text := t.resource
	if t.group != "" {
		text += " in " + t.group
	}
	if t.name != "" {
		text += " named " + t.name
	}
	return text
}

// newGrants spells, one target a line, the verbs that no old rule covers.
func newGrants(old, current []*tree.Node) []string {
	var order []target
	verbs := map[target][]string{}
	for _, rule := range current {
		for _, t := range targets(rule) {
			for _, verb := range texts(rule, "verbs") {
				covered := slices.ContainsFunc(old, func(rule *tree.Node) bool { return covers(rule, verb, t) })
				if covered || slices.Contains(verbs[t], verb) {
					continue
				}
				if verbs[t] == nil {
					order = append(order, t)
				}
				verbs[t] = append(verbs[t], verb)
			}
		}
	}
	grants := make([]string, len(order))
	for i, t := range order {
		grants[i] = strings.Join(verbs[t], ", ") + " on " + t.String()
	}
	return grants
}

func targets(rule *tree.Node) []target {
	var all []target
	for _, url := range texts(rule, "nonResourceURLs") {
		all = append(all, target{url: url})
	}
	names := texts(rule, "resourceNames")
	if len(names) == 0 {
		names = []string{""}
	}
	for _, group := range texts(rule, "apiGroups") {
		for _, resource := range texts(rule, "resources") {
			for _, name := range names {
				all = append(all, target{group: group, resource: resource, name: name})
			}
		}
	}
	return all
}

func covers(rule *tree.Node, verb string, t target) bool {
	allows := func(key, wanted string) bool {
		return slices.Contains(texts(rule, key), wanted) || slices.Contains(texts(rule, key), "*")
	}
	if !allows("verbs", verb) {
		return false
	}
	if t.url != "" {
		return slices.ContainsFunc(texts(rule, "nonResourceURLs"), func(url string) bool {
			prefix, open := strings.CutSuffix(url, "*")
			return url == t.url || (open && strings.HasPrefix(t.url, prefix))
		})
	}
	_, subresource, nested := strings.Cut(t.resource, "/")
	names := texts(rule, "resourceNames")
	return allows("apiGroups", t.group) &&
		(allows("resources", t.resource) || (nested && allows("resources", "*/"+subresource))) &&
		(len(names) == 0 || slices.Contains(names, t.name))
}

func texts(n *tree.Node, key string) []string {
	var all []string
	for _, element := range n.List(key) {
		all = append(all, element.Text)
	}
	return all
}
