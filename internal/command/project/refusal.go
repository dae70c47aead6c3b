package project

import (
	"context"
	"errors"
	"strings"

	"github.com/chartpack/chartpack/internal/command/config"
	"github.com/chartpack/chartpack/internal/generate/findings"
	"github.com/chartpack/chartpack/pkg/chart"
	"github.com/chartpack/chartpack/pkg/slice"
)

// buildChart gives the chart even where findings stop it, so that the charts that embed it can show theirs too.
func buildChart(ctx context.Context, set *slice.Set, opts chart.Options) (*chart.Result, *findings.Refusal, error) {
	result, err := chart.Build(ctx, set, opts)
	if stopped, ok := errors.AsType[*chart.FindingsError](err); ok {
		return stopped.Result, &findings.Refusal{Messages: stopped.Messages, Config: stopped.Config}, nil
	}
	return result, nil, err
}

// Refuse words a chart's refusal with lines that can be pasted into this project's config, or that make one.
func (p *Project) Refuse(c *Chart, refusal *findings.Refusal) error {
	switch {
	case p.Config.File == "":
		return errors.New(refusal.Text("save this as "+config.FileName+" in the working folder", NewConfig(refusal)))
	case len(p.Config.Charts) == 0:
		return errors.New(refusal.Text("add this to "+p.Config.File, firstChart(refusal)))
	case len(p.Config.Charts) == 1:
		return errors.New(refusal.Text("merge this into the chart in "+p.Config.File, refusal.Indented()))
	}
	return errors.New("chart " + c.Name + ": " + refusal.Text("merge this into that chart in "+p.Config.File, refusal.Indented()))
}

// NewConfig is a whole config that has nothing but what settles a refusal.
func NewConfig(refusal *findings.Refusal) string {
	return "apiVersion: " + config.APIVersion + "\n" + firstChart(refusal)
}

func firstChart(refusal *findings.Refusal) string {
	return "charts:\n  - " + strings.TrimSpace(refusal.Indented())
}
