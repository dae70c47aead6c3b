package scaffold

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/base/localfs"
	"github.com/chartpack/chartpack/internal/command/config"
	"github.com/chartpack/chartpack/internal/command/project"
	"github.com/chartpack/chartpack/internal/command/takeover"
	"github.com/chartpack/chartpack/internal/helm"
)

// additionsFile gets the settings that would have gone into a config that exists.
const additionsFile = "chartpack.from-chart.yaml"

// planTakeover is planConfig for a project that has a hand-written chart.
func (r *Result) planTakeover(ctx context.Context, opts Options, starterDir string) (*config.Config, error) {
	existing, found := project.ConfigIn("."), takeSurvey()
	if !localfs.IsVacant(starterDir) && hasStarter(existing, starterDir) {
		return nil, starterInTheWay(starterDir)
	}
	if _, err := os.Lstat(additionsFile); err == nil && existing != "" {
		return nil, fmt.Errorf("%s is left from an earlier run; move its lines into %s, or delete it", additionsFile, existing)
	}
	built, err := buildForTakeover(ctx, opts, found, existing)
	if err != nil {
		return nil, err
	}
	plan, err := takeover.Learn(ctx, takeover.Options{
		Old: opts.FromChart, Values: opts.Values, Built: built, Fetch: opts.Project.Fetch, Progress: opts.Project.Progress,
	})
	if err != nil {
		return nil, err
	}
	r.FromChart = plan.Report
	switch folder := takeover.Folder(filepath.FromSlash(starterDir), plan.Starter); {
	case localfs.IsVacant(folder.Path):
		r.Files = append(r.Files, File{folder.Path, Created, folder})
	case localfs.Contains(folder.Path, folder.Files):
		// A killed run got this far.
		r.keep(folder.Path)
	default:
		return nil, starterInTheWay(starterDir)
	}
	r.Warnings = append(r.Warnings, plan.Report.ToCheck...)
	for _, blocker := range plan.Report.Blockers {
		r.warnf("a release of the old chart cannot upgrade: %s", blocker)
	}
	if existing != "" {
		r.planAdditions(existing, starterDir, plan)
		return config.Load(existing)
	}
	built.Result = plan.Result
	data := configData{Built: built, Settings: built.Planned.Settings, Layout: r.Layout, To: opts.To, Releaser: otherReleaser(ctx)}
	data.Settings.Starter, data.Takeover = starterDir, strings.TrimSuffix(plan.Settings, "\n")
	return r.planNewConfig(ctx, data, found)
}

// hasStarter reports whether there is a config, and a chart of it has that starter.
func hasStarter(file, dir string) bool {
	settings, err := config.Load(file)
	return err == nil && slices.ContainsFunc(settings.Charts, func(c config.Chart) bool {
		return c.Starter != "" && localfs.RealPath(c.Starter) == localfs.RealPath(dir)
	})
}

func starterInTheWay(dir string) error {
	return fmt.Errorf("the old chart's values and templates go into a starter, but %s is not empty; "+
		"move it aside, or name another folder with --starter", dir)
}

// buildForTakeover builds the project's chart under the old one's name, which is part of every name and of each user's commands.
func buildForTakeover(ctx context.Context, opts Options, found survey, existing string) (*project.Built, error) {
	name := opts.FromChart.Metadata().Name
	if opts.Project.Starter = ""; existing == "" {
		opts.Project.Name = cmp.Or(opts.Project.Name, name)
		return tryBuild(ctx, opts, found, "")
	}
	settings, err := config.Load(existing)
	if err != nil {
		return nil, err
	}
	trial := opts.Project
	if trial.Version, trial.OnlyLook = "0.0.0", true; len(settings.Charts) > 1 {
		trial.Chart, trial.Name = cmp.Or(trial.Name, name), ""
	}
	p, err := project.Open(ctx, trial)
	if err != nil {
		return nil, err
	}
	all, err := p.Build(ctx)
	if err != nil {
		return nil, err
	}
	built := all[len(all)-1]
	if built.Source == nil {
		return nil, fmt.Errorf("the chart %s is a bundle, which has no objects of its own; take over each of its subcharts instead", built.Chart.Name)
	}
	return built, nil
}

func (r *Result) planAdditions(existing, starterDir string, plan *takeover.Plan) {
	text := fmt.Sprintf("# Move these lines into the entry of the chart %s in %s, in place of any with the same keys. Then delete this file.\n", plan.Result.Chart.Name, existing)
	text += "    starter: " + yamlText(portablePath(starterDir)) + "\n"
	if plan.Result.CRDs != "" {
		text += "    crds: " + string(plan.Result.CRDs) + "\n"
	}
	r.keep(existing)
	r.create(additionsFile, []byte(text+"\n"+plan.Settings))
	r.warnf("%s exists, so the settings are in %s; move them into it", existing, additionsFile)
}

func takeoverSteps(old *helm.Chart) []string {
	return []string{
		"settle the drift: change the source where the old chart was right",
		"check each value again with: chartpack diff OLD --values-parity",
		"give the first release a version above the old chart's " + old.Metadata().Version + ", or Helm will not offer it as the latest",
	}
}
