package generate

import (
	"context"
	"fmt"
	"slices"

	"github.com/chartpack/chartpack/internal/base/work"
	"github.com/chartpack/chartpack/internal/generate/combination"
	"github.com/chartpack/chartpack/internal/generate/profile"
	"github.com/chartpack/chartpack/internal/generate/variant"
	"github.com/chartpack/chartpack/internal/source"
)

// combiner builds the source and its overlays with sets of features.
type combiner struct {
	*inputs
	readers []*profile.Reader
	// alone has the source with each single feature, where that is built already.
	alone map[variant.Switches]*source.Set
	pool  combination.Pool
}

// buildCombinations returns the source's builds and the profiles, each with the combinations that the templates need.
func buildCombinations(ctx context.Context, in *inputs, home string) (*combination.Exploration, []*profile.Profile, error) {
	c := &combiner{inputs: in, alone: map[variant.Switches]*source.Set{}}
	if err := c.readOverlays(ctx, home); err != nil {
		return nil, nil, err
	}
	explorer := combination.Explorer{Home: home, Features: in.opts.Features, Builder: c.build}
	for i, reader := range c.readers {
		own := reader.Features()
		if pair := slices.IndexFunc(in.opts.Features.Conflicts(), own.Has); pair >= 0 {
			return nil, nil, fmt.Errorf("the profile %s has the features %s, which are declared to conflict; "+
				"remove one from the overlay, or remove the conflict",
				in.opts.Profiles[i].Name, in.opts.Features.Describe(in.opts.Features.Conflicts()[pair]))
		}
		explorer.Profiles = append(explorer.Profiles, own)
	}
	found, err := explorer.Explore(ctx)
	if err != nil {
		return nil, nil, err
	}
	var profiles []*profile.Profile
	for _, reader := range c.readers {
		profiles = append(profiles, reader.Profile(found.Builds))
	}
	return found, profiles, nil
}

// readOverlays finds the features that each overlay has itself.
func (c *combiner) readOverlays(ctx context.Context, home string) error {
	features := c.opts.Features
	if len(c.opts.Profiles) == 0 {
		return nil
	}
	alone := make([]*source.Set, len(features))
	if err := work.InParallel(ctx, len(features), func(i int) error {
		alone[i], _ = c.source.WithComponents(ctx, []string{features[i].Component}) // The explorer builds it again, and reports the error.
		return nil
	}); err != nil {
		return err
	}
	for _, p := range c.opts.Profiles {
		reader := profile.NewReader(p.Name, p.Overlay, c.source, home, features)
		for number, set := range alone {
			if c.alone[variant.Only(number)] = set; set != nil {
				reader.NoteBuiltIn(ctx, number, set)
			}
		}
		c.readers = append(c.readers, reader)
	}
	return ctx.Err()
}

func (c *combiner) build(ctx context.Context, on variant.Switches) []combination.Result {
	set := c.alone[on]
	if set == nil {
		var err error
		if set, err = c.source.WithComponents(ctx, c.opts.Features.Components(on)); err != nil {
			return []combination.Result{{Err: err}}
		}
	}
	results := []combination.Result{{Build: combination.Build{Objects: c.pool.Share(set.Objects())}}}
	for _, reader := range c.readers {
		build, err := reader.Build(ctx, on, set)
		results = append(results, combination.Result{Build: build, Err: err})
	}
	return results
}
