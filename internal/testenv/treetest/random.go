// Package treetest makes trees for tests: from YAML, or at random with awkward data.
package treetest

import (
	"math"
	"math/rand/v2"
	"strings"

	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// Fragments are pieces of text that YAML, Go templates or Helm treat specially.
var Fragments = []string{
	"{{", "}}", "{", "}", "{{- ", " -}}", "{{/*", "*/}}", "{{ .Release.Name }}", ".Release.Time", "<no value>", "<no ", "value>",
	"---", "\n---\n", "...", "\n", "\n\n", "\r\n", "\t", " ", "  ", ": ", ":", " #", "#", "- ", "-", "? ", "|", ">", "&a", "*a", "!", "%", "@",
	"`", "'", `"`, `\`, `\n`, "[", "]", ",", "<<", "=", "~", "null", "true", "on", "NO", "y", "0640", "0x2A", "0o17", "1e3", "1_000", "1.0",
	"1.2.3", ".inf", "12:30:45", "2031-04-05", "128Mi", "--flag", "$(VAR)", "word", "é", "日本", "😀",
	"\x00", "\x1b", "\x7f", "\u0085", "\u009f", "\u00a0", "\u2028", "\ufeff", "\ufffd", "\uffff",
}

// New returns a generator that gives the same data for the same seed.
func New(seed uint64) Generator {
	return Generator{rand.New(rand.NewPCG(seed, 0))} //nolint:gosec // Tests must be repeatable.
}

// Generator makes random data.
type Generator struct{ *rand.Rand }

// Text returns a few fragments in a row, and now and then a very long text.
func (g Generator) Text() string {
	var text strings.Builder
	for range g.IntN(5) {
		text.WriteString(Fragments[g.IntN(len(Fragments))])
	}
	if g.IntN(100) == 0 {
		return strings.Repeat("long ", 250) + text.String()
	}
	return text.String()
}

// Node returns a tree of at most that depth.
func (g Generator) Node(depth int) *tree.Node {
	switch choice := g.IntN(10); {
	case depth > 0 && choice < 3:
		return g.Map(depth - 1)
	case depth > 0 && choice < 5:
		list := tree.NewList()
		for range g.IntN(4) {
			list.Items = append(list.Items, g.Node(depth-1))
		}
		return list
	case choice == 5:
		return g.nonText()
	}
	return tree.NewString(g.Text())
}

// Map returns a map with awkward keys.
func (g Generator) Map(depth int) *tree.Node {
	m := tree.NewMap()
	for range g.IntN(5) {
		m = m.With(g.Node(depth), g.Text())
	}
	return m
}

func (g Generator) nonText() *tree.Node {
	switch g.IntN(6) {
	case 0:
		return tree.NewNull()
	case 1:
		return tree.NewBool(g.IntN(2) == 0)
	case 2:
		return tree.NewInt(g.Int64() >> g.IntN(64) * int64(1-2*g.IntN(2)))
	case 3:
		return &tree.Node{Kind: tree.Int, Text: "18446744073709551615"}
	case 4:
		return tree.NewNumber(math.Pow10(g.IntN(60) - 30))
	}
	return tree.NewNumber(g.NormFloat64())
}
