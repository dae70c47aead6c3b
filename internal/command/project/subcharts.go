package project

import (
	"cmp"
	"slices"

	"github.com/chartpack/chartpack/internal/command/config"
	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/helm/needs"
)

// Subchart returns the project's chart that takes the values at key, or nil if a published chart does.
func (b *Built) Subchart(key []string) *Built {
	if len(key) == 0 {
		return b
	}
	at := slices.IndexFunc(b.Planned.Settings.Dependencies, func(d config.Dependency) bool { return cmp.Or(d.Alias, d.Chart) == key[0] })
	if sibling := b.Planned.siblings[at]; sibling != nil {
		return sibling.built.Subchart(key[1:])
	}
	return nil
}

// CRDChartOf loads the CRD chart of one of b's subcharts, or of b. It is nil unless the project builds one.
func (b *Built) CRDChartOf(subchart needs.Subchart) (*helm.Chart, error) {
	if built := b.Subchart(subchart.Key); built != nil && built.CRDChart != nil {
		return helm.FromPackage(built.CRDChart.Package)
	}
	return nil, nil
}

// defaultSubchart is a chart of the project that an install with default values brings along.
type defaultSubchart struct {
	*Built
	// crdValues is what the charts around it set that its CRD chart needs too.
	crdValues map[string]any
}

func (b *Built) findDefaultSubcharts() ([]defaultSubchart, error) {
	if len(b.Planned.siblings) == 0 {
		return nil, nil
	}
	chart, err := helm.FromPackage(b.Chart.Package)
	if err != nil {
		return nil, err
	}
	var found []defaultSubchart
	place := func(built *Built) int {
		return slices.IndexFunc(found, func(m defaultSubchart) bool { return m.Built == built })
	}
	crdCharts, _, err := needs.CRDCharts(chart, nil, func(subchart needs.Subchart) (*helm.Chart, error) {
		built := b.Subchart(subchart.Key)
		if built == nil || built == b {
			return nil, nil
		}
		if place(built) < 0 {
			found = append(found, defaultSubchart{Built: built})
		}
		return b.CRDChartOf(subchart)
	})
	for _, crdChart := range crdCharts {
		subchart := &found[place(b.Subchart(crdChart.Serves.Key))]
		subchart.crdValues = helm.MergeValues(subchart.crdValues, crdChart.Values)
	}
	return found, err
}
