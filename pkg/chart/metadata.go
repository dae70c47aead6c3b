package chart

import (
	"cmp"
	"fmt"
	"maps"
	"strings"

	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/helm/chartmeta"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

func (b *builder) appVersion() string { return cmp.Or(b.opts.AppVersion, b.opts.Version) }

// metadata returns Chart.yaml: the options over the starter's.
func (p *part) metadata(dependencies []*helm.Dependency) (*helm.Metadata, error) {
	m, chosen := *p.starter.Metadata, p.opts.Metadata
	m.APIVersion, m.Name, m.Version, m.AppVersion = "v2", p.name, p.opts.Version, p.appVersion()
	m.Dependencies, m.Deprecated = dependencies, m.Deprecated || chosen.Deprecated
	m.Description, m.KubeVersion = cmp.Or(chosen.Description, m.Description), cmp.Or(chosen.KubeVersion, m.KubeVersion)
	m.Home, m.Icon = cmp.Or(chosen.Home, m.Home), cmp.Or(chosen.Icon, m.Icon)
	if chosen.Keywords != nil {
		m.Keywords = chosen.Keywords
	}
	if chosen.Sources != nil {
		m.Sources = chosen.Sources
	}
	if chosen.Maintainers != nil {
		m.Maintainers = nil
	}
	for _, maintainer := range chosen.Maintainers {
		m.Maintainers = append(m.Maintainers, &helm.Maintainer{Name: maintainer.Name, Email: maintainer.Email, URL: maintainer.URL})
	}

	annotations := map[string]string{}
	maps.Copy(annotations, m.Annotations)
	maps.Copy(annotations, chosen.Annotations)
	// A starter that was copied from a built chart has these, and they would be wrong here.
	maps.DeleteFunc(annotations, func(key, _ string) bool { return strings.HasPrefix(key, "chartpack/") })
	if p.companion {
		m.Description = "The CustomResourceDefinitions of " + p.opts.Name
		delete(annotations, imagesAnnotation)
	} else if err := p.listImages(annotations); err != nil {
		return nil, err
	}
	maps.Copy(annotations, p.ownAnnotations())
	m.Annotations = annotations

	seen := map[string]bool{}
	for _, dependency := range dependencies {
		key := cmp.Or(dependency.Alias, dependency.Name)
		if seen[key] {
			return nil, fmt.Errorf("two dependencies are called %s; give one an alias", key)
		}
		seen[key] = true
		p.bound.Registry.Admit(key)
		p.admitSwitches(dependency)
	}
	return &m, nil
}

// admitSwitches lets the schema accept the values that switch a dependency.
func (p *part) admitSwitches(dependency *helm.Dependency) {
	for condition := range strings.SplitSeq(dependency.Condition, ",") {
		if top, _, _ := strings.Cut(strings.TrimSpace(condition), "."); top != "" {
			p.bound.Registry.Admit(top)
		}
	}
	if len(dependency.Tags) > 0 {
		p.bound.Registry.Admit("tags")
	}
	if len(dependency.ImportValues) > 0 {
		p.bound.Registry.Open(nil)
	}
}

func (p *part) ownAnnotations() map[string]string {
	annotations := map[string]string{
		chartmeta.Format: chartmeta.FormatV1, chartmeta.HomeNamespace: p.home.Name, chartmeta.CRDs: string(p.layout),
	}
	switch {
	case p.companion:
		annotations[chartmeta.CRDChartOf] = p.opts.Name
	case p.layout == CRDsChart:
		annotations[chartmeta.CRDChart] = p.companionName()
	}
	if !p.companion {
		annotations[chartmeta.SecretsWithoutMode] = strings.Join(p.unruledSecrets(), ",")
	}
	if standIns, _ := tree.FromValue(p.standIns); len(standIns.Entries()) > 0 {
		annotations[chartmeta.RequiredValues] = standIns.JSON()
	}
	maps.DeleteFunc(annotations, func(_, value string) bool { return value == "" })
	return annotations
}
