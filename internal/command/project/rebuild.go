package project

import (
	"context"

	"github.com/chartpack/chartpack/internal/command/config"
	"github.com/chartpack/chartpack/internal/source"
	"github.com/chartpack/chartpack/pkg/chart"
	"github.com/chartpack/chartpack/pkg/slice"
)

// With builds the chart from the objects that were read for it, with other settings.
// It leaves out profiles and dependencies, and no finding stops it.
func (b *Built) With(ctx context.Context, settings config.Chart) (*Built, error) {
	planned, again := *b.Planned, *b
	planned.Settings, again.Planned = settings, &planned
	planned.Settings.ProfileSecrets = nil
	var err error
	again.Result, again.Refusal, err = buildChart(ctx, source.Wrap(&slice.Set{}, b.Source), chartOptions(&planned))
	return &again, err
}

// Rebuild is With for a caller that needs only the result.
func (b *Built) Rebuild(ctx context.Context, settings config.Chart) (*chart.Result, error) {
	again, err := b.With(ctx, settings)
	return again.Result, err
}
