package diff

import (
	"regexp"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// moveFinder tells where values went. A wrong guess would have users set an unrelated value,
// whereas a missed move still shows as a removal. So it needs evidence, and a single candidate.
type moveFinder struct {
	// oldDefaults and newDefaults are those of the whole chart.
	oldDefaults, newDefaults *tree.Node
	gone, fresh              []placed
}

// newPath gives the new path of a value that is gone, or nil.
func (f moveFinder) newPath(gone placed) tree.Path {
	to, found := likeliest(f.fresh, func(fresh placed) int { return f.evidence(gone, fresh) })
	if !found {
		return nil
	}
	if from, found := likeliest(f.gone, func(other placed) int { return f.evidence(other, to) }); !found || from.knownValue != gone.knownValue {
		return nil
	}
	return to.path
}

// likeliest finds the candidate that has some evidence, and more than any other.
func likeliest(candidates []placed, evidence func(placed) int) (best placed, found bool) {
	most := 0
	for _, candidate := range candidates {
		switch score := evidence(candidate); {
		case score > most:
			best, most, found = candidate, score, true
		case score == most:
			found = false
		}
	}
	return best, found
}

// evidence is 0 unless both the defaults and the paths say that two values are one. It grows with the words that the paths share.
func (f moveFinder) evidence(gone, fresh placed) int {
	from, to := gone.path, fresh.path
	sameKey := from.KeyAt(0) == to.KeyAt(0)
	sameParent := from[:len(from)-1].String() == to[:len(to)-1].String()
	if (!sameKey && !sameParent) || gone.value == nil || fresh.value == nil {
		return 0
	}
	// Booleans and empty values are too often equal by chance, and so are numbers.
	shared := sharedDefaults(gone.value, fresh.value)
	if !tree.Equal(gone.value, fresh.value) && (len(shared) == 0 || likeness(fingerprint(gone.value), fingerprint(fresh.value)) < renameLikeness) {
		return 0
	}
	oldWords, newWords := words(from), words(to)
	common := countShared(oldWords, newWords)
	// One path has every word of the other, as when a value moves into a group or out of one.
	nested := common == min(len(oldWords), len(newWords))
	switch {
	case len(shared) > 1 || slices.ContainsFunc(shared, f.isUnique):
	case nested && len(shared) > 0:
	case nested && sameKey && min(len(from), len(to)) > 1:
	default:
		return 0
	}
	return 1 + common
}

// sharedDefaults lists what two defaults have in common that is neither empty nor a boolean.
func sharedDefaults(old, current *tree.Node) []*tree.Node {
	var shared []*tree.Node
	for _, field := range old.Entries() {
		shared = append(shared, sharedDefaults(field.Value, current.Get(field.Key))...)
	}
	if tree.Equal(old, current) && old.Kind > tree.Bool && (old.Text != "" || len(old.Items) > 0) {
		shared = append(shared, old)
	}
	return shared
}

// isUnique reports a text, such as a host or an image, that each chart's defaults have just once. A single word is too common.
func (f moveFinder) isUnique(value *tree.Node) bool {
	occurrences := func(defaults *tree.Node) (count int) {
		defaults.Any(func(n *tree.Node) bool {
			if tree.Equal(n, value) {
				count++
			}
			return false
		})
		return count
	}
	return value.Is(tree.String) && strings.ContainsAny(value.Text, "./:-_ ") && occurrences(f.oldDefaults) == 1 && occurrences(f.newDefaults) == 1
}

var keyWord = regexp.MustCompile(`[A-Z]?[a-z0-9]+|[A-Z]+`)

// words lists the words of a path's keys, each once, in lower case and without a plural's s.
func words(path tree.Path) []string {
	var all []string
	for _, word := range keyWord.FindAllString(path.String(), -1) {
		all = append(all, strings.TrimSuffix(strings.ToLower(word), "s"))
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func countShared(a, b []string) int {
	return len(slices.DeleteFunc(slices.Clone(a), func(word string) bool { return !slices.Contains(b, word) }))
}
