package generate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/base/textfmt"
	"github.com/chartpack/chartpack/internal/generate/combination"
	"github.com/chartpack/chartpack/internal/generate/configure"
	"github.com/chartpack/chartpack/internal/generate/variant"
	"github.com/chartpack/chartpack/internal/helm/chartmeta"
	"github.com/chartpack/chartpack/internal/manifest/image"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// How many names a message lists.
const listed = 5

// reporter collects what the result says of a build.
type reporter struct {
	*catalog
	result *Result
}

func (r reporter) notef(format string, arguments ...any) {
	r.result.Notes = append(r.result.Notes, fmt.Sprintf(format, arguments...))
}

func (r reporter) warnf(format string, arguments ...any) {
	r.result.Warnings = append(r.result.Warnings, fmt.Sprintf(format, arguments...))
}

// report returns the charts, with what their maintainer should know.
func report(chosen *chosenLayout, charts []*proven) *Result {
	main := charts[len(charts)-1]
	r := reporter{main.catalog, &Result{
		Chart: main.built, Objects: len(main.defaultObjects()), HomeNamespace: main.home.Name, HomeNamespaceReason: main.home.Reason,
		CRDs: chosen.layout, CRDsReason: chosen.reason, ClashingKeys: main.ClashingKeys, SecretsWithoutMode: main.allSecretsWithoutMode(),
	}}
	if len(charts) > 1 {
		r.result.CRDChart = charts[0].built
	}
	for _, number := range slices.Sorted(maps.Keys(r.namespaceNeeds)) {
		need := r.namespaceNeeds[number]
		r.notef("%s gives the Namespace %s, which no chart renders, the metadata %s; its values tell consumers to set that", need.owner, need.namespace, need.metadata)
	}
	if chosen.automatic && chosen.layout != crdsTemplates {
		r.warnf("pin the CRD layout %s, as a change of layout would break upgrades: "+
			"set \"crds: %[1]s\" in chartpack.yaml, or pass --crds %[1]s", chosen.layout)
	}
	r.reportChoices()
	r.reportRefusals()
	r.reportSecrets(charts)
	r.reportStarter()
	r.reportObjects()
	r.reportNeeds(main)
	r.reportDoubtfulImages()
	var deciding variant.Switches
	for _, chart := range charts {
		deciding |= chart.Deciding
		r.result.LikelyReferences = append(r.result.LikelyReferences, chart.LikelyReferences...)
		r.reportRules(chart.Output)
		r.reportValues(chart)
		r.reportCRDs(chart)
		r.reportLimits(chart)
	}
	if idle := r.opts.Features.All() &^ deciding; idle != 0 {
		r.warnf("features that change nothing: %s; remove them, or check their components", r.opts.Features.Describe(idle))
	}
	r.reportLikelyReferences()
	return r.result
}

// reportLikelyReferences gives each object one line.
func (r reporter) reportLikelyReferences() {
	var objects, lines []string
	paths := map[string][]string{}
	for _, place := range r.result.LikelyReferences {
		name, path, _ := strings.Cut(place, " ")
		if paths[name] = append(paths[name], path); len(paths[name]) == 1 {
			objects = append(objects, name)
		}
	}
	for _, name := range objects {
		lines = append(lines, name+" "+textfmt.Brief(paths[name], 2))
	}
	if len(lines) > 0 {
		r.notef("these seem to refer to the namespace %s, but stay as they are in any other; expose those that matter (--json lists all):\n  %s",
			r.home.Name, briefLines(lines))
	}
}

func briefLines(lines []string) string {
	if len(lines) > listed {
		lines = append(lines[:listed:listed], fmt.Sprintf("and %d more", len(lines)-listed))
	}
	return strings.Join(lines, "\n  ")
}

// reportChoices points out what the maintainer should decide.
func (r reporter) reportChoices() {
	if len(r.home.Rivals) > 0 {
		r.warnf("the home namespace could be %s as well as %s; pin it with homeNamespace or --home-namespace",
			textfmt.Brief(r.home.Rivals, listed), r.home.Name)
	}
	if others := r.home.Elsewhere(r.sampled[0].Objects); len(others) > 0 {
		r.warnf("no object is in the home namespace %s, so none follows the release; they are in %s. Correct homeNamespace or --home-namespace",
			r.home.Name, textfmt.Brief(others, listed))
	}
	if len(r.secretsWithoutMode) > 0 {
		r.warnf("the chart contains the data of %s, for anyone who can download it, and publish will refuse it. "+
			"Decide with --secret %s=keep, =value (asked for at install) or =omit, or under secrets in chartpack.yaml",
			textfmt.Brief(r.secretsWithoutMode, listed), r.secretsWithoutMode[0])
	}
	if clashes := r.result.ClashingKeys; len(clashes) > 0 {
		var pins []string
		for _, target := range slices.Sorted(maps.Keys(clashes)) {
			pins = append(pins, target+": "+clashes[target])
		}
		r.warnf("these objects' values keys clashed, and may move as objects come and go; pin them under keys in chartpack.yaml:\n  %s",
			briefLines(pins))
	}
	if names := r.variables.Undeclared; len(names) > 0 && r.variables.IsEmpty() {
		r.notef("placeholders with defaults stay text: %s. To make values of them, list them under variables in chartpack.yaml",
			textfmt.Brief(names, listed))
	}
	for _, doubt := range r.variables.Doubts(r.allObjects()) {
		r.warnf("${%s} has no type, so it fills %s with a string; declare \"%[1]s: {type: %[3]s}\" under variables, or the type string if that is right",
			doubt.Name, doubt.Place, doubt.Kind)
	}
}

func (r reporter) reportObjects() {
	var hooks []string
	for _, o := range r.objects {
		events, _ := configure.HookEvents(o.Object) // catalogObjects has reported any error.
		if events != "" && o.IsCRD() {
			r.warnf("%s is a Helm hook, which Helm 3 fails to create once it exists; remove its helm.sh/hook annotation from the source", o)
		} else if events != "" {
			hooks = append(hooks, fmt.Sprintf("%s (%s)", o, events))
		}
		r.reportContent(o.Object)
		if workload, ok := kinds.AsWorkload(o.Object); ok && workload.Serves && len(kinds.SelectorKeys(o.Tree.Get("spec", "selector"))) == 0 {
			r.warnf("%s has no spec.selector, so helm lint and the API server will refuse it; add one to the source", o)
		}
	}
	if len(hooks) > 0 {
		r.notef("these are Helm hooks, which Helm creates anew at each of their events and leaves on uninstall:\n  %s", briefLines(hooks))
	}
}

// reportNeeds points out what an install depends on besides the chart.
func (r reporter) reportNeeds(main *proven) {
	if foreign := r.foreignKinds(); len(foreign) > 0 {
		wayOut := ""
		if modes := main.withoutCertManager(); len(modes) > 0 {
			wayOut = "; to do without cert-manager, set " + textfmt.Brief(modes, listed) + " to generate or existing"
		}
		r.notef("the cluster must already have the CRDs of %s%s", textfmt.Brief(foreign, listed), wayOut)
	}
	var floating []string
	for _, o := range r.defaultObjects() {
		for _, use := range image.Find(o) {
			if ref := image.Parse(use.Text); ref.Digest == "" && cmp.Or(ref.Tag, "latest") == "latest" && image.IsWellFormed(use.Text) {
				floating = append(floating, use.Text)
			}
		}
	}
	if slices.Sort(floating); len(floating) > 0 {
		r.notef("these images are not tied to the chart's version; pin them with --image or under images: %s",
			textfmt.Brief(slices.Compact(floating), listed))
	}
}

func (r reporter) reportContent(o *object.Object) {
	if configure.HasPlaceholderValues(o) && o.Name != o.BaseName {
		r.notef("the name of %s ends in a hash of its data, against which a guess can be tested; "+
			"if that data is real, set disableNameSuffixHash on its generator", o)
	}
	if !kinds.IsCustom(o) {
		return
	}
	null := ""
	o.Tree.Get("spec").Any(func(n *tree.Node) bool {
		if i := slices.IndexFunc(n.Fields, func(f tree.Field) bool { return f.Value.Is(tree.Null) && f.Key != "creationTimestamp" }); i >= 0 {
			null = n.Fields[i].Key
		}
		return null != ""
	})
	if null != "" {
		r.notef("%s has a null %s, which server-side apply may refuse; remove it from the source, or give Helm 4 --server-side=false", o, null)
	}
}

// reportValues points out what a consumer or a subchart needs of the values.
func (r reporter) reportValues(chart *proven) {
	if len(chart.needs.values) > 0 {
		r.notef("to install %s, also set %s", chart.name, textfmt.Brief(chart.needs.values, listed))
	}
	for _, s := range r.subcharts {
		var hasNull func(n *tree.Node) bool
		hasNull = func(n *tree.Node) bool {
			return n.Is(tree.Null) || slices.ContainsFunc(n.Entries(), func(f tree.Field) bool { return hasNull(f.Value) })
		}
		if !chart.isCRDChart && hasNull(chart.starter.Values().Get(s.key())) {
			r.warnf("the starter's values for %s contain a null, which Helm 4 ignores there; remove the field with %[1]s.patches instead", s.key())
		}
	}
}

// reportCRDs says where the layout stands in the way of what the source asks.
func (r reporter) reportCRDs(chart *proven) {
	var templated, switched []string
	for _, d := range chart.Drafts {
		if d.IsCRD() && !d.Static {
			templated = append(templated, d.Name)
		}
		if d.IsCRD() && (len(d.Variants) > 1 || slices.Contains(d.In, combination.Absent)) {
			switched = append(switched, d.Name)
		}
	}
	switch {
	case chart.layout == crdsDir && len(switched) > 0:
		r.warnf("a crds/ folder cannot contain what a feature or profile adds or changes, so these CRDs stay templates despite the layout dir: %s",
			textfmt.Brief(switched, listed))
	case chart.layout == crdsDir && len(templated) > 0:
		r.notef("these CRDs name the namespace or a value, so they stay templates: %s", textfmt.Brief(templated, listed))
	case chart.isCRDChart && len(switched) > 0:
		r.notef("features or profiles add or change these CRDs, so switch them on in %s as well: %s", chart.name, textfmt.Brief(switched, listed))
	}
	if instance, own := chart.prematureObject(); own {
		r.warnf("%s needs its CRD first, so a first install fails with the layout %s; use --crds chart", instance, chart.layout)
	} else if instance != nil {
		r.warnf("%s needs its CRD first, so a first install fails; give the chart that has the CRD the layout chart or dir", instance)
	}
}

func (r reporter) reportLimits(chart *proven) {
	for _, warning := range chart.lintWarnings {
		r.warnf("helm lint warns of %s: %s", warning.Path, warning.Message)
	}
	if chart.overflow > 0 {
		remedy := "leave large objects out with --exclude, or split the chart"
		if chart.layout != "" && chart.layout != crdsDir && chart.opts.CRDs == chart.layout {
			remedy = "try --crds dir, " + remedy
		}
		r.warnf("a release of %s takes about %s, but Helm stores 1 MiB at most, values included, so helm install will fail; %s", chart.name, mebibytes(chart.overflow), remedy)
	}
	for _, file := range chart.built.Files {
		if len(file.Data) > chartmeta.MaxFileSize {
			r.warnf("%s of %s takes %s, and most versions of Helm load no file over 5 MiB; split the chart", file.Path, chart.name, mebibytes(len(file.Data)))
		}
	}
}
