package helm

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/common"
	"helm.sh/helm/v4/pkg/chart/common/util"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/engine"
	"k8s.io/client-go/rest"
)

// DefaultKubeVersion is the cluster's where no other is given.
// Helm's own default changes with the libraries that it is linked to, and is 1.20 in a test.
const DefaultKubeVersion = "v1.34.0"

var kubeVersion = common.KubeVersion{Version: DefaultKubeVersion, Major: "1", Minor: "34"}

// RenderOptions is what `helm template` takes.
type RenderOptions struct {
	Release   string
	Namespace string
	// Values are the user's, which Render leaves unchanged.
	Values     map[string]any
	SkipSchema bool
	IsUpgrade  bool
	// Capabilities describes a real cluster. Nil means a recent one.
	Capabilities *common.Capabilities
	// KubeVersion and APIVersions adjust that recent cluster, as --kube-version and --api-versions do.
	KubeVersion string
	APIVersions []string

	lookup *rest.Config
}

// Rendered is a chart's output.
type Rendered struct {
	// Documents come from templates, in the order of their paths; hooks are among them.
	Documents []Document
	// CRDFiles are the documents of the crds/ folders.
	CRDFiles []Document
	Notes    string

	// chart is the chart less its disabled dependencies, as a release stores it.
	chart *chart.Chart
}

// Document is one YAML document, cut and trimmed as Helm does.
type Document struct {
	// Source is the path of its file, starting with the chart's name.
	Source string
	Text   string
}

// Render runs Helm's engine, offline unless RenderOn calls it.
func (c *Chart) Render(opts RenderOptions) (*Rendered, error) {
	return interruptibly(func() (*Rendered, error) { return c.render(opts) })
}

func (c *Chart) render(opts RenderOptions) (*Rendered, error) {
	resolved, values, err := c.resolve(opts)
	if err != nil {
		return nil, err
	}
	var renderer engine.Engine
	if opts.lookup != nil {
		renderer = engine.New(opts.lookup)
	}
	output, err := renderer.RenderWithContext(context.Background(), resolved, values)
	if err != nil {
		return nil, err
	}
	rendered := &Rendered{chart: resolved}
	for _, source := range slices.Sorted(maps.Keys(output)) {
		switch {
		case source == path.Join(resolved.Name(), "templates", "NOTES.txt"):
			rendered.Notes = output[source]
		case !strings.HasSuffix(source, "NOTES.txt"):
			rendered.Documents = appendDocuments(rendered.Documents, source, output[source])
		}
	}
	for _, crd := range resolved.CRDObjects() {
		rendered.CRDFiles = appendDocuments(rendered.CRDFiles, crd.Filename, string(crd.File.Data))
	}
	return rendered, nil
}

// CheckValues validates the defaults, under the user's values, against the chart's schemas.
func (c *Chart) CheckValues(values map[string]any) error {
	_, _, err := c.resolve(RenderOptions{Values: values})
	return err
}

func (c *Chart) resolve(opts RenderOptions) (*chart.Chart, common.Values, error) {
	resolved, err := c.withoutDisabled(opts.Values)
	if err != nil {
		return nil, nil, err
	}
	capabilities := opts.Capabilities
	if capabilities == nil {
		capabilities = common.DefaultCapabilities.Copy()
		capabilities.KubeVersion = kubeVersion
		capabilities.APIVersions = slices.Concat(capabilities.APIVersions, opts.APIVersions)
		if opts.KubeVersion != "" {
			chosen, err := common.ParseKubeVersion(opts.KubeVersion)
			if err != nil {
				return nil, nil, err
			}
			capabilities.KubeVersion = *chosen
		}
	}
	release := common.ReleaseOptions{
		Name: cmp.Or(opts.Release, "release-name"), Namespace: cmp.Or(opts.Namespace, "default"),
		Revision: 1, IsInstall: !opts.IsUpgrade, IsUpgrade: opts.IsUpgrade,
	}
	values, err := util.ToRenderValuesWithSchemaValidation(resolved, opts.Values, release, capabilities, opts.SkipSchema)
	return resolved, values, err
}

// appendDocuments cuts where Helm does, at each line that starts with ---, but many times faster than its regexp.
// It trims as Helm 3 does, which loses more of a block scalar at the end than Helm 4.
func appendDocuments(documents []Document, source, text string) []Document {
	for part := range strings.SplitSeq(strings.TrimPrefix(strings.TrimSpace(text), "---"), "\n---") {
		if part = strings.TrimSpace(part); part != "" {
			documents = append(documents, Document{source, part})
		}
	}
	return documents
}
