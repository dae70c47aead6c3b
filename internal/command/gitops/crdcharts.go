package gitops

import (
	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/helm/chartmeta"
	"github.com/chartpack/chartpack/internal/helm/needs"
)

// crdCharts returns the releases of the CRD charts that r needs: those of the subcharts
// that are switched on, and then its own. It also returns the values that are left for r.
func (r *Release) crdCharts(chart *helm.Chart, given map[string]any) ([]*Release, map[string]any, error) {
	crdCharts, left, err := needs.CRDCharts(chart, given, func(subchart needs.Subchart) (*helm.Chart, error) {
		if subchart.CRDChart() != "" && r.Built.Subchart(subchart.Key) == nil {
			r.foreignCRDCharts = append(r.foreignCRDCharts, subchart.CRDChart()+" "+subchart.Metadata().Version)
		}
		return r.Built.CRDChartOf(subchart)
	})
	if err != nil {
		return nil, nil, err
	}
	releases := make([]*Release, len(crdCharts))
	for i, crdChart := range crdCharts {
		built, served := r.Built.Subchart(crdChart.Serves.Key), r.Name
		if built != r.Built {
			served = chartmeta.ReleaseName(built.Chart.Name)
		}
		releases[i] = &Release{Name: chartmeta.CRDChartName(served), Namespace: r.Namespace, OnlyCRDs: true, Built: built}
		if err := releases[i].fill(crdChart.Chart, crdChart.Values); err != nil {
			return nil, nil, err
		}
	}
	return releases, left, nil
}
