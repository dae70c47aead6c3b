package combination

import (
	"context"
	"fmt"
	"runtime"
	"slices"

	"github.com/chartpack/chartpack/internal/base/work"
	"github.com/chartpack/chartpack/internal/generate/bind"
	"github.com/chartpack/chartpack/internal/generate/variant"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// Builder builds the source with Components added.
type Builder func(ctx context.Context, components []string) ([]*object.Object, error)

// Explorer builds the builds that a chart with features is made from and checked against.
type Explorer struct {
	Home     string
	Base     []*object.Object
	Features Features
	Builder  Builder

	built map[variant.Switches]bool
	// known has every content seen so far, so that builds share what they have in common.
	known map[object.ID][]*object.Object
}

// A field that more features than this decide is not sampled in full; the held-out builds still check it.
const largestInteraction = 8

// Explore returns the builds to learn the templates from, the featureless one
// first, and larger ones that are held out to check that what was learnt is right beyond them.
func (e *Explorer) Explore(ctx context.Context) (samples, heldOut []Build, err error) {
	samples = []Build{{Objects: e.Base}}
	if len(e.Features) == 0 {
		return samples, nil, nil
	}
	e.built, e.known = map[variant.Switches]bool{0: true}, map[object.ID][]*object.Object{}
	e.share(e.Base)
	for wanted := e.Features.firstSamples(); ; {
		builds, err := e.buildAll(ctx, wanted)
		if err != nil {
			return nil, nil, err
		}
		if len(builds) == 0 {
			break
		}
		samples = append(samples, builds...)
		if wanted, err = e.interacting(samples); err != nil {
			return nil, nil, err
		}
	}
	heldOut, err = e.buildAll(ctx, e.Features.largestSets())
	return samples, heldOut, err
}

// tangled returns every combination of the features that meet in one field.
func (e *Explorer) interacting(samples []Build) ([]variant.Switches, error) {
	entries, err := Catalog(e.Home, samples)
	if err != nil {
		return nil, err
	}
	merger := variant.Merger{Names: slices.Repeat([]bind.Expr{"on"}, len(e.Features))}
	for _, entry := range entries {
		merger.Object(entry.Samples(samples, func(variant int) *tree.Node { return entry.Variants[variant].Tree }))
	}
	var wanted []variant.Switches
	for _, interaction := range merger.Interactions() {
		if interaction.Len() <= largestInteraction {
			wanted = append(wanted, interaction.Subsets()...)
		}
	}
	return e.Features.allowed(wanted), nil
}

// buildAll builds those of wanted that are new. Of several failures it reports the first, which is the smallest.
func (e *Explorer) buildAll(ctx context.Context, wanted []variant.Switches) ([]Build, error) {
	wanted = slices.DeleteFunc(wanted, func(on variant.Switches) bool { return e.built[on] })
	var builds []Build
	// Batches bound the memory that builds take before they share their objects.
	for batch := range slices.Chunk(wanted, 4*runtime.GOMAXPROCS(0)) {
		built := make([]Build, len(batch))
		if err := work.InParallel(ctx, len(batch), func(i int) (err error) {
			built[i], err = e.build(ctx, batch[i])
			return err
		}); err != nil {
			return nil, err
		}
		for _, build := range built {
			e.built[build.On] = true
			builds = append(builds, Build{On: build.On, Objects: e.share(build.Objects)})
		}
	}
	return builds, nil
}

func (e *Explorer) build(ctx context.Context, on variant.Switches) (Build, error) {
	var components []string
	for _, number := range on.Numbers() {
		components = append(components, e.Features[number].Component)
	}
	objects, err := e.Builder(ctx, components)
	switch {
	case err == nil:
		return Build{On: on, Objects: objects}, nil
	case on.Len() == 1 && len(e.Features) > 1:
		return Build{}, fmt.Errorf("the feature %s does not build on its own, as each must: %w", e.Features.Describe(on), err)
	case on.Len() == 1:
		return Build{}, fmt.Errorf("the feature %s does not build: %w", e.Features.Describe(on), err)
	}
	return Build{}, fmt.Errorf("the features %s cannot be combined; %s. Kustomize says: %w",
		e.Features.Describe(on), e.Features.ConflictRemedy(on), err)
}

// ConflictRemedy says how to declare that the features in on do not go together.
func (fs Features) ConflictRemedy(on variant.Switches) string {
	names := fs.Names(on)
	if len(names) == 2 {
		return fmt.Sprintf("add \"conflicts: [%s]\" to features.%s, or change their order", names[0], names[1])
	}
	if len(names) > largestInteraction {
		return fmt.Sprintf("at most %d can change one field, such as a generator's hash, which disableNameSuffixHash turns off", largestInteraction)
	}
	return "declare two of them in conflicts, or change their order"
}

func (e *Explorer) share(objects []*object.Object) []*object.Object {
	shared := slices.Clone(objects)
	for i, o := range objects {
		known := e.known[o.ID]
		if same := slices.IndexFunc(known, func(k *object.Object) bool { return tree.Equal(k.Tree, o.Tree) }); same >= 0 {
			shared[i] = known[same]
		} else {
			e.known[o.ID] = append(known, o)
		}
	}
	return shared
}
