package profile

import (
	"slices"

	"github.com/chartpack/chartpack/internal/generate/rules"
	"github.com/chartpack/chartpack/internal/generate/values"
	"github.com/chartpack/chartpack/internal/helm/chartmeta"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// Solver finds a profile's values for one chart.
type Solver struct {
	*Placement
	registry  *values.Registry
	drafts    []*rules.Draft
	proposals []proposal
}

// proposal is a named value that should bring a field to what the overlay has.
type proposal struct {
	key   values.Key
	value *tree.Node
}

// edit is an object in one build, as the templates render it and as it must become.
type edit struct {
	draft      *rules.Draft
	have, want *tree.Node
}

// Propose works back from the overlay's fields to named values, each from the first build that needs it.
// InPlace gives an object as the chart renders it in the profile's namespace.
func (p *Placement) Propose(chart *rules.Output, inPlace func(*object.Object) *object.Object) *Solver {
	s := &Solver{Placement: p, registry: chart.Registry}
	var edits []edit
	for _, d := range chart.Drafts {
		var distinct []pair
		for _, pairs := range p.pairs {
			next, found := pairs[d.Identity]
			isSame := func(other pair) bool { return other.want == next.want && tree.Equal(other.have.Tree, next.have.Tree) }
			if found && !d.IsCRD() && !slices.ContainsFunc(distinct, isSame) {
				distinct, edits = append(distinct, next), append(edits, edit{d, inPlace(next.have).Tree, next.want.Tree})
			}
		}
		if len(distinct) > 0 {
			s.drafts = append(s.drafts, d)
		}
	}
	s.proposeCommon("commonLabels", "labels", edits)
	s.proposeCommon("commonAnnotations", "annotations", edits)
	for _, e := range edits {
		for _, fieldValue := range e.draft.FieldValues {
			value := fieldValue.Derive(e.have, e.want)
			if !fieldValue.IsImage {
				s.propose(proposal{fieldValue.Key, value})
				continue
			}
			for _, part := range value.Entries() {
				s.propose(proposal{fieldValue.Key.Child(part.Key), part.Value})
			}
		}
	}
	return s
}

func (s *Solver) propose(p proposal) {
	isTaken := slices.ContainsFunc(s.proposals, func(other proposal) bool { return slices.Equal(other.key, p.key) })
	if !isTaken && p.value != nil && (!p.value.Is(tree.Map) || len(p.value.Fields) > 0) && s.registry.Accepts(p.key, p.value) {
		s.proposals = append(s.proposals, p)
	}
}

// proposeCommon finds the labels or annotations that the overlay sets alike on every object, and merges them into edits.
func (s *Solver) proposeCommon(key, field string, edits []edit) {
	common := tree.NewMap()
	if len(s.drafts) < 2 {
		return
	}
	for _, entry := range edits[0].want.Entries("metadata", field) {
		lacks := func(n *tree.Node) bool { return !tree.Equal(n.Get("metadata", field, entry.Key), entry.Value) }
		if entry.Key == chartmeta.ChartLabel || entry.Key == chartmeta.ManagedByLabel ||
			slices.ContainsFunc(edits, func(e edit) bool { return lacks(e.want) }) ||
			!slices.ContainsFunc(edits, func(e edit) bool { return lacks(e.have) }) {
			continue
		}
		common = common.With(entry.Value, entry.Key)
		for i, e := range edits {
			edits[i].have = e.have.With(entry.Value, "metadata", field, entry.Key)
		}
	}
	s.propose(proposal{values.Key{key}, common})
}
