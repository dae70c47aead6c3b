package generate

import (
	"slices"
	"sync"

	"github.com/chartpack/chartpack/internal/generate/chartdir"
	"github.com/chartpack/chartpack/internal/generate/combination"
	"github.com/chartpack/chartpack/internal/generate/differences"
	"github.com/chartpack/chartpack/internal/generate/rules"
	"github.com/chartpack/chartpack/internal/generate/values"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// guards returns what the chart checks on a real cluster.
func (a *assembled) guards() chartdir.Guards {
	// Most bundles have no resource to ask about, so their subcharts are not rendered.
	keeper := sync.OnceValue(func() *differences.Keeper { return a.newKeeper(a.subchartObjects()) })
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
		metadata := a.homeObject.Tree.Get("metadata")
		for _, field := range slices.Concat(metadata.Entries("labels"), metadata.Entries("annotations")) {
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
		Schema: values.Object(map[string]*values.Schema{
			chartdir.SkipCRDs: skip, chartdir.SkipData: skip, chartdir.SkipNamespaces: skip,
		}).OrNull(),
	})
}
