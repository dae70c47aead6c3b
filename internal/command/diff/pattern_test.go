package diff

import (
	"math"
	"math/rand/v2"
	"regexp"
	"testing"
)

// Go's regexp, which the API server uses, is the judge: a text that is found must be right, and no short one may be missed.
func TestRefusedTextAgreesWithRegexp(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	atoms := []string{"a", "b", "[ab]", "[^a]", ".", "-", `\w`, `\b`, "(?i:A)", "(a|b-)", "(?m:$)", "(^|-)"}
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	pattern := func() string {
		text := pick("", "^")
		for range random.IntN(4) {
			text += "(?:" + pick(atoms...) + ")" + pick("", "", "*", "+", "?", "{1,2}")
		}
		return text + pick("", "$")
	}
	texts := []string{""}
	for i := 0; len(texts[i]) < 4; i++ {
		for _, r := range "abA-\n" {
			texts = append(texts, texts[i]+string(r))
		}
	}
	verdicts := map[bool]int{}
	for range 1000 {
		old, current := regexp.MustCompile(pattern()), regexp.MustCompile(pattern())
		refused := func(text string) bool { return old.MatchString(text) && !current.MatchString(text) }
		text, found, decided := refusedText(old.String(), current.String(), 0, math.MaxInt)
		if verdicts[found]++; !decided || (found && !refused(text)) {
			t.Fatalf("%s → %s: found %q, decided %v", old, current, text, decided)
		}
		for _, short := range texts {
			if refused(short) && (!found || len([]rune(text)) > len(short)) {
				t.Fatalf("%s → %s: missed %q", old, current, short)
			}
		}
	}
	if verdicts[true] < 100 || verdicts[false] < 100 {
		t.Errorf("the patterns are one-sided: %v", verdicts)
	}
}
