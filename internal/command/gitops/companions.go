package gitops

import (
	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/helm/chartmeta"
	"github.com/chartpack/chartpack/internal/helm/needs"
)

// companions returns the releases of the CRD charts that r needs: those of the members
// that are switched on, and then its own. It also returns the values that are left for r.
func (r *Release) companions(chart *helm.Chart, given map[string]any) ([]*Release, map[string]any, error) {
	companions, left, err := needs.Companions(chart, given, func(member needs.Member) (*helm.Chart, error) {
		if member.CRDChart() != "" && r.Built.Member(member.Key) == nil {
			r.foreignCRDCharts = append(r.foreignCRDCharts, member.CRDChart()+" "+member.Metadata().Version)
		}
		return r.Built.CompanionOf(member)
	})
	if err != nil {
		return nil, nil, err
	}
	releases := make([]*Release, len(companions))
	for i, companion := range companions {
		built, served := r.Built.Member(companion.Serves.Key), r.Name
		if built != r.Built {
			served = chartmeta.ReleaseName(built.Chart.Name)
		}
		releases[i] = &Release{Name: chartmeta.Companion(served), Namespace: r.Namespace, OnlyCRDs: true, Built: built}
		if err := releases[i].fill(companion.Chart, companion.Values); err != nil {
			return nil, nil, err
		}
	}
	return releases, left, nil
}
