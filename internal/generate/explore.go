package generate

import (
	"context"
	"slices"

	"github.com/chartpack/chartpack/internal/generate/combination"
	"github.com/chartpack/chartpack/internal/generate/naming"
	"github.com/chartpack/chartpack/internal/generate/profile"
	"github.com/chartpack/chartpack/internal/generate/variables"
	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/manifest/image"
	"github.com/chartpack/chartpack/internal/manifest/namespace"
	"github.com/chartpack/chartpack/internal/manifest/object"
)

// explored is what the source builds, as the maintainer configured it.
type explored struct {
	*inputs
	home namespace.Home
	// scope is what targets select in.
	scope object.Scope
	// homeObject is the source's own Namespace, which no chart renders.
	homeObject *object.Object
	// namespaceNeeds gives, by the number of a switch, the metadata that it adds to that Namespace.
	namespaceNeeds map[int]namespaceNeed
	// sampled are the source's builds that templates are made from, the one without features first.
	sampled []combination.Build
	// limits are the combinations that the chart refuses, besides the declared conflicts.
	limits    combination.Limits
	profiles  []*profile.Profile
	images    *image.Finder
	variables *variables.Set
	secrets   secretUse
	// naming is nil unless names follow the release. Then beforeNaming is sampled without its labels, selectors and fields.
	naming       *naming.Plan
	beforeNaming []combination.Build
	// stoodIn has the identities of the source's objects that the starter renders.
	stoodIn map[object.ID]bool
}

// explore applies the options that change the source's objects, and pairs those with the starter's.
func explore(built *explored, ofStarter []helm.Manifest) (*explored, error) {
	configured, err := applyOptions(*built)
	if err != nil {
		return nil, err
	}
	if len(ofStarter) > 0 {
		stoodIn, hashed := configured.pair(ofStarter)
		if len(hashed) > 0 {
			if configured, err = applyOptions(built.withoutHashes(hashed)); err != nil {
				return nil, err
			}
		}
		if configured.stoodIn = stoodIn; len(stoodIn) > 0 {
			configured.forgetStoodInSecrets()
		}
	}
	configured.variables, err = variables.Discover(built.opts.Variables, configured.allObjects())
	return configured, err
}

// buildSource builds the source with its features, and reads its overlays.
func buildSource(ctx context.Context, in *inputs) (*explored, error) {
	if in.source == nil {
		return &explored{inputs: in, sampled: []combination.Build{{}}}, nil
	}
	base := in.source.Objects()
	home := in.source.Home()
	if in.opts.HomeNamespace != "" {
		var err error
		if home, err = namespace.Choose(in.opts.HomeNamespace, "", base); err != nil {
			return nil, err
		}
	}
	if len(in.opts.Features) > 0 {
		in.step(ctx, "building the combinations of features")
	}
	found, profiles, err := buildCombinations(ctx, in, home.Name)
	if err != nil {
		return nil, err
	}
	e := &explored{
		inputs: in, home: home, homeObject: homeNamespaceIn(base, home.Name), sampled: found.Builds, limits: found.Limits,
		profiles: profiles,
	}
	if err := e.moveHome(); err != nil {
		return nil, err
	}
	e.scope = namespace.Scope(e.home.Name, slices.Concat(in.source.Unfiltered(), e.allObjects()))
	e.namespaceNeeds = findNamespaceNeeds(e)
	return e, nil
}

// defaultObjects returns what the source builds with the features that are on by default.
func (e *explored) defaultObjects() []*object.Object {
	return e.sampled[slices.IndexFunc(e.sampled, func(b combination.Build) bool { return b.On == e.opts.Features.Defaults() })].Objects
}

// allObjects returns every object that the source can build.
func (e *explored) allObjects() []*object.Object {
	objects := combination.Distinct(e.sampled)
	for _, p := range e.profiles {
		objects = append(objects, p.AllObjects()...)
	}
	return objects
}
