package helm

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/common"
	"helm.sh/helm/v4/pkg/chart/common/util"
	chart "helm.sh/helm/v4/pkg/chart/v2"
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

	// KeepNulls gives templates and schemas the null defaults, as Helm 3 does and Helm 4 does not.
	KeepNulls bool

	lookup lookupFunc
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
	result, err := c.perform(rendering, opts)
	if err != nil {
		return nil, err
	}
	resolved, err := withoutDisabled(c.chart, opts.Values)
	if err != nil {
		return nil, err
	}
	rendered := &Rendered{
		chart: resolved, Documents: templateDocuments(result.Files),
		Notes: result.Files[path.Join(resolved.Name(), "templates", "NOTES.txt")],
	}
	for _, crd := range resolved.CRDObjects() {
		rendered.CRDFiles = appendDocuments(rendered.CRDFiles, crd.Filename, string(crd.File.Data))
	}
	return rendered, nil
}

func templateDocuments(output map[string]string) (documents []Document) {
	for _, source := range slices.Sorted(maps.Keys(output)) {
		if !strings.HasSuffix(source, "NOTES.txt") {
			documents = appendDocuments(documents, source, output[source])
		}
	}
	return documents
}

func (c *Chart) perform(t task, opts RenderOptions) (*outcome, error) {
	j := &job{
		Task: t, Chart: treeOf(c.chart, !opts.SkipSchema), Size: sizeOf(c.chart), Options: opts,
		HasCluster: opts.lookup != nil, lookup: opts.lookup, trusted: c.trusted, Seed: c.seed,
	}
	result, err := perform(j)
	// Helm names neither the file nor a remedy.
	if err != nil && strings.Contains(err.Error(), "external schema $ref") {
		err = cmp.Or(c.CheckSchemas(), err)
	}
	return result, err
}

// CheckValues validates the defaults, under the user's values, against the chart's schemas.
func (c *Chart) CheckValues(values map[string]any) error {
	_, err := c.perform(checkingValues, RenderOptions{Values: values})
	return err
}

// resolve returns the chart less its disabled dependencies, and all that its templates are given.
func resolve(c *chart.Chart, opts RenderOptions) (*chart.Chart, common.Values, error) {
	resolved, err := withoutDisabled(c, opts.Values)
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
	if opts.KeepNulls {
		opts.Values = liftNulls(resolved, opts.Values, opts.Values)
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
