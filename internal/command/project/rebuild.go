package project

import (
	"context"

	"github.com/chartpack/chartpack/internal/command/config"
	"github.com/chartpack/chartpack/internal/source"
	"github.com/chartpack/chartpack/pkg/chart"
	"github.com/chartpack/chartpack/pkg/slice"
)

// Rebuild builds the chart from the objects that were read for it, with other settings. It leaves out profiles and dependencies,
// and no finding stops it.
func (b *Built) Rebuild(ctx context.Context, settings config.Chart) (*chart.Result, error) {
	planned := *b.Planned
	planned.Settings = settings
	planned.Settings.ProfileSecrets = nil
	result, _, err := buildChart(ctx, source.Wrap(&slice.Set{}, b.Source), chartOptions(&planned))
	return result, err
}
