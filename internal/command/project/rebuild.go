package project

import (
	"context"
	"slices"

	"github.com/chartpack/chartpack/internal/command/config"
	"github.com/chartpack/chartpack/internal/source"
	"github.com/chartpack/chartpack/pkg/chart"
	"github.com/chartpack/chartpack/pkg/slice"
)

// With builds the chart from the objects that were read for it, with other settings.
// It leaves out profiles and dependencies, and neither a finding nor drift stops it.
func (b *Built) With(ctx context.Context, settings config.Chart) (*Built, error) {
	planned, again := *b.Planned, *b
	planned.Settings, again.Planned = settings, &planned
	planned.Settings.ProfileSecrets, planned.fixedAppVersion = nil, fixedAppVersion(settings)
	var err error
	if b.Source != nil && !slices.Equal(settings.Exclude, b.Planned.Settings.Exclude) {
		if again.Source, err = b.Source.Excluding(settings.Exclude); err != nil {
			return &again, err
		}
	}
	opts := chartOptions(&planned)
	opts.OnDrift, opts.ProjectDir = chart.UpdateDrift, b.projectDir
	again.Result, again.Refusal, err = buildChart(ctx, source.Wrap(&slice.Set{}, again.Source), opts)
	return &again, err
}
