package generate

import (
	"slices"

	"github.com/chartpack/chartpack/internal/generate/chartdir"
	"github.com/chartpack/chartpack/internal/generate/rules"
	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/helm/archive"
	"github.com/chartpack/chartpack/internal/helm/chartmeta"
	"github.com/chartpack/chartpack/internal/helm/needs"
)

func (a *assembled) manual(metadata *helm.Metadata) chartdir.Manual {
	manual := chartdir.Manual{
		Name: a.name, Version: a.opts.Version, Description: metadata.Description, Namespace: a.home.Name,
		KeptCRDs:   slices.ContainsFunc(a.Drafts, func(d *rules.Draft) bool { return d.IsCRD() && !d.Static }),
		StaticCRDs: slices.ContainsFunc(a.Drafts, func(d *rules.Draft) bool { return d.Static }),
		Required:   a.needs.values, Registry: a.Registry,
	}
	if a.isCRDChart {
		return manual
	}
	manual.NamespaceObject, manual.ForeignKinds, manual.CRDCharts = a.homeObject, a.foreignKinds(), a.needs.crdCharts
	manual.CertificateModes = a.withoutCertManager()
	if a.layout == crdsChart {
		manual.CRDCharts = append(manual.CRDCharts, archive.CRDChart{Name: a.crdChartName(), Version: a.opts.Version})
	}
	for _, overlay := range a.profiles {
		manual.Profiles = append(manual.Profiles, chartdir.Profile{Name: overlay.Name, Namespace: overlay.Namespace})
	}
	return manual
}

// installNeeds is what an install with default values needs.
type installNeeds struct {
	// values have no default.
	values []string
	// crdCharts are those of the subcharts.
	crdCharts []archive.CRDChart
}

// findInstallNeeds leaves out what only a part needs that is switched off.
func findInstallNeeds(a *assembled) (installNeeds, error) {
	var found installNeeds
	required := needs.Required(a.placeholderValues)
	if len(a.subcharts) > 0 && !a.isCRDChart || len(required) > 0 && len(a.switches()) > 0 {
		chart, err := a.loadChart()
		if err != nil {
			return found, err
		}
		subcharts, err := needs.Subcharts(chart, nil)
		if err != nil {
			return found, err
		}
		for _, s := range subcharts {
			if crdChart := (archive.CRDChart{Name: s.CRDChart(), Version: s.Metadata().Version}); crdChart.Name != "" && !slices.Contains(found.crdCharts, crdChart) {
				found.crdCharts = append(found.crdCharts, crdChart)
			}
		}
		required = needs.Missing(chart, helm.RenderOptions{Release: chartmeta.ReleaseName(a.name), Namespace: a.home.Name})
	}
	for _, key := range required {
		found.values = append(found.values, key.String())
	}
	return found, nil
}
