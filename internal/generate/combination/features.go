package combination

import (
	"fmt"
	"slices"

	"github.com/chartpack/chartpack/internal/base/textfmt"
	"github.com/chartpack/chartpack/internal/generate/variant"
)

// Feature is a kustomize Component that the chart can switch on.
type Feature struct {
	Name        string
	Component   string
	Description string
	Default     bool
	Conflicts   []string
}

// Features are numbered as switches by their order.
type Features []Feature

// Check reports a fault in the features' declarations.
func (fs Features) Check() error {
	for i, feature := range fs {
		if fs.number(feature.Name) != i {
			return fmt.Errorf("the feature %s is declared twice; remove one", feature.Name)
		}
		for _, rival := range feature.Conflicts {
			if rival == feature.Name || fs.number(rival) < 0 {
				return fmt.Errorf("features.%s.conflicts names %s, which is not another feature; use one of %s",
					feature.Name, rival, fs.Describe(fs.All()&^variant.Only(i)))
			}
		}
	}
	for _, pair := range fs.Conflicts() {
		if fs.Defaults().Has(pair) {
			return fmt.Errorf("the features %s conflict, but both are on by default; set default: false on one", fs.Describe(pair))
		}
	}
	return nil
}

func (fs Features) number(name string) int {
	return slices.IndexFunc(fs, func(f Feature) bool { return f.Name == name })
}

// All returns the set of all features.
func (fs Features) All() variant.Switches { return variant.Only(len(fs)) - 1 }

// Defaults returns the features that are on by default.
func (fs Features) Defaults() variant.Switches {
	var on variant.Switches
	for i, feature := range fs {
		if feature.Default {
			on |= variant.Only(i)
		}
	}
	return on
}

// Conflicts returns the pairs that cannot be on together.
func (fs Features) Conflicts() []variant.Switches {
	var pairs []variant.Switches
	for i, feature := range fs {
		for _, rival := range feature.Conflicts {
			pairs = append(pairs, variant.Only(i)|variant.Only(fs.number(rival)))
		}
	}
	slices.Sort(pairs)
	return slices.Compact(pairs)
}

// Names lists the features in on.
func (fs Features) Names(on variant.Switches) []string {
	var names []string
	for _, number := range (on & fs.All()).Numbers() {
		names = append(names, fs[number].Name)
	}
	return names
}

// Describe names the features in on, for a message.
func (fs Features) Describe(on variant.Switches) string { return textfmt.List(fs.Names(on), "and") }

// Up to this many features, every combination is built.
const exhaustiveUpTo = 5

// firstSamples returns the combinations to learn from at the least, smallest first.
func (fs Features) firstSamples() []variant.Switches {
	if len(fs) <= exhaustiveUpTo {
		return fs.allowed(fs.All().Subsets())
	}
	samples := []variant.Switches{0, fs.Defaults()}
	for i := range fs {
		for j := range i + 1 {
			samples = append(samples, variant.Only(i)|variant.Only(j))
		}
	}
	return fs.allowed(samples)
}

// largestSets returns, for each feature, a set that contains it and can take no other.
func (fs Features) largestSets() []variant.Switches {
	conflicts := fs.Conflicts()
	var sets []variant.Switches
	for i := range fs {
		sets = append(sets, largestWith(variant.Only(i), fs.All()&^variant.Only(i), conflicts))
	}
	return fs.allowed(sets)
}

// largestWith returns a largest conflict-free set of chosen and some of open.
func largestWith(chosen, open variant.Switches, conflicts []variant.Switches) variant.Switches {
	for _, pair := range conflicts {
		if pair&chosen != 0 {
			open &^= pair
		}
	}
	for _, pair := range conflicts {
		if !open.Has(pair) {
			continue
		}
		first := variant.Only(pair.Numbers()[0])
		with := largestWith(chosen|first, open&^first, conflicts)
		// Where first has a single rival, taking it is never worse.
		if rivals := slices.DeleteFunc(slices.Clone(conflicts), func(p variant.Switches) bool {
			return !p.Has(first) || !open.Has(p)
		}); len(rivals) == 1 {
			return with
		}
		if without := largestWith(chosen, open&^first, conflicts); without.Len() > with.Len() {
			return without
		}
		return with
	}
	return chosen | open
}

// allowed returns the sets that contain no conflict, once each and smallest first.
func (fs Features) allowed(sets []variant.Switches) []variant.Switches {
	conflicts := fs.Conflicts()
	sets = slices.DeleteFunc(sets, func(on variant.Switches) bool { return slices.ContainsFunc(conflicts, on.Has) })
	slices.Sort(sets)
	slices.SortStableFunc(sets, func(a, b variant.Switches) int { return a.Len() - b.Len() })
	return slices.Compact(sets)
}
