package handover

import (
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/permission"
	"github.com/chartpack/chartpack/internal/manifest/tree"
	"github.com/chartpack/chartpack/pkg/chart"
)

// isRole is false for a ClusterRole whose rules a controller gathers.
func (m *merger) isRole() bool {
	kind := m.Source.GroupKind()
	return (kind == kinds.Role || kind == kinds.ClusterRole) && m.Source.Tree.Get("aggregationRule") == nil
}

// rules merges a role's rules by permission. The role may gain some, but loses none, and what values decide stays theirs to decide.
func (m *merger) rules(chunks []chunk, source *tree.Node) (patch, error) {
	if err := checkItems(chunks); err != nil {
		return patch{}, err
	}
	var literal, possible []*tree.Node
	var others []chunk
	for _, c := range chunks {
		if !isLiteral(c) {
			others, possible = append(others, c), append(possible, possibleRules(c)...)
			continue
		}
		rule, err := c.data()
		if err != nil {
			return patch{}, err
		}
		literal = append(literal, rule)
	}
	always := permission.Of(literal...)
	// The render shows the rules that come from values.
	decided := slices.DeleteFunc(permission.Of(slices.Concat(possible, m.Old.Tree.List("rules"))...), func(p permission.Permission) bool {
		return p.CoveredBy(always)
	})
	var kept, omitted []permission.Permission
	for _, p := range permission.Of(source.Items...) {
		isDecided := !p.CoveredBy(always) && slices.ContainsFunc(decided, func(other permission.Permission) bool { return meet(p, other) })
		if isDecided || p.IsNamed && m.mayMove(nil, p.Name) {
			omitted = append(omitted, p)
		} else {
			kept = append(kept, p)
		}
	}
	text := ""
	if lacking := slices.DeleteFunc(always, func(p permission.Permission) bool { return p.CoveredBy(kept) }); len(lacking) > 0 {
		text = escape(spellRules(permission.Rules(lacking)))
	}
	carried, err := carryItems(addition, nil, others, nil)
	for _, e := range carried.edits {
		text += e.text
	}
	p := patch{same: len(kept)}
	if text != "" {
		p.add(patchOf(addition, tree.Keys("rules"), text))
	}
	for _, rule := range permission.Rules(omitted) {
		p.omitRules = append(p.omitRules, ruleOf(rule))
	}
	return p, err
}

// meet reports whether two permissions have anything in common.
func meet(a, b permission.Permission) bool {
	common := a
	for _, pair := range [][2]*string{
		{&common.Group, &b.Group}, {&common.Resource, &b.Resource}, {&common.Verb, &b.Verb}, {&common.URL, &b.URL},
	} {
		if strings.Contains(*pair[0], "*") {
			*pair[0] = *pair[1]
		}
	}
	if b.Name == "*" {
		b.IsNamed = false
	} else if !a.IsNamed {
		common.Name, common.IsNamed = b.Name, b.IsNamed
	}
	return a.Covers(common) && b.Covers(common)
}

// possibleRules returns the rules that a chunk spells in any of its branches, with * for what an action prints.
// A resource that an action prints is left out, as that would be any.
func possibleRules(c chunk) []*tree.Node {
	items, _ := split(deepLeaves(c), itemShape)
	var rules []*tree.Node
	for _, item := range items {
		if !item.isItem() {
			continue
		}
		rule := tree.NewMap()
		entries, _ := split(item.inside(), keyShape)
		for _, entry := range entries {
			key, _ := entry[0].key()
			words := possibleWords(entry)
			if key == "resources" || key == "nonResourceURLs" {
				words = slices.DeleteFunc(words, func(n *tree.Node) bool { return n == anyWord })
			}
			rule = rule.With(tree.NewList(append(rule.List(key), words...)...), key)
		}
		rules = append(rules, rule)
	}
	return rules
}

var anyWord = tree.NewString("*")

func possibleWords(entry chunk) (words []*tree.Node) {
	const mark = "CHARTPACKHOLE"
	lines := slices.DeleteFunc(slices.Clone(entry), func(e *element) bool { return e.kind != line })
	parsed, _ := helm.ParseYAML([]byte(strings.ReplaceAll(string(printed(lines, entry[0].indent)), hole, mark)))
	if len(parsed.Entries()) != 1 || !parsed.Fields[0].Value.Is(tree.List) {
		return []*tree.Node{anyWord}
	}
	for _, word := range parsed.Fields[0].Value.Items {
		if strings.Contains(word.Text, mark) {
			word = anyWord
		}
		words = append(words, word)
	}
	if len(lines) < len(entry) {
		words = append(words, anyWord)
	}
	return words
}

// spellRules writes each list on one line.
func spellRules(rules []*tree.Node) string {
	var text strings.Builder
	for _, rule := range rules {
		lead := "- "
		for _, f := range rule.Fields {
			text.WriteString(lead + f.Key + ": " + tree.Flow(f.Value) + "\n")
			lead = "  "
		}
	}
	return text.String()
}

func ruleOf(rule *tree.Node) chart.Rule {
	words := func(key string) (all []string) {
		for _, word := range rule.List(key) {
			all = append(all, word.Text)
		}
		return all
	}
	return chart.Rule{
		APIGroups: words("apiGroups"), Resources: words("resources"), ResourceNames: words("resourceNames"),
		NonResourceURLs: words("nonResourceURLs"), Verbs: words("verbs"),
	}
}
