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

// Check reports an error in the features' declarations.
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

// ConflictRemedy says how to declare that the features in on do not go together.
func (fs Features) ConflictRemedy(on variant.Switches) string {
	if names := fs.Names(on); len(names) == 2 {
		return fmt.Sprintf("add \"conflicts: [%s]\" to features.%s, or change their order", names[0], names[1])
	}
	return "declare two of them in conflicts, or change their order"
}

// Components lists the folders of the features in on.
func (fs Features) Components(on variant.Switches) []string {
	var components []string
	for _, number := range (on & fs.All()).Numbers() {
		components = append(components, fs[number].Component)
	}
	return components
}
