package generate

import (
	"slices"

	"github.com/chartpack/chartpack/internal/generate/chartdir"
	"github.com/chartpack/chartpack/internal/generate/profile"
	"github.com/chartpack/chartpack/internal/generate/rules"
	"github.com/chartpack/chartpack/internal/manifest/object"
)

func (o Options) isPlain() bool { return o.Values.NoBuiltIn }

func (o Options) loadStarter() (*chartdir.Starter, error) {
	if o.isPlain() {
		return chartdir.LoadPlainStarter(o.Starter, o.Name, o.ProjectDir)
	}
	return chartdir.LoadStarter(o.Starter, o.Name)
}

// isPlain reports whether the chart has no built-in values. A CRD chart has no starter whose users they could surprise.
func (p *plan) isPlain() bool { return p.opts.isPlain() && !p.isCRDChart }

// plainRules returns nil for a chart with built-in values.
func (p *plan) plainRules() *rules.Plain {
	if !p.isPlain() {
		return nil
	}
	return &rules.Plain{
		StoodIn:      slices.DeleteFunc(p.allObjects(), func(o *object.Object) bool { return !p.isStoodIn(o) }),
		HasAliases:   len(p.opts.Aliases) > 0,
		SwitchesCRDs: slices.ContainsFunc(p.placements, func(placed *profile.Placement) bool { return placed.NoCRDs }),
		HasFile:      p.starter.Has,
		Reads:        func(key string) bool { return p.starter.Mentions(key) || p.starterText(key) != "" },
	}
}

// chartAppVersion is what Chart.yaml has. A hand-written chart that has none may render otherwise with one.
func (in *inputs) chartAppVersion() string {
	if own := in.starter.Metadata; in.opts.isPlain() && own.Version != "" && own.AppVersion == "" && in.starter.Mentions("AppVersion") {
		return ""
	}
	return in.appVersion()
}
