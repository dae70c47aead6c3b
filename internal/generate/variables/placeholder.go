// Package variables reads the ${VAR} placeholders that clusterctl and Flux substitute.
package variables

import (
	"strings"

	"github.com/chartpack/chartpack/internal/base/textfmt"
)

// Placeholder is ${NAME}, or ${NAME:=default}, ${NAME:-default} or ${NAME=default}, in a string.
type Placeholder struct {
	Start, End int
	Name       string
	HasDefault bool
	// Default may contain placeholders of its own.
	Default string
	// Escaped means $${NAME}, which stands for the text ${NAME}.
	Escaped bool
	// dollars counts the further dollar signs between Start and the ${. Each pair stands for one.
	dollars int
}

// Scan returns the outermost placeholders in text.
func Scan(text string) []Placeholder {
	var found []Placeholder
	for position := 0; ; {
		next := strings.Index(text[position:], "${")
		if next < 0 {
			return found
		}
		placeholder, ok := read(text, position+next)
		if position += next + len("${"); ok {
			found, position = append(found, placeholder), placeholder.End
		}
	}
}

func read(text string, start int) (Placeholder, bool) {
	body := text[start+len("${"):]
	rest := strings.TrimLeft(body, textfmt.Alphanumeric+"_")
	p := Placeholder{Start: start, Name: body[:len(body)-len(rest)]}
	if p.Name == "" || p.Name[0] <= '9' {
		return p, false
	}
	for _, operator := range []string{":=", ":-", "="} {
		if after, found := strings.CutPrefix(rest, operator); found {
			length := closingBrace(after)
			if length < 0 {
				return p, false
			}
			p.HasDefault, p.Default, rest = true, after[:length], after[length:]
			break
		}
	}
	p.End = len(text) - len(rest) + 1
	p.Start = len(strings.TrimRight(text[:start], "$"))
	p.dollars = start - p.Start
	p.Escaped = p.dollars%2 == 1
	return p, strings.HasPrefix(rest, "}")
}

// isWhole reports whether p is all of text.
func (p Placeholder) isWhole(text string) bool { return p.dollars == 0 && p.End-p.Start == len(text) }

func closingBrace(text string) int {
	const longestDefault = 4096 // Keeps a text full of openers from taking quadratic time.
	depth := 0
	for i := range min(len(text), longestDefault) {
		switch text[i] {
		case '{':
			depth++
		case '}':
			if depth--; depth < 0 {
				return i
			}
		}
	}
	return -1
}
