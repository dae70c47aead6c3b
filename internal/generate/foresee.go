package generate

import (
	"cmp"
	"slices"

	"github.com/chartpack/chartpack/internal/base/textfmt"
	"github.com/chartpack/chartpack/internal/generate/combination"
	"github.com/chartpack/chartpack/internal/generate/findings"
	"github.com/chartpack/chartpack/internal/generate/variant"
	"github.com/chartpack/chartpack/internal/helm/chartmeta"
	"github.com/chartpack/chartpack/internal/manifest/object"
)

// foresee returns the findings about the chart's own objects, under every feature and profile.
func (a *assembled) foresee(setup chartmeta.Setup) []findings.Finding {
	source := findings.Source{Home: a.home.Name, HasJobMode: map[object.ID]bool{}, IsStatic: map[object.ID]bool{}}
	source.Keeper = a.keeper
	for _, d := range a.Drafts {
		source.HasJobMode[d.Identity], source.IsStatic[d.Identity] = d.JobMode != "", d.Static
	}
	features := a.opts.Features
	source.Unless = "without " + theFeatures(features, features.Defaults())
	bySize := func(x, y combination.Build) int { return cmp.Compare(x.On.Len(), y.On.Len()) }
	for _, build := range slices.SortedStableFunc(slices.Values(a.sampled), bySize) {
		inspected := findings.Build{
			Objects: build.Objects, Identities: combination.Identify(a.home.Name, build.Objects),
			IsDefault: build.On == features.Defaults(),
		}
		if build.On != 0 {
			inspected.When = "with " + theFeatures(features, build.On)
		}
		inspected.NamespaceLabels = setup.WithFeatures(featureStates(features, build.On)).Metadata().Labels
		source.Builds = append(source.Builds, inspected)
	}
	for _, placed := range a.placements {
		source.Builds = append(source.Builds, findings.Build{
			Objects: placed.Objects(), Identities: placed.Builds[0].Identities, When: "with the profile " + placed.Name,
			NamespaceLabels: setup.WithProfile(placed.Name).Metadata().Labels,
		})
	}
	found, modes := slices.Concat(findings.Inspect(source), a.foreseeNames(), a.foreseeHelm4()), a.withoutCertManager()
	for i, f := range found {
		if len(modes) > 0 && f.Code == findings.MissingCRD && f.Object.Group == "cert-manager.io" {
			found[i] = f.Fix("to do without cert-manager, set " + textfmt.Brief(modes, listed) + " to generate or existing")
		}
	}
	found = slices.DeleteFunc(found, func(f findings.Finding) bool { return f.Object != nil && !a.includes(f.Object) })
	return append(found, a.foreseeSwitchedCRDs()...)
}

// foreseeSwitchedCRDs tells the users of both charts which CRDs depend on a switch in the CRD chart.
func (a *assembled) foreseeSwitchedCRDs() (found []findings.Finding) {
	if a.layout != crdsChart {
		return nil
	}
	for _, o := range a.objects {
		if o.IsCRD() && (len(o.Variants) > 1 || slices.Contains(o.In, combination.Absent)) {
			found = append(found, findings.CRDSwitched.About(o.Object, o.Name,
				"features or profiles add or change these CRDs, so switch them on in both "+a.opts.Name+" and "+a.crdChartName()+": %s"))
		}
	}
	return found
}

func theFeatures(features combination.Features, on variant.Switches) string {
	if on.Len() == 1 {
		return "the feature " + features.Describe(on)
	}
	return "the features " + features.Describe(on)
}

func featureStates(features combination.Features, on variant.Switches) map[string]bool {
	states := map[string]bool{}
	for number, feature := range features {
		states[feature.Name] = on.Has(variant.Only(number))
	}
	return states
}
