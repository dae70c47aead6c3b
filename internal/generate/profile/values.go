package profile

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/generate/combination"
	"github.com/chartpack/chartpack/internal/generate/differences"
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
	draft *rules.Draft
	path  tree.Path
	key   values.Key
	value *tree.Node
}

// Propose works back from the overlay's fields to named values. The profile's
// build is number index, and inPlace gives an object as the chart renders it in the profile's namespace.
func (p *Placement) Propose(chart *rules.Output, index int, inPlace func(*object.Object) *object.Object) *Solver {
	s := &Solver{Placement: p, registry: chart.Registry}
	var haves, wants []*tree.Node
	for _, d := range chart.Drafts {
		if d.In[index] == combination.Absent || d.IsCRD() {
			continue
		}
		pair := p.pairs[d.Identity]
		s.drafts, haves, wants = append(s.drafts, d), append(haves, inPlace(pair.have).Tree), append(wants, pair.want.Tree)
	}
	s.proposeCommon("commonLabels", "labels", haves, wants)
	s.proposeCommon("commonAnnotations", "annotations", haves, wants)
	for i, d := range s.drafts {
		for _, fieldValue := range d.FieldValues {
			value := fieldValue.Derive(haves[i], wants[i])
			if !fieldValue.IsImage {
				s.propose(proposal{d, fieldValue.Path, fieldValue.Key, value})
				continue
			}
			for _, part := range value.Entries() {
				s.propose(proposal{d, fieldValue.Path, fieldValue.Key.Child(part.Key), part.Value})
			}
		}
	}
	return s
}

func (s *Solver) propose(p proposal) {
	if p.value != nil && (!p.value.Is(tree.Map) || len(p.value.Fields) > 0) && s.registry.Accepts(p.key, p.value) {
		s.proposals = append(s.proposals, p)
	}
}

// proposeCommon finds the labels or annotations that the overlay sets alike on every object, and lays them over haves.
func (s *Solver) proposeCommon(key, field string, haves, wants []*tree.Node) {
	common := tree.NewMap()
	if len(wants) < 2 {
		return
	}
	for _, entry := range wants[0].Entries("metadata", field) {
		lacks := func(n *tree.Node) bool {
			return !tree.Equal(n.Get("metadata", field, entry.Key), entry.Value)
		}
		stamped := entry.Key == chartmeta.ChartLabel || entry.Key == chartmeta.ManagedByLabel
		if stamped || slices.ContainsFunc(wants, lacks) || !slices.ContainsFunc(haves, lacks) {
			continue
		}
		common = common.With(entry.Value, entry.Key)
		for i, have := range haves {
			haves[i] = have.With(entry.Value, "metadata", field, entry.Key)
		}
	}
	s.propose(proposal{key: values.Key{key}, value: common})
}

// Checksums returns what the workload helper computes for the ConfigMap data that is proposed.
func (s *Solver) Checksums() []string {
	var checksums []string
	for _, p := range s.proposals {
		if p.key[0] == "configMaps" {
			text, _ := json.Marshal(p.value.Value()) // Value has only what JSON can encode.
			sum := sha256.Sum256(text)
			checksums = append(checksums, hex.EncodeToString(sum[:]))
		}
	}
	return checksums
}

// Render returns a chart's objects under some values, by the names of their template files.
type Render func(values *tree.Node) (map[string]*object.Object, error)

// Solve returns the profile's values: switches, then the proposals that fit, then patches for the rest.
// It also returns the fields that no patch may change, for the next round.
// Finished turns an object of the overlay into what the chart should render for it.
func (s *Solver) Solve(switches *tree.Node, render Render, finished func(*object.Object) *object.Object) (*tree.Node, TemplateFields, error) {
	for {
		named := switches
		for _, p := range s.proposals {
			named = named.With(p.value, p.key...)
		}
		before := len(s.proposals)
		rendered, err := render(named)
		if err != nil {
			if s.dropRefused(switches, render); len(s.proposals) < before {
				continue
			}
			return nil, nil, err
		}
		var patches []*tree.Node
		fields := TemplateFields{}
		for _, d := range s.drafts {
			// Verification reports an object that is missing.
			if got := rendered[d.FileName]; got != nil {
				want := differences.FillNamespace(finished(s.pairs[d.Identity].want), got, s.Namespace)
				changes := tree.Diff(got.Tree, want)
				s.dropUnfit(d, changes)
				own, restated := patchesFor(s.target(d), got.Tree, want)
				patches, fields[d.Identity] = append(patches, own...), append(templateFieldsFor(d, changes), restated...)
			}
		}
		if len(s.proposals) < before {
			continue
		}
		if len(patches) > 0 {
			named = named.With(tree.NewList(patches...), "patches")
		}
		return named, fields, nil
	}
}

// dropRefused withdraws the proposals that the chart does not render with, such as a mount of a claim that only the overlay has.
func (s *Solver) dropRefused(switches *tree.Node, render Render) {
	s.proposals = slices.DeleteFunc(s.proposals, func(p proposal) bool {
		_, err := render(switches.With(p.value, p.key...))
		return err != nil
	})
}

// dropUnfit withdraws the proposals for fields that a patch must replace whole all the same.
func (s *Solver) dropUnfit(d *rules.Draft, remaining []tree.Change) {
	s.proposals = slices.DeleteFunc(s.proposals, func(p proposal) bool {
		return p.draft == d && slices.ContainsFunc(remaining, func(change tree.Change) bool { return p.path.HasPrefix(change.Path) })
	})
}

// target returns the shortest target that matches d alone.
func (s *Solver) target(d *rules.Draft) string {
	if !slices.ContainsFunc(s.drafts, func(other *rules.Draft) bool {
		return other != d && strings.EqualFold(other.Kind, d.Kind) && other.BaseName == d.BaseName
	}) {
		return d.Kind + "/" + d.BaseName
	}
	return strings.TrimPrefix(d.PatchID, "/")
}
