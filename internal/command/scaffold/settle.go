package scaffold

import (
	"context"
	"maps"
	"slices"

	"github.com/chartpack/chartpack/internal/command/config"
	"github.com/chartpack/chartpack/internal/command/project"
	"github.com/chartpack/chartpack/internal/generate/findings"
	"github.com/chartpack/chartpack/pkg/chart"
)

// settle gives the trial build the Secret modes, Job modes and variables that its errors ask for.
// It accepts nothing of its own accord.
func (r *Result) settle(ctx context.Context, built *project.Built) (*project.Built, error) {
	if built.Refusal == nil {
		return built, nil
	}
	offered, err := config.Parse(config.FileName, []byte(project.NewConfig(built.Refusal)))
	if err != nil {
		return nil, err
	}
	settings, more := built.Planned.Settings, offered.Charts[0]
	if more.HomeNamespace != "" || more.CRDs != "" {
		// A flag asked for what cannot work.
		return nil, built.Refusal
	}
	if len(more.Secrets)+len(more.Jobs)+len(more.Variables) == 0 {
		return built, nil
	}
	settings.Secrets, settings.Jobs = slices.Concat(settings.Secrets, more.Secrets), slices.Concat(settings.Jobs, more.Jobs)
	settings.Variables = maps.Clone(more.Variables)
	for _, entry := range slices.Concat(more.Secrets, more.Jobs) {
		r.warnf("%s has the mode %s in %s; change it if that is not what you want", entry.Key, entry.Value, config.FileName)
	}
	return built.With(ctx, settings)
}

// withoutAcceptAll takes the flag --accept '*' out. In a config it would let every later error through unseen.
func withoutAcceptAll(flags []string) (others []string, had bool) {
	others = slices.DeleteFunc(slices.Clone(flags), func(flag string) bool { return flag == findings.AnyCode })
	return others, len(others) < len(flags)
}

// errorsOf returns the findings that stop a build.
func errorsOf(result *chart.Result) []chart.Finding {
	return slices.DeleteFunc(slices.Clone(result.Findings), func(f chart.Finding) bool { return f.Level != string(findings.Error) })
}

// planAcceptances records what the flags accept. Any other error is left to the maintainer, with its entry in a comment.
func (r *Result) planAcceptances(d *configData) {
	for _, accepted := range d.Settings.Accept {
		d.Accepted = append(d.Accepted, findings.AcceptEntry(accepted.Code, accepted.Target))
	}
	for _, f := range errorsOf(d.Result) {
		if entry := findings.AcceptEntry(f.Code, f.Target); d.acceptAll {
			d.Accepted = append(d.Accepted, entry)
		} else {
			d.Unsettled = append(d.Unsettled, entry)
			r.warnf("build will stop until you settle this, or accept it in %s: %s [%s]", config.FileName, f.Text, f.Code)
		}
	}
	d.Accepted, d.Unsettled = slices.Compact(slices.Sorted(slices.Values(d.Accepted))), slices.Compact(slices.Sorted(slices.Values(d.Unsettled)))
	r.Warnings = slices.Compact(r.Warnings)
}
