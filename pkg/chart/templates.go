package chart

import (
	"github.com/chartpack/chartpack/internal/generate/templated"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// Template puts template text into one generated object. All that it does not name comes from the source.
//
// A path is one of [Expose], in which [*] is every item of a list, and [value=TEXT] the item that is TEXT or starts
// with TEXT=. Text is written as if it stood at column 0.
type Template struct {
	// Target must match one object.
	Target string
	// File is the template's path below templates/. Empty means one that is named after the object.
	File string
	// If is the condition under which the object is rendered, without braces.
	If string
	// Prelude comes before the manifest and declares variables. An if or a with that it leaves open ends after the manifest.
	Prelude string
	// Fields replaces a key's value, or an item of a list by any number of items.
	Fields []TemplateText
	// Additions adds items to a list, or keys to a map, whose own keys of those names go. The path "." is the object.
	Additions []TemplateText
	// Omit has the paths of keys and items to leave out.
	Omit []string
	// OmitRules has the permissions to leave out of a role's rules.
	OmitRules []Rule

	// Config and Line say where it is written, for messages.
	Config string
	Line   int
}

// TemplateText is template text for a path. Line is where it is written.
type TemplateText struct {
	Path, Text string
	Line       int
}

// Rule is a rule of a Role or a ClusterRole.
type Rule struct {
	APIGroups       []string `yaml:"apiGroups,omitempty,flow"`
	Resources       []string `yaml:"resources,omitempty,flow"`
	ResourceNames   []string `yaml:"resourceNames,omitempty,flow"`
	NonResourceURLs []string `yaml:"nonResourceURLs,omitempty,flow"`
	Verbs           []string `yaml:"verbs,flow" required:"true"`
}

func (t Template) convert() templated.Entry {
	text := func(t TemplateText) templated.Text { return templated.Text(t) }
	return templated.Entry{
		Target: t.Target, File: t.File, If: t.If, Prelude: t.Prelude, Fields: each(t.Fields, text), Additions: each(t.Additions, text),
		Omit: t.Omit, OmitRules: each(t.OmitRules, Rule.convert), Config: t.Config, Line: t.Line,
	}
}

func (r Rule) convert() *tree.Node {
	rule := tree.NewMap()
	for key, words := range map[string][]string{
		"apiGroups": r.APIGroups, "resources": r.Resources, "resourceNames": r.ResourceNames,
		"nonResourceURLs": r.NonResourceURLs, "verbs": r.Verbs,
	} {
		rule = rule.With(tree.NewList(each(words, tree.NewString)...), key)
	}
	return rule
}
