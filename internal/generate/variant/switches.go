// Package variant merges the variants that an object takes under different
// switches into one tree, with conditions that give each variant back.
package variant

import (
	"math/bits"
	"slices"

	"github.com/chartpack/chartpack/internal/generate/bind"
)

// MaxSwitches is how many switches a Switches contains.
const MaxSwitches = 64

// Switches is a set of switches that are on, by number.
type Switches uint64

// Only returns the set of just that switch.
func Only(number int) Switches { return 1 << number }

// Has reports whether all of other is on in s.
func (s Switches) Has(other Switches) bool { return s&other == other }

// Len counts the switches that are on.
func (s Switches) Len() int { return bits.OnesCount64(uint64(s)) }

// Numbers lists the switches that are on.
func (s Switches) Numbers() []int {
	var numbers []int
	for ; s != 0; s &= s - 1 {
		numbers = append(numbers, bits.TrailingZeros64(uint64(s)))
	}
	return numbers
}

// Subsets lists every subset of s, the empty one first.
func (s Switches) Subsets() []Switches {
	subsets := []Switches{0}
	for subset := -s & s; subset != 0; subset = (subset - s) & s {
		subsets = append(subsets, subset)
	}
	return subsets
}

// outcome is what was seen under one set of switches.
type outcome struct {
	on      Switches
	variant int
}

// deciding returns switches that are enough to tell the outcome: those whose
// flip alone was seen to change it, and then more until no doubt remains.
func deciding(outcomes []outcome) Switches {
	var decisive Switches
	variants := make(map[Switches]int, len(outcomes))
	for _, o := range outcomes {
		variants[o.on] = o.variant
	}
	for _, o := range outcomes {
		for _, number := range o.on.Numbers() {
			if variant, seen := variants[o.on&^Only(number)]; seen && variant != o.variant {
				decisive |= Only(number)
			}
		}
	}
	for {
		doubt := firstDoubt(outcomes, decisive)
		if doubt == 0 {
			return decisive
		}
		decisive |= doubt & -doubt
	}
}

// firstDoubt returns the difference between two outcomes that decisive cannot tell apart.
func firstDoubt(outcomes []outcome, decisive Switches) Switches {
	seen := map[Switches]outcome{}
	for _, o := range outcomes {
		earlier, found := seen[o.on&decisive]
		if !found {
			seen[o.on&decisive] = o
		} else if earlier.variant != o.variant {
			return earlier.on ^ o.on
		}
	}
	return 0
}

// term is true where the switches in care are as in on.
type term struct{ care, on Switches }

func (t term) isTrueFor(on Switches) bool { return on&t.care == t.on }

// condition returns a short expression over decisive that is true for every one of yes and none of no.
func condition(names []bind.Expr, decisive Switches, yes, no []Switches) bind.Expr {
	if len(no) == 0 {
		return ""
	}
	var terms []term
	for _, on := range slices.SortedStableFunc(slices.Values(yes), func(a, b Switches) int { return a.Len() - b.Len() }) {
		if slices.ContainsFunc(terms, func(t term) bool { return t.isTrueFor(on) }) {
			continue
		}
		t := term{decisive, on & decisive}
		// Switches that are off go first: "if a" reads better than "if not b".
		for _, number := range append((decisive &^ on).Numbers(), t.on.Numbers()...) {
			if wider := (term{t.care &^ Only(number), t.on &^ Only(number)}); !slices.ContainsFunc(no, wider.isTrueFor) {
				t = wider
			}
		}
		terms = append(terms, t)
	}
	alternatives := make([]bind.Expr, len(terms))
	for i, t := range terms {
		var literals []bind.Expr
		for _, number := range t.on.Numbers() {
			literals = append(literals, names[number])
		}
		for _, number := range (t.care &^ t.on).Numbers() {
			literals = append(literals, bind.Not(names[number]))
		}
		alternatives[i] = bind.And(literals...)
	}
	return bind.Or(alternatives...)
}
