// Package takeover learns the settings and the starter with which a project's chart can replace its hand-written one.
//
// Package parity says what each value of the old chart does. This package proposes the naming and the aliases
// that do the same, builds the chart as a user would, and has parity judge it. A value that fails gets
// a plainer alias, and in the end is refused by name.
package takeover

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/chartpack/chartpack/internal/base/localfs"
	"github.com/chartpack/chartpack/internal/command/config"
	"github.com/chartpack/chartpack/internal/command/parity"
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
	// Settings has the chart's naming and aliases, as lines of chartpack.yaml.
	Settings string
	Starter  []helm.File
	// Result is the chart that they give.
	Result *chart.Result
	Report *Report
}

// Every experiment runs as this release, so that its name and namespace can be told from other text.
const releaseMark, namespaceMark = "zqrelease", "zqspace"

// learner has what is known so far.
type learner struct {
	Options
	old *parity.Experiments
	// base is the old chart's output with no value changed.
	base parity.Snapshot
	// settings are the chart's, but for the starter, naming and aliases.
	settings config.Chart
	// keepsCRDLayout says that their CRD layout was taken from the old chart.
	keepsCRDLayout bool

	*partners
	naming *naming
	// named judges the chart that has the naming, but no starter and no aliases.
	named   *parity.Judge
	starter *starter
	aliases map[*parity.Key]*alias
	// keepsDefaults is set once the old schema has refused the source's content.
	keepsDefaults bool
}

// Learn writes nothing but temporary files.
func Learn(ctx context.Context, opts Options) (*Plan, error) {
	if err := opts.Old.CheckInstallable(); err != nil {
		return nil, err
	}
	l := &learner{Options: opts, settings: opts.Built.Planned.Settings}
	l.Values = onlyRequired(opts.Old, cmp.Or(opts.Values, tree.NewMap()))
	var err error
	release := parity.Release{Name: releaseMark, Namespace: namespaceMark, Values: l.Values}
	if l.old, err = parity.Explore(ctx, opts.Old, release, opts.Progress); err != nil {
		return nil, err
	}
	if l.base, err = l.old.Render(); err != nil {
		return nil, err
	}
	for _, stage := range []struct {
		step string
		run  func(context.Context) error
	}{
		{"pairing the old chart's objects with the source's", l.findPartners},
		{"learning how the old chart names its objects", l.learnNaming},
		{"finding the templates that only the old chart has", l.makeStarter},
	} {
		opts.Progress(stage.step)
		if err := stage.run(ctx); err != nil {
			return nil, err
		}
	}
	return l.settle(ctx)
}

// build builds the chart with these lines of settings and this starter.
func (l *learner) build(ctx context.Context, lines string, starter []helm.File) (*chart.Result, *helm.Chart, error) {
	parsed, err := config.Parse(config.FileName, []byte(configHead+lines))
	if err != nil {
		return nil, nil, err
	}
	settings := l.settings
	settings.Naming, settings.Aliases, settings.Starter = parsed.Charts[0].Naming, parsed.Charts[0].Aliases, ""
	if len(starter) > 0 {
		scratch, err := localfs.TempDir("chartpack-starter-")
		if err != nil {
			return nil, nil, err
		}
		defer func() { _ = os.RemoveAll(scratch) }()
		settings.Starter = filepath.Join(scratch, "starter")
		if err := localfs.Add([]localfs.Addition{Folder(settings.Starter, starter)}); err != nil {
			return nil, nil, err
		}
	}
	result, err := l.Built.Rebuild(ctx, settings)
	if err != nil && ctx.Err() == nil && settings.Starter != "" {
		// The starter is about to go, and its files are the old chart's.
		err = errors.New(strings.ReplaceAll(err.Error(), settings.Starter+string(filepath.Separator), "the old chart's "))
	}
	if err != nil {
		return nil, nil, err
	}
	if l.keepsCRDLayout {
		result.CRDsReason = "a release of the old chart keeps its CRDs only in this layout"
	}
	built, err := helm.FromPackage(result.Chart.Package)
	return result, built, err
}

const configHead = "apiVersion: " + config.APIVersion + "\ncharts:\n  - name: chart\n"

// Folder gives a starter's files the form in which localfs writes them.
func Folder(dir string, files []helm.File) localfs.Addition {
	folder := localfs.Addition{Path: dir, Files: map[string][]byte{}}
	for _, file := range files {
		folder.Files[path.Clean(file.Path)] = file.Data
	}
	return folder
}
