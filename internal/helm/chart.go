// Package helm loads, renders, lints and packs charts. It is the one place that
// imports Helm's engine, so that a move to another major version is local.
package helm

import (
	"bytes"
	"fmt"
	"time"
	"unicode/utf8"

	"helm.sh/helm/v4/pkg/chart/loader/archive"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"

	"github.com/chartpack/chartpack/internal/base/textfile"
)

// Metadata is the content of Chart.yaml.
type (
	Metadata   = chart.Metadata
	Dependency = chart.Dependency
	Maintainer = chart.Maintainer
)

// File is one file of a chart, by its path from the chart's folder.
type File struct {
	Path string
	Data []byte
}

// Chart is a loaded chart. It is safe to render from several goroutines.
type Chart struct {
	chart   *chart.Chart
	trusted bool
	// seed is set if random functions are to be repeatable.
	seed *int
}

// Trusted returns the chart as one whose templates and schema chartpack wrote alone. Those end, so they need no worker.
func (c *Chart) Trusted() *Chart { return &Chart{chart: c.chart, trusted: true, seed: c.seed} }

// FromFiles loads a chart that is in memory. Files that chartpack did not write must have passed CheckFiles.
func FromFiles(files []File) (*Chart, error) {
	buffered := make([]*archive.BufferedFile, len(files))
	for i, file := range files {
		// Helm 3 took values in UTF-16, so a published chart may have them.
		if file.Path == "values.yaml" && !utf8.Valid(file.Data) {
			file.Data = textfile.Decode(file.Data)
		}
		buffered[i] = &archive.BufferedFile{
			Name: file.Path, Data: bytes.TrimPrefix(file.Data, []byte("\uFEFF")),
			// Helm 4 stores each file's time in the release, so it counts for the size.
			ModTime: time.Unix(0, 0).UTC(),
		}
	}
	loaded, err := loader.LoadFiles(buffered)
	if err != nil {
		return nil, fmt.Errorf("loading the chart: %w", err)
	}
	if countSubcharts(loaded) > maxSubcharts {
		return nil, fmt.Errorf("the chart %s passes the limit of 1,000 subcharts; give its dependencies fewer aliases", loaded.Name())
	}
	return &Chart{chart: loaded}, nil
}

// Loaded returns the chart as Helm's library has it, which the caller must not change.
func (c *Chart) Loaded() *chart.Chart { return c.chart }

// Metadata returns the chart's Chart.yaml, which the caller must not change.
func (c *Chart) Metadata() *Metadata { return c.chart.Metadata }

// Values returns the content of values.yaml, which the caller must not change.
func (c *Chart) Values() map[string]any { return c.chart.Values }

// Schema returns values.schema.json, if there is one.
func (c *Chart) Schema() []byte { return c.chart.Schema }

// CheckInstallable refuses what `helm install` refuses before it renders.
func (c *Chart) CheckInstallable() error {
	if c.Metadata().Type == "library" {
		return fmt.Errorf("%s is a library chart, which renders nothing; name a chart that uses it", c.chart.Name())
	}
	subcharts := c.Subcharts()
	for _, dependency := range c.Metadata().Dependencies {
		if subcharts[dependency.Name] == nil && subcharts[dependency.Alias] == nil {
			return fmt.Errorf("the chart %s lacks its dependency %s; run `helm dependency build` in its folder",
				c.chart.Name(), dependency.Name)
		}
	}
	return nil
}
