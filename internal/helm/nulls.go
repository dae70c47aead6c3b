package helm

import (
	"slices"

	chart "helm.sh/helm/v4/pkg/chart/v2"
)

// HasNullDefaults reports whether templates may get other values under Helm 3, which keeps a null default, than under Helm 4.
func (c *Chart) HasNullDefaults() bool { return hasNullDefaults(c.chart) }

func hasNullDefaults(c *chart.Chart) bool {
	return hasNull(c.Values) || slices.ContainsFunc(c.Dependencies(), hasNullDefaults)
}

func hasNull(values map[string]any) bool {
	for _, value := range values {
		if nested, _ := value.(map[string]any); value == nil || hasNull(nested) {
			return true
		}
	}
	return false
}

// restoreNulls puts the null defaults that Helm 4 has dropped back into values, but for those that the user has removed.
func restoreNulls(values map[string]any, c *chart.Chart, user map[string]any) {
	restoreOwnNulls(values, c.Values, user)
	for _, subchart := range c.Dependencies() {
		if below, isMap := values[subchart.Name()].(map[string]any); isMap {
			given, _ := MergeValues(c.Values, user)[subchart.Name()].(map[string]any)
			restoreNulls(below, subchart, given)
		}
	}
}

func restoreOwnNulls(values, defaults, user map[string]any) {
	for key, content := range defaults {
		_, kept := values[key]
		given, isGiven := user[key]
		if content == nil && !kept && !isGiven {
			values[key] = nil
		}
		if below, isMap := values[key].(map[string]any); isMap {
			nested, _ := content.(map[string]any)
			givenBelow, _ := given.(map[string]any)
			restoreOwnNulls(below, nested, givenBelow)
		}
	}
}
