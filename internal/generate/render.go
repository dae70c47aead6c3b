package generate

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/chartpack/chartpack/internal/generate/rules"
	"github.com/chartpack/chartpack/internal/generate/verify"
	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// rendered is a chart that Helm's engine has loaded and rendered with its defaults.
type rendered struct {
	*assembled
	chart *helm.Chart
	// byDefault is that output, and overflow the size of its release if that is too large.
	byDefault *helm.Rendered
	overflow  int
	// others are the objects in that output that come from the starter and the subcharts.
	others []helm.Manifest
	// checkDefaults waits for the check of the defaults against the schema.
	checkDefaults func() error
	parser        verify.Parser
}

// render loads the chart and renders it once.
func render(a *assembled) (*rendered, error) {
	chart, err := a.loadChart()
	if err != nil {
		return nil, err
	}
	if a.isAllGenerated() {
		chart = chart.Trusted()
	} else if err := chart.CheckSchemas(); err != nil {
		// Helm looks only at the subcharts that are on.
		return nil, err
	}
	r := &rendered{assembled: a, chart: chart}
	// Compiling the schema takes as long as rendering, so it starts now.
	r.checkDefaults = sync.OnceValue(r.validateDefaults)
	go r.checkDefaults() //nolint:errcheck // prove asks again.
	r.byDefault, err = r.renderWith(tree.NewMap(), r.ownRelease(r.home.Name))
	if _, isLimit := errors.AsType[*helm.LimitError](err); isLimit {
		return nil, err
	} else if err != nil {
		err = fmt.Errorf("the chart does not render with its defaults: %w%s", err, r.renderRemedy())
		return nil, &helm.DefaultsError{Chart: chart, Err: a.inTemplates(err)}
	}
	if r.others, err = r.parseOthers(r.byDefault); err != nil {
		return nil, err
	}
	r.overflow, err = r.byDefault.Overflow()
	return r, err
}

// isAllGenerated reports whether the chart has no template, default or schema that someone wrote by hand.
func (a *assembled) isAllGenerated() bool {
	return a.isCRDChart || a.starter.Dir == "" && len(a.subcharts) == 0 && len(a.opts.Aliases) == 0
}

func (r *rendered) renderRemedy() string {
	if len(r.subcharts) == 0 && !r.starter.HasOwnLogic() {
		return ""
	}
	return "; if users must set that value, give it made-up content under values.required in chartpack.yaml, " +
		"or else give it a default in the starter's values.yaml"
}

func (r *rendered) validateDefaults() error {
	if err := r.chart.CheckValues(r.withPlaceholderValues(tree.NewMap())); err != nil {
		return &helm.DefaultsError{Chart: r.chart, Err: fmt.Errorf("the chart refuses its own defaults; correct the starter's values "+
			"or its schema, or give what users must set made-up content under values.required: %w", err)}
	}
	return nil
}

// renderWith runs Helm's engine, with placeholder values for the required values.
func (r *rendered) renderWith(set *tree.Node, as release) (*helm.Rendered, error) {
	return r.chart.Render(r.renderOptions(set, as))
}

func (r *rendered) renderOptions(set *tree.Node, as release) helm.RenderOptions {
	name, own := r.helmName(as)
	return helm.RenderOptions{
		Release: name, Namespace: as.namespace, Values: r.withPlaceholderValues(tree.Overlay(own, set)), SkipSchema: true,
		APIVersions: r.opts.Values.APIVersions, KubeVersion: r.opts.Values.KubeVersion,
	}
}

func (r *rendered) withPlaceholderValues(set *tree.Node) map[string]any {
	return helm.AsValues(tree.Overlay(r.placeholderValues, set))
}

func (r *rendered) isOwn(document helm.Document) bool {
	return r.objectFiles[strings.TrimPrefix(filepath.ToSlash(document.Source), r.name+"/")]
}

// parseOthers returns the objects of the starter and the subcharts. A CRD in several crds/ folders counts once, as it does for Helm.
func (r *rendered) parseOthers(output *helm.Rendered) ([]helm.Manifest, error) {
	others, err := r.parseForeign(slices.DeleteFunc(slices.Concat(output.Documents, output.CRDFiles), r.isOwn))
	seen := map[object.ID]bool{}
	return slices.DeleteFunc(others, func(m helm.Manifest) bool {
		repeated := isCRDFile(m.Source) && seen[m.ID]
		seen[m.ID] = seen[m.ID] || isCRDFile(m.Source)
		return repeated
	}), err
}

// starterOthers is others without the objects that the config's templates render.
func (r *rendered) starterOthers() []helm.Manifest {
	templated := r.templatedAt()
	return slices.DeleteFunc(slices.Clone(r.others), func(m helm.Manifest) bool { return templated[fileOf(m.Document)] != nil })
}

// templatedAt returns the objects that have an entry under templates, by their files.
func (b *bound) templatedAt() map[string]*rules.Draft {
	files := map[string]*rules.Draft{}
	for _, d := range b.Drafts {
		if template := b.templateOf(d.Object); template != nil {
			files["templates/"+cmp.Or(template.File, d.FileName)] = d
		}
	}
	return files
}

func isCRDFile(source string) bool { return !strings.Contains(source, "/templates/") }
