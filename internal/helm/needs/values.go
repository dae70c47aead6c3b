package needs

import (
	"slices"

	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// Required lists the values that have placeholders.
func Required(placeholders *tree.Node) []helm.ValueKey { return requiredBelow(nil, placeholders) }

func requiredBelow(above helm.ValueKey, placeholders *tree.Node) []helm.ValueKey {
	var keys []helm.ValueKey
	// A variable is one value, even where it is a map.
	areVariables := len(above) > 0 && above[len(above)-1] == "variables"
	for _, field := range placeholders.Entries() {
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
	given, placeholders := opts.Values, chart.PlaceholderValues()
	rendersWith := func(placeholders *tree.Node) bool {
		opts.Values, opts.SkipSchema = helm.MergeValues(helm.AsValues(placeholders), given), true
		_, err := chart.Render(opts)
		return err == nil
	}
	set, _ := tree.FromValue(given) // They were read from YAML.
	required := slices.DeleteFunc(Required(placeholders), func(key helm.ValueKey) bool {
		return set.Get(key...) != nil && !set.Get(key...).Is(tree.Null)
	})
	if len(required) == 0 || rendersWith(tree.NewMap()) || !rendersWith(placeholders) {
		return nil
	}
	return slices.DeleteFunc(required, func(key helm.ValueKey) bool { return rendersWith(placeholders.With(nil, key...)) })
}
