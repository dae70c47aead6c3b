package profile

import (
	"context"
	"slices"

	"github.com/chartpack/chartpack/internal/base/work"
	"github.com/chartpack/chartpack/internal/generate/differences"
	"github.com/chartpack/chartpack/internal/generate/variant"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// Chart is what a Solver tries its values on. Several calls may run at once.
type Chart struct {
	// Render returns the objects under some switches and values, by the names of their template files.
	Render func(on variant.Switches, values *tree.Node) (map[string]*object.Object, error)
	// Expecting returns a function that gives what should be rendered for each of a build's objects.
	Expecting func(build []*object.Object) func(*object.Object) *object.Object
}

// Solve returns the profile's named values, and the fields that must move into the templates because
// those values do not give them with every set of features. If there are none, the values are final.
func (s *Solver) Solve(ctx context.Context, chart Chart) (*tree.Node, TemplateFields, error) {
	for {
		values := tree.NewMap()
		for _, p := range s.proposals {
			values = values.With(p.value, p.key...)
		}
		// The first build shows most of what must move, so the others wait until it is right.
		tries := []trial{s.try(chart, 0, values)}
		if tries[0].err == nil && len(tries[0].fields) == 0 {
			tries = make([]trial, len(s.Builds))
			if err := work.InParallel(ctx, len(tries)-1, func(i int) error {
				tries[i+1] = s.try(chart, i+1, values)
				return nil
			}); err != nil {
				return nil, nil, err
			}
		}
		if failed := slices.IndexFunc(tries, func(t trial) bool { return t.err != nil }); failed >= 0 {
			if !s.dropRefused(chart, s.Builds[failed].On) {
				return nil, nil, tries[failed].err
			}
			continue
		}
		wrong := TemplateFields{}
		for _, t := range tries {
			wrong = wrong.With(t.fields)
		}
		return values, s.TemplateFields.beyond(wrong), nil
	}
}

// trial is the fields that a render gets wrong, or why it fails.
type trial struct {
	fields TemplateFields
	err    error
}

func (s *Solver) try(chart Chart, build int, values *tree.Node) trial {
	rendered, err := chart.Render(s.Builds[build].On, values)
	if err != nil {
		return trial{err: err}
	}
	fields, expected := TemplateFields{}, chart.Expecting(s.builds[build].wanted)
	for _, d := range s.drafts {
		// Verification reports an object that is missing, or one too many.
		if got, want := rendered[d.FileName], s.pairs[build][d.Identity].want; got != nil && want != nil {
			changes := tree.Diff(got.Tree, differences.FillNamespace(expected(want), got, s.Namespace))
			fields.add(d.Identity, templateFieldsFor(d, changes)...)
		}
	}
	return trial{fields: fields}
}

// dropRefused withdraws the proposals that the chart does not render with, such as a mount of a claim that only the overlay has.
// It reports whether there were any.
func (s *Solver) dropRefused(chart Chart, on variant.Switches) bool {
	before := len(s.proposals)
	s.proposals = slices.DeleteFunc(s.proposals, func(p proposal) bool {
		_, err := chart.Render(on, tree.NewMap().With(p.value, p.key...))
		return err != nil
	})
	return len(s.proposals) < before
}
