package generate

import (
	"maps"
	"slices"

	"github.com/chartpack/chartpack/internal/base/textfmt"
	"github.com/chartpack/chartpack/internal/generate/configure"
	"github.com/chartpack/chartpack/internal/generate/findings"
	"github.com/chartpack/chartpack/internal/generate/variant"
	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/helm/chartmeta"
	"github.com/chartpack/chartpack/internal/manifest/namespace"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

func homeNamespaceIn(objects []*object.Object, name string) *object.Object {
	if i := slices.IndexFunc(objects, func(o *object.Object) bool { return configure.IsHomeNamespace(o, name) }); i >= 0 {
		return objects[i]
	}
	return nil
}

// reportHome points out a home namespace that is mistyped, or that was a toss-up.
func (r reporter) reportHome() {
	if len(r.home.Rivals) > 0 {
		r.add(findings.HomeNamespaceUnpinned.About(nil, textfmt.Brief(r.home.Rivals, listed),
			"the home namespace could be %s as well as "+r.home.Name).
			Fix("pin it with homeNamespace or --home-namespace").Settle("homeNamespace", tree.Spell(r.home.Name)))
	}
	if r.source == nil || r.home.Assumed {
		return
	}
	if meant := r.home.Meant(slices.Concat(r.source.Unfiltered(), r.allObjects())); meant != "" {
		r.add(findings.HomeNamespaceUnused.About(nil, r.home.Name,
			"the source does not use the home namespace %s, so what is in "+meant+" would not follow the release").
			Fix("correct homeNamespace or --home-namespace").Settle("homeNamespace", tree.Spell(meant)))
	}
}

// namespaceNeed is the metadata that a feature or profile adds to its Namespace, which no chart renders.
type namespaceNeed struct{ owner, namespace, metadata string }

// advice is the sentence for the chart's consumer, or "" if nothing is needed.
func (n namespaceNeed) advice() string {
	if n.metadata == "" {
		return ""
	}
	return "A chart cannot own its namespace, so give it this metadata yourself: " + n.metadata
}

func findNamespaceNeeds(e *explored) map[int]namespaceNeed {
	needs := map[int]namespaceNeed{}
	find := func(number int, owner string, objects []*object.Object, name string) {
		if gained := gainedMetadata(e.homeObject, homeNamespaceIn(objects, name)); len(gained.Fields) > 0 {
			needs[number] = namespaceNeed{owner, name, tree.Flow(gained)}
		}
	}
	for number, feature := range e.opts.Features {
		for _, build := range e.sampled {
			if build.On == variant.Only(number) {
				find(number, "the feature "+feature.Name, build.Objects, e.home.Name)
			}
		}
	}
	for i, p := range e.profiles {
		find(len(e.opts.Features)+i, "the profile "+p.Name, p.Wanted(), p.Namespace)
	}
	return needs
}

// gainedMetadata returns the labels and annotations of a Namespace that the source's own lacks.
func gainedMetadata(own, wanted *object.Object) *tree.Node {
	gained := tree.NewMap()
	if wanted == nil {
		return gained
	}
	for _, group := range []string{"labels", "annotations"} {
		for _, field := range wanted.Tree.Entries("metadata", group) {
			if own == nil || !tree.Equal(field.Value, own.Tree.Get("metadata", group, field.Key)) {
				gained = gained.With(field.Value, group, field.Key)
			}
		}
	}
	return gained
}

// describingKeys lists the keys of a setup's metadata that nothing acts on: no controller, and no selector of the chart.
func (e *explored) describingKeys(setup chartmeta.Setup) []string {
	acts := map[string]bool{}
	for _, addition := range slices.Concat([]chartmeta.Addition{{NamespaceMetadata: setup.Namespace}}, setup.Features, setup.Profiles) {
		for _, group := range []map[string]string{addition.Labels, addition.Annotations} {
			for key, value := range group {
				acts[key] = acts[key] || !namespace.OnlyDescribes(key, value)
			}
		}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(acts)), func(key string) bool {
		return acts[key] || namespace.SelectsBy(e.allObjects(), key) ||
			e.starter.AnyFile(func(text string) bool { return namespace.TextSelectsBy(text, key) }) ||
			slices.ContainsFunc(e.subcharts, func(s subchart) bool {
				own := chartmeta.ReadSetup(s.chart.Metadata().Annotations[chartmeta.InstallSetup])
				return own.Needs(key) || slices.ContainsFunc(s.chart.Templates(), func(f helm.File) bool {
					return namespace.TextSelectsBy(string(f.Data), key)
				})
			})
	})
}
