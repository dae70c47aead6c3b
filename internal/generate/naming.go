package generate

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/chartpack/chartpack/internal/generate/combination"
	"github.com/chartpack/chartpack/internal/generate/naming"
	"github.com/chartpack/chartpack/internal/generate/rules"
	"github.com/chartpack/chartpack/internal/helm/chartmeta"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// Naming makes names follow the release.
type Naming = naming.Settings

// applyNaming plans how names follow the release, and puts the configured labels, selectors and fields in every build.
func (e *explored) applyNaming() error {
	if e.opts.Naming == nil {
		return nil
	}
	plan, err := e.planNaming()
	if err != nil {
		return fmt.Errorf("naming: %w", err)
	}
	edited := map[*object.Object]*object.Object{}
	for _, o := range combination.Distinct(e.sampled) {
		edited[o] = plan.Edit(o, e.home.Name)
	}
	e.naming, e.beforeNaming, e.sampled = plan, e.sampled, replaceObjects(e.sampled, edited)
	for i, p := range e.profiles {
		e.profiles[i] = p.Edited(plan.Edit)
	}
	return nil
}

func (e *explored) planNaming() (*naming.Plan, error) {
	if e.source == nil {
		return nil, errors.New("a bundle has no objects of its own to name; move the setting to its subcharts")
	}
	source := naming.Source{
		ChartName: e.opts.Name, NamePrefix: e.kustomization().NamePrefix, Scope: e.scope, Objects: e.allObjects(),
		Defaults: naming.Overrides{Name: e.starterText(chartmeta.NameOverride), Fullname: e.starterText(chartmeta.FullnameOverride)},
		Origins:  map[*object.Object]*object.Object{}, IsRerun: e.isRerun,
	}
	for _, p := range e.profiles {
		p.NoteOrigins(e.sampled, source.Origins)
	}
	entries := make([]*combination.Entry, len(source.Objects))
	for i, o := range source.Objects {
		entries[i] = &combination.Entry{Object: o}
	}
	source.Workloads, _ = declaredWorkloads(entries, e.opts.WorkloadKinds) // catalogObjects reports any error.
	return naming.New(*e.opts.Naming, source)
}

// starterText returns the starter's default of a top-level value, as the template function default sees it.
func (e *explored) starterText(key string) string {
	if n := e.starter.Values().Get(key); n != nil && !n.Is(tree.Null) && (n.Is(tree.String) || n.Text != "false" && n.Text != "0") {
		return n.Text
	}
	return ""
}

func (e *explored) isRerun(o *object.Object) bool {
	mode := ""
	for _, rule := range e.opts.Jobs {
		if target, err := object.ParseTarget(rule.Target); err == nil && target.In(e.scope).Matches(o) {
			mode = rule.Mode
		}
	}
	return mode == rules.RerunJob && o.GroupKind() == kinds.Job
}

// release is a release that the build renders the chart as.
type release struct {
	// name is the main chart's.
	name, namespace string
	// isOther clears any default of fullnameOverride, as a second release must.
	isOther bool
}

// ownRelease returns the release under which the chart renders the source's names.
func (p *plan) ownRelease(namespace string) release {
	if p.naming == nil {
		return release{namespace: namespace}
	}
	return release{name: p.naming.Release, namespace: namespace}
}

// otherRelease returns a release in which every name that can move has moved.
func (p *plan) otherRelease(namespace string) release {
	if p.naming == nil {
		return release{namespace: namespace}
	}
	return release{p.naming.Others[0].Name, namespace, true}
}

// helmName is the name that Helm gets for this chart, and values what it gets beside the user's.
func (b *bound) helmName(r release) (name string, values *tree.Node) {
	values = tree.NewMap()
	if b.naming == nil || b.isCRDChart && !b.FollowsRelease {
		return chartmeta.ReleaseName(b.name), values
	}
	if r.isOther && b.naming.Defaults().Fullname != "" {
		values = values.With(tree.NewString(""), chartmeta.FullnameOverride)
	}
	if b.isCRDChart {
		return chartmeta.CRDChartName(r.name), values
	}
	return r.name, values
}

// named returns o as a release has it.
func (p *plan) named(o *object.Object, r release) *object.Object {
	if p.naming == nil {
		return o
	}
	overrides := p.naming.Defaults()
	if r.isOther {
		overrides.Fullname = ""
	}
	return p.naming.Apply(o, r.namespace, p.naming.ReleaseCalled(r.name, cmp.Or(r.namespace, "default"), overrides))
}

// namingAnnotation returns what Chart.yaml says of how names follow the release, or "".
// A CRD chart has it too, as its release is named after the main one.
func (b *bound) namingAnnotation() string {
	if b.naming == nil {
		return ""
	}
	annotation := chartmeta.Naming{
		Release: b.naming.Release, Name: b.naming.Name, Fullname: b.naming.Fullname, InCRDChart: b.crdChartFollows(),
	}
	if b.isCRDChart {
		annotation.Name = cmp.Or(annotation.Name, b.opts.Name)
	}
	return annotation.Annotation()
}

// crdChartFollows reports whether there is a CRD chart, and its CRDs name objects whose names move.
func (p *plan) crdChartFollows() bool {
	return p.naming != nil && p.layout == crdsChart && slices.ContainsFunc(p.allObjects(), func(o *object.Object) bool {
		return o.IsCRD() && p.named(o, p.otherRelease(p.home.Name)) != o
	})
}
