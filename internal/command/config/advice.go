package config

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/base/textfmt"
)

// adviseOnKey says what to write in place of an unknown key.
func adviseOnKey(key string, known []string) string {
	sections := []struct {
		where string
		shape reflect.Type
	}{
		{`in an entry of "charts"`, reflect.TypeFor[Chart]()},
		{`under a chart's "metadata"`, reflect.TypeFor[Metadata]()},
		{`under "publish"`, reflect.TypeFor[Publish]()},
		{"at the top of the file", reflect.TypeFor[Config]()},
	}
	nearest := nearestWord(key, known)
	for _, section := range sections {
		if keys, _ := fieldsOf(section.shape); slices.Contains(keys, key) && distance(key, nearest) > 1 {
			return "it belongs " + section.where
		}
	}
	if nearest != "" {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	return "use " + textfmt.List(known, "or")
}

// nearestWord returns the known word that word is most likely a slip for, or "".
func nearestWord(word string, known []string) string {
	word = strings.ToLower(strings.NewReplacer("-", "", "_", "").Replace(word))
	best, bestDistance := "", len(word)/3+2
	for _, candidate := range known {
		lower := strings.ToLower(candidate)
		d := distance(word, lower)
		if len(word) > 3 && strings.Contains(lower, word) {
			d = min(d, 2)
		}
		if d < bestDistance {
			best, bestDistance = candidate, d
		}
	}
	return best
}

// distance is the number of insertions, deletions and substitutions that turn a into b.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
