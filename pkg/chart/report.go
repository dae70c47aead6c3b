package chart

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

// report fills in what the result says of the build.
func (b *builder) report(parts []*part) {
	b.result.HomeNamespace, b.result.HomeNamespaceReason = b.home.Name, b.home.Reason
	b.result.UnruledSecrets, b.result.ClashingKeys = b.unruledSecrets(), parts[len(parts)-1].bound.ClashingKeys
	b.result.Objects = len(b.defaultObjects())

	b.reportChoices()
	b.reportObjects()
	b.reportNeeds()
	var deciding variant.Switches
	for _, p := range parts {
		deciding |= p.bound.Deciding
		b.result.LikelyReferences = append(b.result.LikelyReferences, p.bound.LikelyReferences...)
		p.reportValues()
		p.reportCRDs()
		p.reportLimits()
	}
	if idle := b.features.All() &^ deciding; idle != 0 {
		b.warnf("features that change nothing: %s; remove them, or check their components", b.features.Describe(idle))
	}
	b.reportLikelyReferences()
}

// reportLikelyReferences gives each object one line.
func (b *builder) reportLikelyReferences() {
	var objects, lines []string
	paths := map[string][]string{}
	for _, place := range b.result.LikelyReferences {
		name, path, _ := strings.Cut(place, " ")
		if paths[name] = append(paths[name], path); len(paths[name]) == 1 {
			objects = append(objects, name)
		}
	}
	for _, name := range objects {
		lines = append(lines, name+" "+textfmt.Brief(paths[name], 2))
	}
	if len(lines) > 0 {
		b.notef("these seem to refer to the namespace %s, but stay as they are in any other; expose those that matter (--json lists all):\n  %s",
			b.home.Name, briefLines(lines))
	}
}

func briefLines(lines []string) string {
	if len(lines) > listed {
		lines = append(lines[:listed:listed], fmt.Sprintf("and %d more", len(lines)-listed))
	}
	return strings.Join(lines, "\n  ")
}

// reportChoices points out what the maintainer should decide.
func (b *builder) reportChoices() {
	if len(b.home.Rivals) > 0 {
		b.warnf("the home namespace could be %s as well as %s; pin it with homeNamespace or --home-namespace",
			textfmt.Brief(b.home.Rivals, listed), b.home.Name)
	}
	if others := b.home.Elsewhere(b.sampled[0].Objects); len(others) > 0 {
		b.warnf("no object is in the home namespace %s, so none follows the release; they are in %s. Correct homeNamespace or --home-namespace",
			b.home.Name, textfmt.Brief(others, listed))
	}
	if len(b.unruled) > 0 {
		b.warnf("the chart holds the data of %s, for anyone who can download it, and publish will refuse it. "+
			"Decide with --secret %s=keep, =value (asked for at install) or =omit, or under secrets in chartpack.yaml",
			textfmt.Brief(b.unruled, listed), b.unruled[0])
	}
	if clashes := b.result.ClashingKeys; len(clashes) > 0 {
		var pins []string
		for _, target := range slices.Sorted(maps.Keys(clashes)) {
			pins = append(pins, target+": "+clashes[target])
		}
		b.warnf("these objects' values keys clashed, and may move as objects come and go; pin them under keys in chartpack.yaml:\n  %s",
			briefLines(pins))
	}
	if names := b.variables.Undeclared; len(names) > 0 && b.variables.IsEmpty() {
		b.notef("placeholders with defaults stay text: %s. To make values of them, list them under variables in chartpack.yaml",
			textfmt.Brief(names, listed))
	}
	for _, doubt := range b.variables.Doubts(b.allObjects()) {
		b.warnf("${%s} has no type, so it fills %s with a string; declare \"%[1]s: {type: %[3]s}\" under variables, or the type string if that is right",
			doubt.Name, doubt.Place, doubt.Kind)
	}
}

func (b *builder) reportObjects() {
	var hooks []string
	for _, subject := range b.subjects {
		events, _ := configure.HookEvents(subject.Object) // findSubjects has reported any error.
		if events != "" && subject.IsCRD() {
			b.warnf("%s is a Helm hook, which Helm 3 fails to create once it exists; remove its helm.sh/hook annotation from the source", subject)
		} else if events != "" {
			hooks = append(hooks, fmt.Sprintf("%s (%s)", subject, events))
		}
		b.reportContent(subject.Object)
		if workload, ok := kinds.AsWorkload(subject.Object); ok && workload.Serves && len(kinds.SelectorKeys(subject.Tree.Get("spec", "selector"))) == 0 {
			b.warnf("%s has no spec.selector, so helm lint and the API server will refuse it; add one to the source", subject)
		}
	}
	if len(hooks) > 0 {
		b.notef("these are Helm hooks, which Helm creates anew at each of their events and leaves on uninstall:\n  %s", briefLines(hooks))
	}
}

// reportNeeds points out what an install depends on besides the chart.
func (b *builder) reportNeeds() {
	if foreign := b.foreignKinds(); len(foreign) > 0 {
		b.notef("the cluster must already have the CRDs of %s", textfmt.Brief(foreign, listed))
	}
	var floating []string
	for _, o := range b.defaultObjects() {
		for _, use := range image.Find(o) {
			if ref := image.Parse(use.Text); ref.Digest == "" && cmp.Or(ref.Tag, "latest") == "latest" && image.IsWellFormed(use.Text) {
				floating = append(floating, use.Text)
			}
		}
	}
	if slices.Sort(floating); len(floating) > 0 {
		b.notef("these images are not tied to the chart's version; pin them with --image or under images: %s",
			textfmt.Brief(slices.Compact(floating), listed))
	}
}

func (b *builder) reportContent(o *object.Object) {
	if configure.HasStandIns(o) && o.Name != o.BaseName {
		b.notef("the name of %s ends in a hash of its data, against which a guess can be tested; "+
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
		b.notef("%s has a null %s, which server-side apply may refuse; remove it from the source, or give Helm 4 --server-side=false", o, null)
	}
}

// reportValues points out what a consumer or a member needs of the values.
func (p *part) reportValues() {
	if len(p.required) > 0 {
		p.notef("to install %s, also set %s", p.name, textfmt.Brief(p.required, listed))
	}
	for _, m := range p.members {
		var hasNull func(n *tree.Node) bool
		hasNull = func(n *tree.Node) bool {
			return n.Is(tree.Null) || slices.ContainsFunc(n.Entries(), func(f tree.Field) bool { return hasNull(f.Value) })
		}
		if !p.companion && hasNull(p.starter.Values().Get(m.key())) {
			p.warnf("the starter's values for %s hold a null, which Helm 4 ignores there; remove the field with %[1]s.patches instead", m.key())
		}
	}
}

// reportCRDs says where the layout stands in the way of what the source asks.
func (p *part) reportCRDs() {
	var templated, switched []string
	for _, d := range p.bound.Drafts {
		if d.IsCRD() && !d.Static {
			templated = append(templated, d.Name)
		}
		if d.IsCRD() && (len(d.Forms) > 1 || slices.Contains(d.In, combination.Absent)) {
			switched = append(switched, d.Name)
		}
	}
	switch {
	case p.layout == CRDsDir && len(switched) > 0:
		p.warnf("a crds/ folder cannot hold what a feature or profile adds or changes, so these CRDs stay templates despite the layout dir: %s",
			textfmt.Brief(switched, listed))
	case p.layout == CRDsDir && len(templated) > 0:
		p.notef("these CRDs name the namespace or a value, so they stay templates: %s", textfmt.Brief(templated, listed))
	case p.companion && len(switched) > 0:
		p.notef("features or profiles add or change these CRDs, so switch them on in %s as well: %s", p.name, textfmt.Brief(switched, listed))
	}
	if instance, own := p.prematureObject(); own {
		p.warnf("%s needs its CRD first, so a first install fails with the layout %s; use --crds chart", instance, p.layout)
	} else if instance != nil {
		p.warnf("%s needs its CRD first, so a first install fails; give the chart that has the CRD the layout chart or dir", instance)
	}
}

func (p *part) reportLimits() {
	for _, warning := range p.warnings {
		p.warnf("helm lint warns of %s: %s", warning.Path, warning.Message)
	}
	if p.overflow > 0 {
		remedy := "leave large objects out with --exclude, or split the chart"
		if p.layout != "" && p.layout != CRDsDir && p.opts.CRDs == p.layout {
			remedy = "try --crds dir, " + remedy
		}
		p.warnf("a release of %s takes about %s, but Helm stores 1 MiB at most, values included, so helm install will fail; %s", p.name, mebibytes(p.overflow), remedy)
	}
	files, _ := p.folder.Files() // prove has reported any error.
	for _, file := range files {
		if len(file.Data) > chartmeta.MaxFileSize {
			p.warnf("%s of %s takes %s, and most versions of Helm load no file over 5 MiB; split the chart", file.Path, p.name, mebibytes(len(file.Data)))
		}
	}
}
