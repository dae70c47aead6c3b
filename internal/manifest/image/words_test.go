package image

import (
	"reflect"
	"regexp"
	"testing"
)

func TestWordSpansAreThoseOfTheHelpersPattern(t *testing.T) {
	pattern := regexp.MustCompile(`([\w./:@+-]|` + placeholderPattern + `)+`)
	for _, text := range []string{"", "a", " a/b:1 c", "--x=${A:=b c}/d", "$ $$ ${ $(A)$(B C) ${a\nb}", "é_x\"y", "a$", "$${A}b"} {
		var got [][]int
		for _, span := range wordSpans(text) {
			got = append(got, span[:])
		}
		if want := pattern.FindAllStringIndex(text, -1); !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
}
