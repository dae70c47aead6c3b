package destinations

import (
	"fmt"
	"strings"

	"github.com/chartpack/chartpack/internal/base/textfmt"
)

func (k kind) syntax() string { return k.prefix + k.address }

// Choices lists the kinds for a message, as in "a, b or c://HOST".
func Choices() string {
	var all []string
	for _, k := range table {
		all = append(all, k.syntax())
	}
	return textfmt.List(all, "or")
}

// Help describes each kind on an indented line.
func Help() string {
	width := 0
	for _, k := range table {
		width = max(width, len(k.syntax()))
	}
	var lines []string
	for _, k := range table {
		lines = append(lines, fmt.Sprintf("  %-*s  %s", width, k.syntax(), k.summary))
	}
	return strings.Join(lines, "\n")
}

// Completions are what a shell offers for --to.
func Completions() []string {
	var all []string
	for _, k := range table {
		all = append(all, k.prefix)
	}
	return all
}

// OnBranch lists the kinds whose index is on the git branch, as in "a and b".
func OnBranch() string {
	var all []string
	for _, k := range table {
		if k.onBranch {
			all = append(all, k.syntax())
		}
	}
	return textfmt.List(all, "and")
}
