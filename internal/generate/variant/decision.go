package variant

import (
	"slices"

	"github.com/chartpack/chartpack/internal/generate/bind"
)

// Decision is what a merge claims of one node that differs between samples. Further samples can test the claim.
type Decision struct {
	// Switches are those that the node's conditions may read.
	Switches Switches
	// Regions are the widest terms within each of which the merged tree gives one variant of the node.
	// It is nil if the node follows no short rule, as with a hash.
	Regions []Term
	// Additive means that the node is just there or not, and that each of the switches alone brings it.
	Additive bool
	// Between is set if some of the switches are a guess. It lies halfway between two samples that differ for no known reason.
	Between *Switches
}

// Decisions returns the claims that merging the samples of one object makes.
func Decisions(samples []Sample) []Decision {
	var decisions []Decision
	m := Merger{Names: make([]bind.Expr, MaxSwitches), observe: func(d Decision) { decisions = append(decisions, d) }}
	m.merge(samples, region{{}})
	return decisions
}

func isAdditive(variants [][]Sample, conditions [][]Term) bool {
	return len(variants) == 2 && variants[1][0].Node == nil &&
		!slices.ContainsFunc(conditions[0], func(t Term) bool { return t.Care.Len() != 1 || t.Off() != 0 })
}

// between turns switches off before it turns any on, so the result is a subset of one of the two samples.
func between(outcomes []outcome, seen Switches) *Switches {
	from, to := closestDoubt(outcomes, seen)
	if from == to {
		return nil
	}
	steps := append((from &^ to).Numbers(), (to &^ from).Numbers()...)
	for _, number := range steps[:len(steps)/2] {
		from ^= Only(number)
	}
	return &from
}

// region is where any of its terms is true.
type region []Term

const (
	// A node that this many switches decide has few regions, whatever its rule.
	fewSwitches = 4
	// A rule that takes more terms than this for one variant is not short.
	mostTerms = 64
)

// divide returns the part of r in which each of conditions is the first to be true, or nil if they are no short rule.
func (r region) divide(decisive Switches, conditions [][]Term) []region {
	// Where the last switch wins, each has one variant.
	if decisive.Len() > fewSwitches && len(conditions) > decisive.Len()+1 {
		return nil
	}
	parts := make([]region, len(conditions))
	for i, terms := range conditions {
		parts[i] = r.and(terms)
		for _, t := range terms {
			if r = r.and(t.opposites()); len(r) > mostTerms {
				return nil
			}
		}
	}
	return parts
}

// opposites returns the region in which t is false.
func (t Term) opposites() region {
	var opposites region
	for _, number := range t.Care.Numbers() {
		opposites = append(opposites, Term{Only(number), Only(number) &^ t.On})
	}
	return opposites
}

// and returns where both regions are true, with no term that lies within another.
func (r region) and(other region) region {
	var all, widest region
	for _, a := range r {
		for _, b := range other {
			if both, ok := a.And(b); ok {
				all = append(all, both)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b Term) int { return a.Care.Len() - b.Care.Len() })
	for _, t := range all {
		if !slices.ContainsFunc(widest, func(wide Term) bool { return t.Care.Has(wide.Care) && wide.IsTrueFor(t.On) }) {
			widest = append(widest, t)
		}
	}
	return widest
}
