package helm

import (
	"maps"
	"slices"
)

// The values in which a chart of chartpack's records its defaults, for helm upgrade --reuse-values.
const (
	DefaultsRecord = "chartpackDefaults"
	// SubchartsRecord is under global.
	SubchartsRecord = "chartpackSubcharts"
)

// Fingerprints returns those of the chart's own defaults and of its subcharts'. A chart of another tool has none.
func (c *Chart) Fingerprints() []string {
	own, _ := c.Values()[DefaultsRecord].(map[string]any)
	global, _ := c.Values()["global"].(map[string]any)
	subcharts, _ := global[SubchartsRecord].(map[string]any)
	return slices.Concat(slices.Sorted(maps.Keys(own)), slices.Sorted(maps.Keys(subcharts)))
}
