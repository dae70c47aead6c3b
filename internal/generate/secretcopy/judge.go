package secretcopy

import (
	"regexp"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/base/textfmt"
)

// verdict says whether a text contains a copy.
type verdict int

const (
	unrelated verdict = iota
	possible
	likely
)

var (
	// What comes before a value: NAME=, "name": ", --name, and the name and value of an env variable.
	afterName = regexp.MustCompile(`(?:([\w.-]+)["']?\s*(?:,\s*["']?value["']?:|\n\s*value:|[:=])|(--[\w-]+))[ \t]*["']?(?:Bearer )?$`)
	afterUser = regexp.MustCompile(`(?:://|^)[^\s:/@]*:$`)
)

// judge looks for the needle in a view of something called label.
func (n needle) judge(v view, label string) verdict {
	if n.grade == unmistakable {
		if slices.ContainsFunc(n.spellings, func(spelling string) bool { return strings.Contains(v.dense, spelling) }) {
			return likely
		}
		return unrelated
	}
	// A word this short occurs in any text, so only its place can speak for a copy.
	const shortestAnywhere = 6
	result := unrelated
	for _, at := range wholeWords(v.text, n.text) {
		name, isLogin := standing(v, at, at+len(n.text), label)
		switch {
		case n.grade == ordinary && (isLogin || namesPassword(name)):
			return possible
		case n.grade == ordinary:
		case isLogin || roleOf(name) == credential && name != "key":
			return likely
		case len(n.text) >= shortestAnywhere:
			result = possible
		}
	}
	return result
}

// standing returns the name whose whole value is the text from start to end, or that it is the password of a login.
func standing(v view, start, end int, label string) (name string, isLogin bool) {
	const longestLead = 200
	before, after := v.text[max(0, start-longestLead):start], v.text[end:]
	isLast := strings.TrimSpace(after) == ""
	switch {
	case afterUser.MatchString(before) && (strings.HasPrefix(after, "@") || isLast && v.wasBase64):
		return "", true
	case isLast && (start == 0 || before == "Bearer "):
		return label, false
	case !isLast && !strings.ContainsAny(after[:1], " \t\r\n\"',;&}"):
		return "", false
	}
	if match := afterName.FindStringSubmatch(before); match != nil {
		return match[1] + match[2], false
	}
	return "", false
}

// wholeWords returns where word is in text with no letter or digit next to it.
func wholeWords(text, word string) []int {
	var starts []int
	isEdge := func(i int) bool { return i < 0 || i >= len(text) || !textfmt.IsAlphanumeric(rune(text[i])) }
	for at := 0; ; at++ {
		next := strings.Index(text[at:], word)
		if next < 0 {
			return starts
		}
		if at += next; isEdge(at-1) && isEdge(at+len(word)) {
			starts = append(starts, at)
		}
	}
}
