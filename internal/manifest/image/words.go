package image

import (
	"regexp"
	"strings"

	"github.com/chartpack/chartpack/internal/base/textfmt"
)

const placeholderPattern = `\$\{[^}\n]*\}|\$\(\w+\)`

var (
	placeholder        = regexp.MustCompile(placeholderPattern)
	leadingPlaceholder = regexp.MustCompile(`^(` + placeholderPattern + `)`)
	// assignment is what stands between a name and its value in a flag, a shell, YAML or JSON.
	assignment = regexp.MustCompile(`^["']?[ \t]*[:=][ \t]*(\[\s*)?["']?$`)
	// nextItem is what stands before an item of a list.
	nextItem = regexp.MustCompile(`^["']?(,\s*|:?[ \t]*\r?\n\s*- +)["']?$`)
)

// word is a run of the characters that a reference may have.
type word struct {
	text   string
	offset int
	// name is that of the flag, variable or field whose value it is, if any.
	name string
}

// splitWords returns the words of text, which is the value of what is called name.
func splitWords(name, text string) []word {
	var words []word
	previous, end := word{}, 0
	isAssignment, isNextItem := remembering(assignment), remembering(nextItem)
	for _, at := range wordSpans(text) {
		w := word{text: strings.TrimRight(text[at[0]:at[1]], ".:"), offset: at[0]}
		if w.text == "" || w.text == "-" {
			continue
		}
		switch gap := text[end:w.offset]; {
		case end == 0:
			if strings.TrimSpace(gap) == "" {
				w.name = name
			}
		case isAssignment(gap), isFlag(previous.text) && !strings.Contains(gap, "=") && strings.Trim(gap, " \t\r\n\"',-\\") == "":
			w.name = previous.text
			// As in a list of env variables.
			if w.name == "value" && len(words) > 0 && words[len(words)-1].name == "name" {
				w.name = words[len(words)-1].text
			}
		case isNextItem(gap) && strings.HasPrefix(gap, ":"):
			w.name = previous.text
		case isNextItem(gap):
			w.name = previous.name
		}
		previous, end = w, w.offset+len(w.text)
		rest := strings.TrimLeft(text[end:], `"'`)
		isKey := strings.HasPrefix(rest, ":") || strings.HasPrefix(rest, "=")
		// What touches a word may make it part of something else, such as a URL's query or a pattern.
		isPart := w.offset > 0 && strings.ContainsAny(text[w.offset-1:w.offset], `$%*~\`) || end < len(text) && strings.ContainsAny(text[end:end+1], `*?%`)
		if !isKey && !isPart && !isFlag(w.text) && !isInURL(text, w.offset) {
			words = append(words, w)
		}
	}
	return words
}

// wordSpans finds the runs of a reference's characters and placeholders, as the chart's moveImages helper does
// with a pattern. That pattern would take as long as the rest of a build on a source with large dashboards.
func wordSpans(text string) [][2]int {
	var spans [][2]int
	for at := 0; at < len(text); at++ {
		start := at
		for at < len(text) {
			length := 0
			if c := text[at]; c == '$' {
				length = len(leadingPlaceholder.FindString(text[at:]))
			} else if textfmt.IsAlphanumeric(rune(c)) || strings.IndexByte("_./:@+-", c) >= 0 {
				length = 1
			}
			if length == 0 {
				break
			}
			at += length
		}
		if at > start {
			spans = append(spans, [2]int{start, at})
		}
	}
	return spans
}

// remembering matches each text only once, as the gaps between words repeat.
func remembering(pattern *regexp.Regexp) func(string) bool {
	known := map[string]bool{}
	return func(text string) bool {
		matches, isKnown := known[text]
		if !isKnown {
			matches = pattern.MatchString(text)
			known[text] = matches
		}
		return matches
	}
}

func isFlag(text string) bool {
	return strings.HasPrefix(text, "-") && !strings.ContainsAny(text, "= \n")
}

// isInURL reports whether a URL's query has begun before offset.
func isInURL(text string, offset int) bool {
	before := text[max(0, offset-512):offset]
	before = before[strings.LastIndexAny(before, " \t\n\"'")+1:]
	return strings.Contains(before, "://") && strings.ContainsAny(before, "?#")
}
