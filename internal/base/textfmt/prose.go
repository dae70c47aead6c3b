// Package textfmt spells lists, counts, code and shell commands for people to read, and names the sets of characters that names are made of.
package textfmt

import (
	"fmt"
	"strings"
)

// Brief joins the first few names and counts the rest.
func Brief(names []string, most int) string {
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}

// Count spells a number of things whose plural takes an s.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// List joins words with commas, and the last with a conjunction: "a, b or c".
func List(words []string, conjunction string) string {
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
	}
	return strings.Join(words, "")
}

// CodeSpan returns one line of text as Markdown code.
func CodeSpan(text string) string {
	fence := Fence(text, "`")
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}

// Fence returns a run of backticks that text does not contain.
func Fence(text, shortest string) string {
	for strings.Contains(text, shortest) {
		shortest += "`"
	}
	return shortest
}
