package differences

import (
	"cmp"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// access says whether the source's RBAC lets one of its ServiceAccounts change an object.
type access int

const (
	noAccess access = iota
	// byKind covers every object of the kind. Operators have that for the objects which they create.
	byKind
	byName
)

// grant is a rule that lets a ServiceAccount update or patch. Its namespace is empty if it holds in all.
type grant struct {
	namespace string
	rule      *tree.Node
}

func ruleFor(group string, resources ...string) *tree.Node {
	listed := tree.NewList()
	for _, resource := range resources {
		listed.Items = append(listed.Items, tree.NewString(resource))
	}
	return tree.NewMap().With(tree.NewList(tree.NewString(group)), "apiGroups").With(listed, "resources")
}

// defaultRoles has what Kubernetes' own ClusterRoles let their subjects change, of the kinds that matter here.
var defaultRoles = map[string]*tree.Node{
	"cluster-admin": ruleFor("*", "*"),
	"admin":         ruleFor("", "configmaps", "secrets"),
	"edit":          ruleFor("", "configmaps", "secrets"),
}

func findGrants(home string, objects []*object.Object) (grants []grant) {
	roles := map[object.ID][]*object.Object{}
	var clusterRoles []*object.Object
	for _, o := range objects {
		switch o.GroupKind() {
		case kinds.Role:
			id := object.ID{Kind: o.Kind, Namespace: cmp.Or(o.Namespace, home), Name: o.Name}
			roles[id] = append(roles[id], o)
		case kinds.ClusterRole:
			id := object.ID{Kind: o.Kind, Name: o.Name}
			roles[id], clusterRoles = append(roles[id], o), append(clusterRoles, o)
		}
	}
	for _, binding := range objects {
		kind := binding.GroupKind()
		if kind != kinds.RoleBinding && kind != kinds.ClusterRoleBinding || !slices.ContainsFunc(binding.Tree.List("subjects"), isAccount) {
			continue
		}
		id, namespace := object.ID{Kind: binding.Tree.Str("roleRef", "kind"), Name: binding.Tree.Str("roleRef", "name")}, ""
		if kind == kinds.RoleBinding {
			namespace = cmp.Or(binding.Namespace, home)
		}
		if id.Kind == "Role" {
			id.Namespace = namespace
		} else if rule := defaultRoles[id.Name]; rule != nil {
			grants = append(grants, grant{namespace, rule})
		}
		for _, role := range roles[id] {
			for _, rule := range gatheredRules(role, clusterRoles) {
				if letsChange(rule) {
					grants = append(grants, grant{namespace, rule})
				}
			}
		}
	}
	return grants
}

func isAccount(subject *tree.Node) bool {
	return subject.Str("kind") == kinds.ServiceAccount || strings.HasPrefix(subject.Str("name"), "system:serviceaccount")
}

// gatheredRules returns a role's rules, with those of the roles that it aggregates.
func gatheredRules(role *object.Object, clusterRoles []*object.Object) []*tree.Node {
	rules := slices.Clone(role.Tree.List("rules"))
	for _, selector := range role.Tree.List("aggregationRule", "clusterRoleSelectors") {
		for _, part := range clusterRoles {
			if kinds.Selects(selector, part.Tree.Get("metadata", "labels")) {
				rules = append(rules, part.Tree.List("rules")...)
			}
		}
	}
	return rules
}

// letsChange reports whether an RBAC rule allows update or patch.
func letsChange(rule *tree.Node) bool {
	verbs := rule.List("verbs")
	return covers(verbs, "update") || covers(verbs, "patch")
}

func covers(list []*tree.Node, word string) bool {
	return slices.ContainsFunc(list, func(n *tree.Node) bool { return n.Text == word || n.Text == "*" })
}

// accessTo is for a ConfigMap, a Secret or a webhook configuration.
func (w *Owners) accessTo(o *object.Object) access {
	most, resource := noAccess, strings.ToLower(o.Kind)+"s"
	for _, g := range w.grants() {
		inScope := g.namespace == "" || kinds.IsNamespaced(o.ID) && g.namespace == cmp.Or(o.Namespace, w.home)
		if !inScope || !covers(g.rule.List("apiGroups"), o.Group) || !covers(g.rule.List("resources"), resource) {
			continue
		}
		names := g.rule.List("resourceNames")
		if slices.ContainsFunc(names, func(n *tree.Node) bool { return n.Text == o.Name }) {
			return byName
		}
		if len(names) == 0 {
			most = byKind
		}
	}
	return most
}
