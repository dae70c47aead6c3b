package values

import (
	"fmt"
	"strings"

	"github.com/chartpack/chartpack/internal/base/textfmt"
)

// Table returns the values as a Markdown table.
func (r *Registry) Table() string {
	var table strings.Builder
	table.WriteString("| Key | Type | Default | Description |\n|---|---|---|---|\n")
	describe, rows := r.describer(), 0
	var write func(key Key, group *entry)
	write = func(key Key, group *entry) {
		for _, e := range group.children {
			if e.name == recordKey || e.name == subchartsKey {
				rows++
			} else if e.isGroup() {
				write(key.Child(e.name), e)
			} else if description := describe(e); description != "" {
				if rows++; len(e.SourceContent) == 1 {
					description += " Default: " + shorten(e.SourceContent[0], 80)
				}
				fmt.Fprintf(&table, "| %s | %s | %s | %s |\n", code(key.Child(e.name).String()), e.Schema.typeName(),
					code(shorten(e.Default.JSON(), 80)), Markdown(description))
			}
		}
	}
	write(nil, &r.root)
	if rows < r.count {
		fmt.Fprintf(&table, "\nvalues.yaml has %d more values like these.\n", r.count-rows)
	}
	return table.String()
}

// Markdown returns text as one line of Markdown that shows just that text.
func Markdown(text string) string {
	var escaped strings.Builder
	for _, r := range oneLine(text) {
		if strings.ContainsRune("\\`*_[]<>|&~#", r) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
	}
	return escaped.String()
}

// code returns a code span for a table's cell.
func code(text string) string {
	return textfmt.CodeSpan(strings.ReplaceAll(oneLine(text), "|", `\|`))
}
