package variables

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/chartpack/chartpack/internal/manifest/tree"
)

var (
	yamlKey = regexp.MustCompile(`(^|\n)[ \t]*(- +)*([^\n]*: +|- +)$`)
	jsonKey = regexp.MustCompile(`"\s*:\s*$`)
	yamlEnd = regexp.MustCompile(`^[ \t]*(\r?\n|#|$)`)
	jsonEnd = regexp.MustCompile(`^\s*[,}]`)
)

// isData reports whether p is a whole value in a YAML or JSON document within text, where JSON is its right spelling.
func (p Placeholder) isData(text string) bool {
	before, after := text[strings.LastIndex(text[:p.Start], "\n")+1:p.Start], text[p.End:]
	return strings.Contains(text, "\n") && yamlKey.MatchString(before) && yamlEnd.MatchString(after) ||
		jsonKey.MatchString(before) && jsonEnd.MatchString(after)
}

// checkInText refuses an object that stands in the middle of text.
func (v *Variable) checkInText(p Placeholder, text string) error {
	if v.Kind == tree.Map && !p.isWhole(text) && !p.isData(text) {
		return fmt.Errorf("${%s} is an object, which cannot stand inside a text; give variables.%[1]s the type string, or make it the whole field", v.Name)
	}
	return nil
}

// inText turns a value that is spelled as JSON into text: nothing for null, and an array's items with commas between them.
func (v *Variable) inText(spelled string) string {
	if v.Kind == tree.String || strings.Contains(spelled, "${") {
		return spelled
	}
	value := v.parse(spelled)
	if !value.Is(tree.List) && !value.Is(tree.Null) {
		return spelled
	}
	items := make([]string, len(value.Items))
	for i, item := range value.Items {
		if items[i] = item.JSON(); item.Is(tree.String) {
			items[i] = item.Text
		}
	}
	return strings.Join(items, ",")
}
