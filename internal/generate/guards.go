package generate

import (
	"slices"
	"strings"
	"sync"

	"github.com/chartpack/chartpack/internal/generate/chartdir"
	"github.com/chartpack/chartpack/internal/generate/combination"
	"github.com/chartpack/chartpack/internal/generate/differences"
	"github.com/chartpack/chartpack/internal/generate/findings"
	"github.com/chartpack/chartpack/internal/generate/rules"
	"github.com/chartpack/chartpack/internal/generate/values"
	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/helm/chartmeta"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// guards returns what the chart checks on a real cluster.
func (a *assembled) guards() chartdir.Guards {
	// Most bundles have no resource to ask about, so their subcharts are not rendered.
	keeper := sync.OnceValue(func() *differences.Keeper { return a.newKeeper(a.subcharts) })
	g := chartdir.Guards{
		IsCRDChart: a.isCRDChart, Unmanaged: a.unmanagedCRDs(),
		Operates: func(kind string) bool { return keeper().Operates(kind) },
	}
	g.ReadsCRDs = g.Unmanaged != nil || a.layout == crdsChart
	for _, crd := range a.crds() {
		g.CRDs = append(g.CRDs, crd.Name)
	}
	if a.homeObject != nil {
		g.Home = a.home.Name
		for _, field := range slices.Concat(a.homeObject.Tree.Entries("metadata", "labels"), a.homeObject.Tree.Entries("metadata", "annotations")) {
			g.HomeKeys = append(g.HomeKeys, field.Key)
		}
	}
	return g
}

// unmanagedCRDs returns the CRDs that the chart needs and its release does not upgrade, or nil.
func (a *assembled) unmanagedCRDs() *chartdir.UnmanagedCRDs {
	u := &chartdir.UnmanagedCRDs{Checksums: map[string]string{}, Version: a.opts.Version}
	for _, d := range a.Drafts {
		if d.Static {
			u.Checksums[d.Name] = kinds.CRDChecksum(d.StaticObject)
		}
	}
	if a.layout == crdsChart && !a.isCRDChart {
		u.CRDChart = a.crdChartName()
		for _, o := range a.objects {
			if o.IsCRD() {
				u.Checksums[o.Name] = a.checksumIfConstant(o)
			}
		}
	}
	if len(u.Checksums) == 0 {
		return nil
	}
	return u
}

// checksumIfConstant is empty for a CRD whose versions depend on the values of the CRD chart.
func (a *assembled) checksumIfConstant(crd rules.SourceObject) string {
	versionsOf := func(o *object.Object) *tree.Node { return o.Tree.Get("spec", "versions") }
	if slices.Contains(crd.In, combination.Absent) || slices.ContainsFunc(crd.Variants, func(o *object.Object) bool {
		filled := a.variables.Fill(o)
		return filled != crd.Object && !tree.Equal(versionsOf(filled), versionsOf(crd.Object))
	}) {
		return ""
	}
	return kinds.CRDChecksum(crd.Object)
}

func (a *assembled) declareSkipChecks() {
	if a.isTaken(chartdir.SkipChecks) {
		return
	}
	skip := values.Of(tree.Bool).OrNull()
	a.Registry.Add(chartdir.SkipChecks, values.Value{
		Description: "Set crds, data or namespaces to true to skip that check of the cluster, as when you may not read those objects.",
		Default:     tree.NewMap(), Hidden: true,
		Schema: values.Object(map[string]*values.Schema{chartdir.SkipCRDs: skip, chartdir.SkipData: skip, chartdir.SkipNamespaces: skip}).OrNull(),
	})
}

// newSourceKeeper decides which of the source's objects gain the keep policy.
func (p *plan) newSourceKeeper() *differences.Keeper {
	own := p.newKeeper(nil)
	if len(p.subcharts) > 0 && slices.ContainsFunc(p.objects, func(o rules.SourceObject) bool {
		return differences.MayNeedOperator(o.Object) && !own.Keeps(o.Object)
	}) {
		return p.newKeeper(p.subcharts)
	}
	return own
}

func (p *plan) newKeeper(subcharts []subchart) *differences.Keeper {
	var objects []*object.Object
	var defined []string
	for _, o := range p.objects {
		objects = append(objects, o.Variants...)
	}
	for _, s := range subcharts {
		// This also lists the CRDs that a feature adds, or that are in a CRD chart.
		listed, _ := helm.ParseYAML([]byte(s.chart.Metadata().Annotations[crdsAnnotation])) // A broken list is left out.
		for _, card := range listed.List() {
			_, group, _ := strings.Cut(card.Str("name"), ".")
			defined = append(defined, card.Str("kind")+"."+group)
		}
		set := helm.AsValues(tree.Overlay(s.chart.PlaceholderValues(), p.starter.Values().Get(s.key())))
		// One that does not render is off by default, or fails the build later.
		if output, err := s.chart.Render(helm.RenderOptions{Values: set, SkipSchema: true}); err == nil {
			manifests, _ := helm.ParseForeign(slices.Concat(output.Documents, output.CRDFiles))
			for _, manifest := range manifests {
				objects = append(objects, manifest.Object)
			}
		}
	}
	return differences.NewKeeper(objects, defined...)
}

// strandedResources finds the starter's custom resources that an uninstall would delete together with their operator.
func (r *rendered) strandedResources() (found []findings.Finding) {
	keeper := sync.OnceValue(func() *differences.Keeper { return r.newKeeper(r.subcharts) })
	for _, manifest := range r.others {
		file, isStarters := strings.CutPrefix(manifest.Source, r.name+"/templates/")
		if isStarters && differences.MayNeedOperator(manifest.Object) && keeper().Operates(manifest.GroupKind()) &&
			manifest.Tree.Str("metadata", "annotations", chartmeta.ResourcePolicy) != chartmeta.Keep {
			found = append(found, findings.ResourceLosesOperator.About(manifest.Object, manifest.Object.String(),
				"an uninstall would delete %s together with its operator, and a finalizer would then hold it for ever").
				Fix("give it the annotation "+chartmeta.ResourcePolicy+": keep in the starter's templates/"+file))
		}
	}
	return found
}
