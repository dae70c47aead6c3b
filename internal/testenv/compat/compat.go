// Package compat checks today's interfaces against the lists of what was released, which are in
// testdata/released/interface. A list has one fact a line, so an addition passes and anything else fails.
package compat

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var record = flag.Bool("record", false, "add today's interfaces to the lists of what was released")

// List is the file that lists one released interface.
type List string

// ListIn returns the list of that name in the checkout at root.
func ListIn(root, name string) List {
	return List(filepath.Join(root, "testdata", "released", "interface", name+".txt"))
}

// Lines returns what the list records.
func (l List) Lines(t testing.TB) []string {
	t.Helper()
	text, err := os.ReadFile(string(l))
	if err != nil {
		t.Fatal(err)
	}
	return strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
}

// Check fails the test for each recorded line that today lacks. Under -record it then adds
// today's other lines. It never removes one.
func (l List) Check(t testing.TB, today []string) {
	t.Helper()
	released := l.Lines(t)
	if len(released) == 0 && !*record {
		t.Fatalf("%s records nothing", l)
	}
	for _, loss := range losses(released, today) {
		t.Error(loss)
	}
	if *record && !t.Failed() {
		all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(released, today))))
		if err := os.WriteFile(string(l), []byte(strings.Join(all, "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// losses describes each released line that today lacks. A line is "NAME: DESCRIPTION".
func losses(released, today []string) []string {
	var lost []string
	for _, line := range released {
		if slices.Contains(today, line) {
			continue
		}
		name, was, _ := strings.Cut(line, ": ")
		now := "is gone"
		if i := slices.IndexFunc(today, func(l string) bool { return strings.HasPrefix(l, name+": ") }); i >= 0 {
			now = "is now " + strings.TrimPrefix(today[i], name+": ")
		}
		lost = append(lost, name+" was released as "+was+", and "+now)
	}
	return lost
}
