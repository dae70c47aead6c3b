package generate

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/chartpack/chartpack/internal/generate/findings"
	"github.com/chartpack/chartpack/internal/helm/chartmeta"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/repeats"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// setup works out what an install of the chart needs that the chart cannot do itself.
func (a *assembled) setup() chartmeta.Setup {
	if a.isCRDChart {
		return chartmeta.Setup{}
	}
	setup := a.setupOf(a.defaultObjects())
	if a.homeObject != nil {
		setup.Namespace = metadataIn(tree.Flow(gainedMetadata(nil, a.variables.Fill(a.homeObject))))
	}
	for _, number := range slices.Sorted(maps.Keys(a.namespaceNeeds)) {
		addition := chartmeta.Addition{NamespaceMetadata: metadataIn(a.namespaceNeeds[number].metadata)}
		if features := a.opts.Features; number < len(features) {
			addition.Name, addition.On = features[number].Name, features[number].Default
			setup.Features = append(setup.Features, addition)
		} else {
			addition.Name = a.profiles[number-len(features)].Name
			setup.Profiles = append(setup.Profiles, addition)
		}
	}
	if len(a.tiesToHome()) > 0 {
		setup.TiedTo = []string{a.home.Name}
	}
	setup = a.withSubcharts(setup)
	setup.Describing = a.describingKeys(setup)
	return setup
}

// setupOf returns the part of a setup that the objects of one build decide.
func (e *explored) setupOf(objects []*object.Object) chartmeta.Setup {
	return chartmeta.Setup{
		DefaultAccounts: findings.DefaultAccounts(e.home.Name, objects),
		ClientSide:      slices.ContainsFunc(objects, func(o *object.Object) bool { return len(repeats.In(o)) > 0 }),
	}
}

// metadataIn reads labels and annotations that tree.Flow has written.
func metadataIn(text string) chartmeta.NamespaceMetadata {
	var metadata chartmeta.NamespaceMetadata
	_ = yaml.Unmarshal([]byte(text), &metadata) // It skips what is not a scalar, which no label is.
	return metadata
}

// tiesToHome lists what may work in the home namespace alone.
func (a *assembled) tiesToHome() []string {
	return slices.Concat(a.LikelyReferences, findings.ClusterOwned(a.home.Name, a.defaultObjects()))
}

// withSubcharts adds what the subcharts need that are on by default, as they share the release and its namespace.
func (a *assembled) withSubcharts(setup chartmeta.Setup) chartmeta.Setup {
	var wanted []chartmeta.NamespaceMetadata
	for _, s := range a.subcharts {
		own := chartmeta.ReadSetup(s.chart.Metadata().Annotations[chartmeta.InstallSetup])
		// The flag does no harm, and spares the consumer who switches the subchart on.
		setup.ClientSide = setup.ClientSide || own.ClientSide
		if a.isOff(s) {
			continue
		}
		states := map[string]bool{}
		for _, feature := range a.starter.Values().Entries(s.key(), "features") {
			if enabled := feature.Value.Get("enabled"); enabled.Is(tree.Bool) {
				states[feature.Key] = enabled.Text == "true"
			}
		}
		wanted = append(wanted, own.WithFeatures(states).Metadata())
		setup.DefaultAccounts, setup.TiedTo = append(setup.DefaultAccounts, own.DefaultAccounts...), append(setup.TiedTo, own.TiedTo...)
	}
	setup.Namespace = chartmeta.SharedMetadata(wanted, a.source != nil).With(setup.Namespace)
	setup.DefaultAccounts = slices.Compact(slices.Sorted(slices.Values(setup.DefaultAccounts)))
	setup.TiedTo = slices.Compact(slices.Sorted(slices.Values(setup.TiedTo)))
	return setup
}

func (a *assembled) isOff(s subchart) bool {
	if s.Condition == "" {
		return false
	}
	condition := strings.Split(s.Condition, ".")
	return cmp.Or(a.starter.Values().Get(condition...), a.Registry.Default(condition)).Value() == false
}
