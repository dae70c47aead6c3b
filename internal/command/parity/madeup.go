package parity

import (
	"context"

	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// MadeUpValues returns content for the values without which a chart refuses to render, or nil if it finds none.
// It covers up no fault: the chart must refuse of its own will, and each of the values must be empty by default.
func MadeUpValues(ctx context.Context, chart *helm.Chart) map[string]any {
	opts := chart.OnRequiredCluster(helm.RenderOptions{Values: chart.WithPlaceholderValues(nil)})
	if _, failure, _ := chart.Repeater().Render(opts, helm.RepeatOptions{}); failure == nil || !failure.IsRefusal {
		return nil
	}
	b, err := Open(ctx, chart, Options{APIVersions: opts.APIVersions, KubeVersion: opts.KubeVersion})
	if err != nil {
		return nil
	}
	defaults, err := chart.Defaults()
	if err != nil || replacesContent(treeOf(b.Required()), defaults) {
		return nil
	}
	return b.Required()
}

func replacesContent(values, defaults *tree.Node) bool {
	if !values.Is(tree.Map) || !defaults.Is(tree.Map) {
		return !isEmpty(defaults)
	}
	for _, field := range values.Fields {
		if replacesContent(field.Value, defaults.Get(field.Key)) {
			return true
		}
	}
	return false
}
