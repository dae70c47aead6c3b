// Package takeover works out the settings and the starter with which a project's chart replaces its hand-written one.
package takeover

import (
	"context"
	"path"

	"github.com/chartpack/chartpack/internal/base/localfs"
	"github.com/chartpack/chartpack/internal/command/project"
	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/manifest/tree"
	"github.com/chartpack/chartpack/internal/remote/fetch"
	"github.com/chartpack/chartpack/pkg/chart"
)

// Options names the two charts.
type Options struct {
	Old *helm.Chart
	// Values are those that the old chart requires.
	Values *tree.Node
	// Built is the project's chart as it is without this.
	Built    *project.Built
	Fetch    fetch.Options
	Progress func(step string)
}

// Plan is what to write, and what the maintainer must know.
type Plan struct {
	// Settings has lines of the chart's entry in chartpack.yaml.
	Settings string
	Starter  []helm.File
	// Result is the chart that they give.
	Result *chart.Result
	Report *Report
}

// Report is what the maintainer has to settle before the old chart goes.
type Report struct {
	ToCheck  []string `json:"toCheck"`
	Blockers []string `json:"blockers"`
}

// Text formats the report.
func (r *Report) Text(bool) string { return "The starter is the old chart." }

// Learn makes the old chart the starter.
func Learn(_ context.Context, opts Options) (*Plan, error) {
	return &Plan{Starter: opts.Old.Files(), Result: opts.Built.Result, Report: &Report{}}, opts.Old.CheckInstallable()
}

// Folder gives a starter's files the form in which localfs writes them.
func Folder(dir string, files []helm.File) localfs.Addition {
	folder := localfs.Addition{Path: dir, Files: map[string][]byte{}}
	for _, file := range files {
		folder.Files[path.Clean(file.Path)] = file.Data
	}
	return folder
}
