// Package helm3 holds Helm 3's engine against the one that chartpack embeds. Only tests link it.
package helm3

import (
	"cmp"
	"maps"
	"slices"
	"sort"
	"strings"
	"testing"

	"helm.sh/helm/v3/pkg/chart/loader"
	"helm.sh/helm/v3/pkg/chartutil"
	"helm.sh/helm/v3/pkg/engine"
	"helm.sh/helm/v3/pkg/releaseutil"

	"github.com/chartpack/chartpack/internal/helm"
)

// RenderBoth returns what chart.Render does, and fails the test if Helm 3 gives anything else.
func RenderBoth(t testing.TB, chart *helm.Chart, opts helm.RenderOptions) (*helm.Rendered, error) {
	t.Helper()
	rendered, err := chart.Render(opts)
	// Both engines check a schema with one library, and that takes as long as a render.
	opts.SkipSchema = opts.SkipSchema || err == nil
	old, oldErr := Render(chart, opts)
	if (err == nil) != (oldErr == nil) {
		t.Errorf("with %v, only one engine refuses the chart:\nHelm 4: %v\nHelm 3: %v", opts.Values, err, oldErr)
	}
	if err != nil || oldErr != nil {
		return rendered, err
	}
	want, got := byFile(rendered), byFile(old)
	if maps.Equal(want, got) {
		return rendered, nil
	}
	// A file that has random text, such as a new key, differs under one engine too.
	again, err := chart.Render(opts)
	if err != nil {
		t.Fatal(err)
	}
	repeated, files := byFile(again), maps.Clone(want)
	maps.Copy(files, got)
	for file := range files {
		if want[file] != got[file] && want[file] == repeated[file] {
			t.Errorf("with %v, the engines differ in %s.\nHelm 4:\n%s\nHelm 3:\n%s", opts.Values, file, want[file], got[file])
		}
	}
	return rendered, nil
}

func byFile(rendered *helm.Rendered) map[string]string {
	files := map[string]string{"NOTES.txt": rendered.Notes}
	for _, document := range rendered.Documents {
		files[document.Source] += "---\n" + document.Text + "\n"
	}
	return files
}

// Render returns the documents and the notes that Helm 3 renders from a chart's files.
func Render(chart *helm.Chart, opts helm.RenderOptions) (*helm.Rendered, error) {
	var files []*loader.BufferedFile
	for _, file := range chart.Files() {
		files = append(files, &loader.BufferedFile{Name: file.Path, Data: file.Data})
	}
	loaded, err := loader.LoadFiles(files)
	if err != nil {
		return nil, err
	}
	if err := chartutil.ProcessDependenciesWithMerge(loaded, opts.Values); err != nil {
		return nil, err
	}
	kubeVersion, err := chartutil.ParseKubeVersion(cmp.Or(opts.KubeVersion, helm.DefaultKubeVersion))
	if err != nil {
		return nil, err
	}
	capabilities := chartutil.DefaultCapabilities.Copy()
	capabilities.KubeVersion = *kubeVersion
	capabilities.APIVersions = slices.Concat(capabilities.APIVersions, opts.APIVersions)
	values, err := chartutil.ToRenderValuesWithSchemaValidation(loaded, opts.Values, chartutil.ReleaseOptions{
		Name: cmp.Or(opts.Release, "release-name"), Namespace: cmp.Or(opts.Namespace, "default"),
		Revision: 1, IsInstall: !opts.IsUpgrade, IsUpgrade: opts.IsUpgrade,
	}, capabilities, opts.SkipSchema)
	if err != nil {
		return nil, err
	}
	output, err := engine.Render(loaded, values)
	if err != nil {
		return nil, err
	}
	rendered := &helm.Rendered{Notes: output[loaded.Name()+"/templates/NOTES.txt"]}
	for _, source := range slices.Sorted(maps.Keys(output)) {
		if strings.HasSuffix(source, "NOTES.txt") {
			continue
		}
		documents := releaseutil.SplitManifests(output[source])
		keys := releaseutil.BySplitManifestsOrder(slices.Collect(maps.Keys(documents)))
		sort.Sort(keys)
		for _, key := range keys {
			rendered.Documents = append(rendered.Documents, helm.Document{Source: source, Text: documents[key]})
		}
	}
	return rendered, nil
}
