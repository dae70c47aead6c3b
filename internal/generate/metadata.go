package generate

import (
	"cmp"
	"fmt"
	"maps"
	"strings"

	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/helm/chartmeta"
)

// metadata returns Chart.yaml: the options over the starter's.
func (a *assembled) metadata(dependencies []*helm.Dependency, setup chartmeta.Setup) (*helm.Metadata, error) {
	m, chosen := *a.starter.Metadata, a.opts.Metadata
	m.APIVersion, m.Name, m.Version, m.AppVersion = "v2", a.name, a.opts.Version, a.chartAppVersion()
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
		m.Maintainers = chosen.Maintainers
	}

	annotations := map[string]string{}
	maps.Copy(annotations, m.Annotations)
	maps.Copy(annotations, chosen.Annotations)
	// A starter that was copied from a built chart has these, and they would be wrong here.
	maps.DeleteFunc(annotations, func(key, _ string) bool { return strings.HasPrefix(key, "chartpack/") })
	if a.isCRDChart {
		m.Description = "The CustomResourceDefinitions of " + a.opts.Name
		delete(annotations, imagesAnnotation)
	} else if len(a.stoodIn)+len(a.opts.Templates) > 0 {
		// The source does not tell which images it runs. Without a list, Artifact Hub renders the chart to find them.
	} else if err := a.listImages(annotations); err != nil {
		return nil, err
	}
	a.describeForArtifactHub(annotations)
	maps.Copy(annotations, a.ownAnnotations(setup))
	m.Annotations = annotations

	seen := map[string]bool{}
	for _, dependency := range dependencies {
		key := cmp.Or(dependency.Alias, dependency.Name)
		if seen[key] {
			return nil, fmt.Errorf("two dependencies are called %s; give one an alias", key)
		}
		seen[key] = true
		a.Registry.Admit(key)
		a.admitSwitches(dependency)
	}
	return &m, nil
}

// admitSwitches lets the schema accept the values that switch a dependency.
func (a *assembled) admitSwitches(dependency *helm.Dependency) {
	for condition := range strings.SplitSeq(dependency.Condition, ",") {
		if top, _, _ := strings.Cut(strings.TrimSpace(condition), "."); top != "" {
			a.Registry.Admit(top)
		}
	}
	if len(dependency.Tags) > 0 {
		a.Registry.Admit("tags")
	}
	if len(dependency.ImportValues) > 0 {
		a.Registry.Open(nil)
	}
}

func (a *assembled) ownAnnotations(setup chartmeta.Setup) map[string]string {
	annotations := map[string]string{
		chartmeta.Format: chartmeta.FormatV1, chartmeta.HomeNamespace: a.home.Name, chartmeta.CRDs: string(a.layout),
		chartmeta.InstallSetup: setup.Annotation(), chartmeta.NamingAnnotation: a.namingAnnotation(),
	}
	switch {
	case a.isCRDChart:
		annotations[chartmeta.CRDChartOf] = a.opts.Name
	case a.layout == crdsChart:
		annotations[chartmeta.CRDChart] = a.crdChartName()
	}
	if !a.isCRDChart {
		annotations[chartmeta.SecretsWithoutMode] = strings.Join(a.allSecretsWithoutMode(), ",")
		cluster := helm.RequiredCluster{APIVersions: a.opts.Values.APIVersions, KubeVersion: a.opts.Values.KubeVersion}
		annotations[chartmeta.RequiredCluster] = cluster.Annotation()
	}
	if a.isPlain() {
		annotations[chartmeta.HandWritten] = "true"
	}
	if len(a.placeholderValues.Entries()) > 0 {
		annotations[chartmeta.RequiredValues] = a.placeholderValues.JSON()
	}
	maps.DeleteFunc(annotations, func(_, value string) bool { return value == "" })
	return annotations
}
