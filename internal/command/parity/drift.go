package parity

import (
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/command/change"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// Drift lists the fields on which an object of the old chart and its partner disagree, with credentials hidden.
func Drift(old, current *Object, all [2]Snapshot) []change.Field {
	mask := MaskFor(all[0], all[1])
	before, after := withRulesByResource(old), hashDropper(all[0], all[1])(withRulesByResource(current))
	var fields []change.Field
	add := func(path tree.Path, was, is *tree.Node) {
		// Of a list, only what it gains and loses is of interest.
		if was.Is(tree.List) && is.Is(tree.List) {
			added, removed := ListDelta(was, is)
			was, is = Plain(tree.NewList(removed...)), Plain(tree.NewList(added...))
		}
		if !Same(was, is) {
			secret := isSecretData(old, path)
			fields = append(fields, change.Field{Path: path.String(), Old: hidden(was, mask, secret), New: hidden(is, mask, secret)})
		}
	}
	for _, c := range Differences(underPartnersNames(before, after, add), after) {
		add(c.Path, c.Before, c.After)
	}
	return fields
}

// underPartnersNames renames the containers and ports that have another name in the partner, and reports each.
func underPartnersNames(view, partner *tree.Node, report func(path tree.Path, was, is *tree.Node)) *tree.Node {
	return view.Rewrite(func(path tree.Path, n *tree.Node) (*tree.Node, bool) {
		if len(path) == 0 || !path[len(path)-1].InList || n.Str("name") == "" {
			return n, true
		}
		named := ByName(view, path)
		translated := Translate(named, view, partner)
		if name := partner.At(translated).Get("name"); name != nil && name.Text != n.Str("name") {
			report(translated.Key("name"), n.Get("name"), name)
			n = n.With(name, "name")
		}
		return n, true
	})
}

// ByName spells each list item on a path by its name, if it has one.
func ByName(root *tree.Node, path tree.Path) tree.Path {
	named := slices.Clone(path)
	for i, step := range path {
		if name := root.At(path[:i+1]).Str("name"); step.InList && name != "" {
			named[i] = tree.Path{}.Named(name)[0]
		}
	}
	return named
}

func hidden(content *tree.Node, mask *change.Mask, whole bool) *tree.Node {
	switch {
	case content == nil:
		return nil
	case whole:
		return tree.NewString(change.Hidden)
	}
	return mask.Tree(content)
}

// withRulesByResource lists a role's verbs for each resource, as two authors seldom group the same rules alike.
func withRulesByResource(o *Object) *tree.Node {
	if o.GroupKind() != kinds.Role && o.GroupKind() != kinds.ClusterRole {
		return o.View
	}
	verbs := tree.NewMap()
	for _, rule := range o.Tree.List("rules") {
		resources := slices.Clone(rule.List("nonResourceURLs"))
		for _, group := range rule.List("apiGroups") {
			for _, resource := range rule.List("resources") {
				resources = append(resources, tree.NewString(strings.TrimSuffix(resource.Text+"."+group.Text, ".")))
			}
		}
		for _, resource := range resources {
			key := resource.Text
			if names := rule.Get("resourceNames"); Plain(names) != nil {
				key += " " + tree.Flow(names)
			}
			added, _ := ListDelta(verbs.Get(key), rule.Get("verbs"))
			verbs = verbs.With(tree.NewList(slices.Concat(verbs.List(key), added)...), key)
		}
	}
	return o.View.With(Plain(verbs), "rules")
}
