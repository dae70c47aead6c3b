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
	// To ship a credential is the maintainer's choice.
	more.Secrets = slices.DeleteFunc(more.Secrets, func(e config.Entry[string]) bool { return e.Value == string(chart.SecretKeep) })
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

// planAcceptances records what the flags accept. Any other error is left to the maintainer, with its entry in a comment.
func (r *Result) planAcceptances(d *configData) {
	for _, accepted := range d.Settings.Accept {
		// In a config, this would let every later error through unseen.
		if accepted.Code != findings.AnyCode {
			d.ToAccept = append(d.ToAccept, findings.AcceptEntry(accepted.Code, accepted.Target))
		}
	}
	for _, f := range d.Accepted {
		if f.Level == string(findings.Error) &&
			!slices.ContainsFunc(d.Settings.Accept, func(a config.Acceptance) bool { return a.Code == f.Code && a.Target == "" }) {
			d.ToAccept = append(d.ToAccept, findings.AcceptEntry(f.Code, f.Target))
		}
	}
	for _, f := range d.Findings {
		if f.Level == string(findings.Error) {
			d.Unsettled = append(d.Unsettled, findings.AcceptEntry(f.Code, f.Target))
			r.warnf("build will stop until you settle this, or accept it in %s: %s [%s]", config.FileName, f.Text, f.Code)
		}
	}
	d.ToAccept = slices.Compact(slices.Sorted(slices.Values(d.ToAccept)))
	d.Unsettled = slices.Compact(slices.Sorted(slices.Values(d.Unsettled)))
	r.Warnings = slices.Compact(r.Warnings)
}
