// Package drift finds the differences between an object of the source and what a hand-written template renders for
// it, and reads and writes the file that lists the known ones.
package drift

import (
	"cmp"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// What an entry has in the place of content that it must not, or cannot, repeat.
const (
	// Version and AppVersion stand for the chart's.
	Version    = "{version}"
	AppVersion = "{appVersion}"
	// Varies is content that differs from one render to the next.
	Varies   = "(varies)"
	checksum = "(checksum)"
	// releaseNamespace is only in what a template lacks.
	releaseNamespace = "{releaseNamespace}"
	// present is a whole object, and granted a permission.
	present = "present"
	granted = "granted"
)

// Entry is one difference. Source or Chart is nil where that side has nothing.
type Entry struct {
	// Target is the source's object. Without a Path, it is one that only the chart has.
	Target, Path  string
	Source, Chart *tree.Node
}

// Difference is an entry that a build has found.
type Difference struct {
	Entry
	// File is the place to edit.
	File string
	// lacks is the source's side as a part of the manifest, from its root.
	lacks *tree.Node
}

// OnlyInChart is the difference that an object of the starter makes which the source lacks.
func OnlyInChart(target, file string) Difference {
	return Difference{Entry: Entry{Target: target, Chart: tree.NewString(present)}, File: file}
}

// place identifies what an entry is about, and key all of it.
func (e Entry) place() string { return e.Target + "\n" + e.Path }

func (e Entry) key() string { return e.place() + "\n" + spell(e.Source) + "\n" + spell(e.Chart) }

func spell(n *tree.Node) string {
	if n == nil {
		return ""
	}
	return n.JSON()
}

// Sort orders differences by object, and then the gravest first.
func Sort(found []Difference) {
	slices.SortStableFunc(found, func(a, b Difference) int {
		if a.Target != b.Target {
			return strings.Compare(a.Target, b.Target)
		}
		return cmp.Or(cmp.Compare(RankOf(a.Target, a.Path), RankOf(b.Target, b.Path)), strings.Compare(a.Path, b.Path))
	})
}

// Entries returns those of the differences.
func Entries(found []Difference) []Entry {
	entries := make([]Entry, len(found))
	for i, d := range found {
		entries[i] = d.Entry
	}
	return entries
}

// Check returns the differences that are not known, and the known ones that are not found.
func Check(known []Entry, found []Difference) (unknown []Difference, stale []Entry) {
	left := map[string]int{}
	for _, e := range known {
		left[e.key()]++
	}
	for _, d := range found {
		if key := d.key(); left[key] > 0 {
			left[key]--
		} else {
			unknown = append(unknown, d)
		}
	}
	for _, e := range known {
		if key := e.key(); left[key] > 0 {
			left[key]--
			stale = append(stale, e)
		}
	}
	return unknown, stale
}
