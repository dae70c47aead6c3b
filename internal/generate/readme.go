package generate

import (
	"fmt"
	"maps"
	"slices"

	"github.com/chartpack/chartpack/internal/generate/chartdir"
	"github.com/chartpack/chartpack/internal/generate/findings"
	"github.com/chartpack/chartpack/internal/generate/rules"
	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/helm/archive"
	"github.com/chartpack/chartpack/internal/helm/chartmeta"
	"github.com/chartpack/chartpack/internal/helm/needs"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/namespace"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

func (a *assembled) manual(metadata *helm.Metadata) chartdir.Manual {
	manual := chartdir.Manual{
		Name: a.name, Version: a.opts.Version, Description: metadata.Description, Namespace: a.home.Name, Setup: a.needs.setup,
		KeptCRDs:   slices.ContainsFunc(a.Drafts, func(d *rules.Draft) bool { return d.IsCRD() && d.Templated == nil && !d.Static }),
		StaticCRDs: slices.ContainsFunc(a.Drafts, func(d *rules.Draft) bool { return d.Static }),
		Release:    chartmeta.SuggestedRelease(a.name, metadata.Annotations),
		Required:   a.needs.values, Registry: a.Registry, Findings: findings.ForConsumer(a.needs.findings, a.needs.accepted),
	}
	manual.Kept = a.kept
	if a.isCRDChart {
		manual.CRDChartOf = a.opts.Name
		return manual
	}
	manual.Ties, manual.FixedNamespaces, manual.CRDCharts = a.tiesToHome(), a.fixedNamespaces(), a.needs.crdCharts
	manual.CertificateModes = a.withoutCertManager()
	if a.layout == crdsChart {
		manual.CRDCharts = append(manual.CRDCharts, archive.CRDChart{Name: a.crdChartName(), Version: a.opts.Version})
	}
	inherited := a.withSubcharts(chartmeta.Setup{})
	for _, overlay := range a.profiles {
		setup, own := a.needs.setup.WithProfile(overlay.Name), a.setupOf(overlay.Objects())
		setup.ClientSide = own.ClientSide || inherited.ClientSide
		setup.DefaultAccounts = slices.Compact(slices.Sorted(slices.Values(append(own.DefaultAccounts, inherited.DefaultAccounts...))))
		manual.Profiles = append(manual.Profiles, chartdir.Profile{Name: overlay.Name, Namespace: overlay.Namespace, Setup: setup})
	}
	return manual
}

// fixedNamespaces lists the namespaces in which objects stay, wherever the release is.
func (a *assembled) fixedNamespaces() []string {
	fixed, path := map[string]bool{}, tree.Keys("metadata", "namespace")
	for _, o := range a.allObjects() {
		if o.Namespace == "" || !a.scope.IsNamespaced(o.ID) && !kinds.IsCustom(o) || !namespace.IsValid(o.Namespace) {
			continue
		}
		if follows, _ := a.finder.Find(o, path, o.Namespace); o.Namespace != a.home.Name || len(follows) == 0 {
			fixed[o.Namespace] = true
		}
	}
	return slices.Sorted(maps.Keys(fixed))
}

// installNeeds is what an install with default values needs.
type installNeeds struct {
	// values have no default.
	values []string
	// crdCharts are those of the subcharts.
	crdCharts []archive.CRDChart
	setup     chartmeta.Setup
	// findings are those about the source's objects, accepted or not.
	findings []findings.Finding
	accepted *findings.Accepted
}

// findInstallNeeds leaves out what only a part needs that is switched off.
func findInstallNeeds(a *assembled, setup chartmeta.Setup) (installNeeds, error) {
	accepted, err := findings.NewAccepted(a.scope, a.opts.Accept)
	if err != nil {
		return installNeeds{}, fmt.Errorf("accept: %w", err)
	}
	found := installNeeds{setup: setup, accepted: accepted}
	found.findings = a.foresee(found.setup)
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
			if crdChart := (archive.CRDChart{Name: s.CRDChart(), Version: s.Metadata().Version}); crdChart.Name != "" &&
				!slices.Contains(found.crdCharts, crdChart) {
				found.crdCharts = append(found.crdCharts, crdChart)
			}
		}
		required = needs.Missing(chart, helm.RenderOptions{
			Release: chartmeta.ReleaseName(a.name), Namespace: a.home.Name,
			APIVersions: a.opts.Values.APIVersions, KubeVersion: a.opts.Values.KubeVersion,
		})
	}
	for _, key := range required {
		found.values = append(found.values, key.String())
	}
	return found, nil
}
