package helm

import (
	"cmp"
	"fmt"
	"slices"

	chart "helm.sh/helm/v4/pkg/chart/v2"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
)

// Subcharts returns the embedded charts by the key under which they take their values.
func (c *Chart) Subcharts() map[string]*Chart {
	subcharts := map[string]*Chart{}
	for _, embedded := range c.chart.Dependencies() {
		declared := false
		for _, dependency := range c.Metadata().Dependencies {
			if dependency.Name == embedded.Name() {
				declared, subcharts[cmp.Or(dependency.Alias, dependency.Name)] = true, &Chart{chart: embedded}
			}
		}
		if !declared {
			subcharts[embedded.Name()] = &Chart{chart: embedded}
		}
	}
	return subcharts
}

// EnabledSubcharts returns the keys that lead to each embedded chart that values leave on, after those of its own subcharts.
func (c *Chart) EnabledSubcharts(values map[string]any) ([][]string, error) {
	resolved, err := withoutDisabled(c.chart, values)
	if err != nil {
		return nil, err
	}
	return keysBelow(resolved, nil), nil
}

func keysBelow(c *chart.Chart, above []string) (keys [][]string) {
	for _, subchart := range c.Dependencies() {
		key := append(slices.Clip(above), subchart.Name())
		keys = append(append(keys, keysBelow(subchart, key)...), key)
	}
	return keys
}

// withoutDisabled applies conditions, tags and aliases, to a copy.
func withoutDisabled(c *chart.Chart, values map[string]any) (*chart.Chart, error) {
	resolved := disposable(c)
	if err := chartutil.ProcessDependencies(resolved, values); err != nil {
		return nil, fmt.Errorf("resolving dependencies: %w", err)
	}
	return resolved, nil
}

// disposable copies what Helm changes in a chart when it resolves dependencies.
func disposable(c *chart.Chart) *chart.Chart {
	clone, metadata := *c, *c.Metadata
	clone.Metadata = &metadata
	metadata.Dependencies = slices.Clone(metadata.Dependencies)
	for i, dependency := range metadata.Dependencies {
		copied := *dependency
		metadata.Dependencies[i] = &copied
	}
	clone.SetDependencies()
	for _, dependency := range c.Dependencies() {
		clone.AddDependency(disposable(dependency))
	}
	return &clone
}
