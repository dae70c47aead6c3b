package helm

import chart "helm.sh/helm/v4/pkg/chart/v2"

// HasNullDefaults reports whether values leave a default that is null, which Helm 3 keeps and Helm 4 drops.
func (c *Chart) HasNullDefaults(values map[string]any) bool {
	resolved, err := withoutDisabled(c.chart, values)
	return err == nil && hasNull(liftNulls(resolved, values, values))
}

func hasNull(values map[string]any) bool {
	for _, value := range values {
		if nested, _ := value.(map[string]any); value == nil || hasNull(nested) {
			return true
		}
	}
	return false
}

// liftNulls moves the null defaults of a disposable chart to the user's values, which it returns. There Helm 4 treats
// them as Helm 3 does among the defaults. Above is all that is set for the chart, by the user or by a parent.
func liftNulls(c *chart.Chart, user, above map[string]any) map[string]any {
	nulls, rest := splitNulls(c.Values, above)
	above, user, c.Values = MergeValues(c.Values, above), MergeValues(nulls, user), rest
	for _, subchart := range c.Dependencies() {
		own, isMap := user[subchart.Name()].(map[string]any)
		if set, _ := above[subchart.Name()].(map[string]any); isMap || user[subchart.Name()] == nil {
			user[subchart.Name()] = liftNulls(subchart, own, set)
		}
	}
	return user
}

// splitNulls parts the nulls that nothing above overrides from the rest of the defaults.
func splitNulls(defaults, above map[string]any) (nulls, rest map[string]any) {
	nulls, rest = map[string]any{}, map[string]any{}
	for key, content := range defaults {
		over, isSet := above[key]
		overMap, _ := over.(map[string]any)
		switch nested, isMap := content.(map[string]any); {
		case content == nil && !isSet:
			nulls[key] = nil
		case isMap && (!isSet || overMap != nil) && hasNull(nested):
			nulls[key], rest[key] = splitNulls(nested, overMap)
		default:
			rest[key] = content
		}
	}
	return nulls, rest
}
