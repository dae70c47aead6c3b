package handover

import (
	"strings"

	"github.com/chartpack/chartpack/internal/manifest/tree"
	"github.com/chartpack/chartpack/pkg/chart"
)

// Config returns the config's key templates, as YAML at column 0. It is empty if there are none.
func Config(templates []chart.Template) string {
	if len(templates) == 0 {
		return ""
	}
	var e tree.Encoder
	text := func(indent int, key, value string) {
		switch slot := e.KeySlot(indent, key); {
		case value == "":
		case strings.Contains(value, `"`) && !strings.Contains(value, "'") && tree.Spell(value) != value && isOneLine(value):
			e.Inline(slot, "'"+value+"'")
		default:
			e.Text(slot, tree.Segment{Text: value})
		}
	}
	heading := func(key string, count int) {
		if count > 0 {
			e.Line(4, key+":")
		}
	}
	e.Line(0, "templates:")
	for _, t := range templates {
		e.Inline(e.KeySlot(2, t.Target), "")
		text(4, "file", t.File)
		text(4, "if", t.If)
		text(4, "prelude", t.Prelude)
		heading("fields", len(t.Fields))
		for _, f := range t.Fields {
			text(6, f.Path, f.Text)
		}
		heading("additions", len(t.Additions))
		for _, a := range t.Additions {
			text(6, a.Path, a.Text)
		}
		heading("omit", len(t.Omit))
		for _, path := range t.Omit {
			e.Text(tree.Slot{Indent: 6}, tree.Segment{Text: path})
		}
		heading("omitRules", len(t.OmitRules))
		for _, rule := range t.OmitRules {
			e.Inline(tree.Slot{Indent: 6}, spellRule(rule))
		}
	}
	return e.String()
}

func isOneLine(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' })
}

func spellRule(rule chart.Rule) string {
	var lists []string
	add := func(key string, words []string) {
		list := tree.NewList()
		for _, word := range words {
			list.Items = append(list.Items, tree.NewString(word))
		}
		if len(words) > 0 {
			lists = append(lists, key+": "+tree.Flow(list))
		}
	}
	add("apiGroups", rule.APIGroups)
	add("resources", rule.Resources)
	add("resourceNames", rule.ResourceNames)
	add("nonResourceURLs", rule.NonResourceURLs)
	add("verbs", rule.Verbs)
	return "{" + strings.Join(lists, ", ") + "}"
}
