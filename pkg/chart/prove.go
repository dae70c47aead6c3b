package chart

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/chartpack/chartpack/internal/base/work"
	"github.com/chartpack/chartpack/internal/generate/combination"
	"github.com/chartpack/chartpack/internal/generate/verify"
	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/helm/archive"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// prove checks the chart against every world and profile, lints it and packs it.
func (p *part) prove(ctx context.Context) (*Chart, error) {
	files, err := p.folder.Files()
	if err != nil {
		return nil, err
	}
	built := &Chart{Name: p.name, Version: p.opts.Version, AppVersion: p.appVersion()}
	for _, file := range files {
		built.Files = append(built.Files, File(file))
	}
	var tasks []func() error
	for _, w := range slices.Concat(p.sampled, p.heldOut) {
		tasks = append(tasks, func() error { return p.proveWorld(w) })
	}
	for i := range p.profiles {
		tasks = append(tasks, func() error { return p.proveProfile(i) })
	}
	pack := func() (err error) {
		built.Package, err = helm.Pack(p.name, files, cmp.Or(p.opts.Time, time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)))
		built.Digest = archive.Digest(built.Package)
		return err
	}
	tasks = append(tasks, pack, func() error { return p.lint(files) }, p.checkSchema)
	return built, work.InParallel(ctx, len(tasks), func(i int) error { return tasks[i]() })
}

func (p *part) proveWorld(w combination.Build) error {
	rendered, isDefault := p.byDefault, w.On == p.features.Defaults()
	var err error
	if set := p.switchValues(w.On); len(set.Fields) > 0 {
		rendered, err = p.render(set, p.home.Name)
	}
	if err == nil {
		err = p.compare(w.Objects, rendered, p.home.Name)
	}
	switch {
	case err == nil:
		return nil
	case w.On.Len() > 1 && !isDefault:
		return fmt.Errorf("the features %s cannot be combined faithfully; %s. With them on, %w",
			p.features.Describe(w.On), p.features.ConflictRemedy(w.On), err)
	case w.On != 0:
		return fmt.Errorf("the chart fails verification with %s on: %w", p.features.Describe(w.On), err)
	}
	return fmt.Errorf("the chart fails verification: %w", err)
}

// proveProfile renders with the file as it was written, read as Helm reads it.
func (p *part) proveProfile(i int) error {
	overlay := p.profiles[i]
	set, err := helm.ReadValues(p.profileFiles[i])
	if err == nil {
		err = p.chart.CheckValues(p.withStandIns(set))
	}
	var rendered *helm.Rendered
	if err == nil {
		rendered, err = p.render(set, overlay.Namespace)
	}
	if err == nil {
		err = p.compare(overlay.Wanted(), rendered, overlay.Namespace)
	}
	if err != nil {
		return fmt.Errorf("the chart fails verification with the profile %s: %w", overlay.Name, err)
	}
	return nil
}

// finished returns what the chart should render for an object of the source.
func (p *part) finished(o *object.Object) *object.Object {
	return verify.Stamp(p.variables.Fill(o), p.name, p.opts.Version)
}

func (p *part) compare(source []*object.Object, rendered *helm.Rendered, namespace string) error {
	own, err := p.parseOwn(rendered)
	if err != nil {
		return err
	}
	var want []*object.Object
	for _, o := range source {
		if p.holds(o) {
			want = append(want, p.finished(o))
		}
	}
	if err := verify.Equal(want, own, namespace); err != nil {
		return err
	}
	others := p.others
	if rendered != p.byDefault {
		others, err = p.parseOthers(rendered)
	}
	if err != nil || len(others) == 0 {
		return err
	}
	return verify.Distinct(slices.Concat(own, others), namespace)
}

func (p *part) isOwn(document helm.Document) bool {
	return p.objectFiles[strings.TrimPrefix(filepath.ToSlash(document.Source), p.name+"/")]
}

// parseOwn returns the objects that come from the source.
func (p *part) parseOwn(rendered *helm.Rendered) ([]helm.Manifest, error) {
	return p.parser.Parse(slices.DeleteFunc(slices.Concat(rendered.Documents, rendered.CRDFiles), func(d helm.Document) bool { return !p.isOwn(d) }))
}

// parseOthers returns the objects of the starter and the members. A CRD in several crds/ folders counts once, as it does for Helm.
func (p *part) parseOthers(rendered *helm.Rendered) ([]helm.Manifest, error) {
	others, err := helm.ParseForeign(slices.DeleteFunc(slices.Concat(rendered.Documents, rendered.CRDFiles), p.isOwn))
	seen := map[object.ID]bool{}
	return slices.DeleteFunc(others, func(m helm.Manifest) bool {
		repeated := isCRDFile(m.Source) && seen[m.ID]
		seen[m.ID] = seen[m.ID] || isCRDFile(m.Source)
		return repeated
	}), err
}

func isCRDFile(source string) bool { return !strings.Contains(source, "/templates/") }

func (p *part) validateDefaults() error {
	if err := p.chart.CheckValues(p.withStandIns(tree.NewMap())); err != nil {
		return fmt.Errorf("the chart refuses its own defaults; correct the starter's values or its schema: %w", err)
	}
	return nil
}

// lint runs Helm's linter on all that verification does not cover: Chart.yaml, and a starter's templates.
func (p *part) lint(files []helm.File) error {
	if p.companion || !p.starter.HasOwnLogic() {
		files = slices.DeleteFunc(slices.Clone(files), func(f helm.File) bool { return f.Path != "Chart.yaml" })
	}
	warnings, err := helm.Lint(p.name, files, p.withStandIns(tree.NewMap()), cmp.Or(p.home.Name, "default"))
	if err != nil {
		return fmt.Errorf("%w; correct it in the chart's metadata or starter", err)
	}
	// The source's own objects are not the starter's to mend.
	p.warnings = slices.DeleteFunc(warnings, func(warning helm.LintWarning) bool { return p.objectFiles[warning.Path] })
	return nil
}
