package needs

import (
	"slices"

	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// Required lists the keys of a chart's placeholder values.
func Required(placeholderValues *tree.Node) []helm.ValueKey {
	return requiredBelow(nil, placeholderValues)
}

func requiredBelow(above helm.ValueKey, placeholderValues *tree.Node) []helm.ValueKey {
	var keys []helm.ValueKey
	// A variable is one value, even where it is a map.
	areVariables := len(above) > 0 && above[len(above)-1] == "variables"
	for _, field := range placeholderValues.Entries() {
		if field.Value.Is(tree.Map) && !areVariables {
			keys = append(keys, requiredBelow(above.Child(field.Key), field.Value)...)
		} else {
			keys = append(keys, above.Child(field.Key))
		}
	}
	return keys
}

// Missing lists the values without which the chart does not render. It leaves out
// those that only something needs that is switched off: a subchart, a feature or a Secret.
// It blames none for a chart that fails to render even with them all.
func Missing(chart *helm.Chart, opts helm.RenderOptions) []helm.ValueKey {
	given, placeholderValues := opts.Values, chart.PlaceholderValues()
	rendersWith := func(placeholderValues *tree.Node) bool {
		opts.Values, opts.SkipSchema = helm.MergeValues(helm.AsValues(placeholderValues), given), true
		_, err := chart.Render(opts)
		return err == nil
	}
	set, _ := tree.FromValue(given) // They were read from YAML.
	required := slices.DeleteFunc(Required(placeholderValues), func(key helm.ValueKey) bool {
		return set.Get(key...) != nil && !set.Get(key...).Is(tree.Null)
	})
	if len(required) == 0 || rendersWith(tree.NewMap()) || !rendersWith(placeholderValues) {
		return nil
	}
	return slices.DeleteFunc(required, func(key helm.ValueKey) bool { return rendersWith(placeholderValues.With(nil, key...)) })
}
