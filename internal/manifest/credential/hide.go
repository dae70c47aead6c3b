package credential

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/base/textfmt"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// Hidden is shown in place of a credential.
const Hidden = "(hidden)"

// Hide returns content, which is at path, with its credentials hidden. A Secret's manifest keeps its data.
func Hide(path tree.Path, content *tree.Node) *tree.Node {
	matches := map[*tree.Node][]Match{}
	for _, found := range At(path, content) {
		matches[found.Node] = append(matches[found.Node], found.Match)
	}
	if len(matches) == 0 {
		return content
	}
	return content.Rewrite(func(_ tree.Path, n *tree.Node) (*tree.Node, bool) {
		if matches[n] != nil {
			return tree.NewString(without(n.Text, matches[n])), false
		}
		return n, true
	})
}

// HideText hides the credentials that text shows by itself.
func HideText(text string) string { return without(text, InText("", text)) }

func without(text string, matches []Match) string {
	var shown strings.Builder
	end := 0
	for _, m := range matches {
		if m.Start >= end {
			shown.WriteString(text[end:m.Start] + Hidden)
		}
		end = max(end, m.End)
	}
	return shown.String() + text[end:]
}

// Known is a set of credentials, which it hides in any text, also where nothing shows what they are.
type Known struct {
	// spellings has the longest first.
	spellings []string
}

// Learn adds the credentials in root, and the data of the Secrets in it that is not trivial.
func (k *Known) Learn(root *tree.Node) {
	for _, found := range In(root) {
		k.Add(found.Text, found.Node.Text[found.Start:found.End])
	}
	if !IsSecret(root) {
		return
	}
	for _, section := range []string{"data", "stringData"} {
		for _, field := range root.Entries(section) {
			text := field.Value.Text
			if plain, err := base64.StdEncoding.DecodeString(text); section == "data" && err == nil {
				text = string(plain)
			}
			for _, m := range InText(field.Key, text) {
				k.Add(m.Text)
			}
			role := RoleOf(field.Key)
			if role != Public && !IsTrivial(text) && !IsPlaceholder(text) && (role >= Key || !IsWord(text)) {
				k.Add(text, base64.StdEncoding.EncodeToString([]byte(text)))
			}
		}
	}
}

// Add adds credentials.
func (k *Known) Add(texts ...string) {
	const longLine = 16
	for _, text := range texts {
		text = strings.TrimSpace(text)
		quoted := tree.NewString(text).JSON()
		k.spellings = append(k.spellings, text, quoted[1:len(quoted)-1])
		// YAML indents the lines of a key.
		for line := range strings.Lines(text) {
			if line = strings.TrimSpace(line); len(line) >= longLine && LooksGenerated(line) {
				k.spellings = append(k.spellings, line)
			}
		}
	}
	slices.SortFunc(k.spellings, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	k.spellings = slices.DeleteFunc(slices.Compact(k.spellings), func(text string) bool { return text == "" })
}

// Text hides the known credentials in text. A short one must stand as a whole word.
func (k *Known) Text(text string) string {
	const shortestPart = 8
	if k == nil {
		return text
	}
	for _, spelling := range k.spellings {
		if len(spelling) >= shortestPart {
			text = strings.ReplaceAll(text, spelling, Hidden)
			continue
		}
		var matches []Match
		for _, at := range WholeWords(text, spelling) {
			matches = append(matches, Match{Start: at, End: at + len(spelling)})
		}
		text = without(text, matches)
	}
	return text
}

// Tree hides the known credentials in each scalar of root.
func (k *Known) Tree(root *tree.Node) *tree.Node {
	if k == nil || root == nil || len(k.spellings) == 0 {
		return root
	}
	return root.Rewrite(func(_ tree.Path, n *tree.Node) (*tree.Node, bool) {
		if shown := k.Text(n.Text); shown != n.Text {
			return tree.NewString(shown), false
		}
		return n, true
	})
}

// WholeWords returns where word is in text with no letter or digit next to it.
func WholeWords(text, word string) []int {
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
