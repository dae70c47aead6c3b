package chart

import (
	"slices"

	"github.com/chartpack/chartpack/internal/generate/chartdir"
	"github.com/chartpack/chartpack/internal/generate/rules"
	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/helm/chartmeta"
	"github.com/chartpack/chartpack/internal/helm/needs"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

func (p *part) manual(metadata *helm.Metadata) chartdir.Manual {
	manual := chartdir.Manual{
		Name: p.name, Version: p.opts.Version, Description: metadata.Description, Namespace: p.home.Name,
		KeptCRDs:   slices.ContainsFunc(p.bound.Drafts, func(d *rules.Draft) bool { return d.IsCRD() && !d.Static }),
		StaticCRDs: slices.ContainsFunc(p.bound.Drafts, func(d *rules.Draft) bool { return d.Static }),
		Required:   p.required, Registry: p.bound.Registry,
	}
	if p.companion {
		return manual
	}
	manual.NamespaceObject, manual.ForeignKinds, manual.CRDCharts = p.homeObject, p.foreignKinds(), p.crdCharts
	if p.layout == CRDsChart {
		manual.CRDCharts = append(manual.CRDCharts, [2]string{p.companionName(), p.opts.Version})
	}
	for _, overlay := range p.profiles {
		manual.Profiles = append(manual.Profiles, [2]string{overlay.Name, overlay.Namespace})
	}
	return manual
}

// findNeeds works out what an install with default values needs. A part that is switched off needs nothing.
func (p *part) findNeeds() error {
	standIns, _ := tree.FromValue(p.standIns) // They come from trees.
	required := needs.Required(standIns)
	if len(p.members) > 0 && !p.companion || len(required) > 0 && len(p.switches()) > 0 {
		chart, err := p.load()
		if err != nil {
			return err
		}
		members, err := needs.Subcharts(chart, nil)
		if err != nil {
			return err
		}
		for _, m := range members {
			if companion := [2]string{m.CRDChart(), m.Metadata().Version}; m.CRDChart() != "" && !slices.Contains(p.crdCharts, companion) {
				p.crdCharts = append(p.crdCharts, companion)
			}
		}
		required = needs.Missing(chart, helm.RenderOptions{Release: chartmeta.ReleaseName(p.name), Namespace: p.home.Name})
	}
	for _, key := range required {
		p.required = append(p.required, key.String())
	}
	return nil
}
