package generate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/generate/alias"
	"github.com/chartpack/chartpack/internal/generate/chartdir"
	"github.com/chartpack/chartpack/internal/generate/rules"
	"github.com/chartpack/chartpack/internal/helm"
)

// Alias is another name for values, or a name for fields.
type Alias = alias.Alias

// keysToStepAsideFor lists the starter's keys that built-in values give way to. In a chart with aliases, both keep their function.
func (in *inputs) keysToStepAsideFor() chartdir.Keys {
	if len(in.opts.Aliases) > 0 {
		return in.starter.DependencyKeys()
	}
	return in.starter.Keys()
}

// addAliases declares the aliases, and has the chart apply them before anything else reads its values.
func (a *assembled) addAliases(dependencies []*helm.Dependency) error {
	if len(a.opts.Aliases) == 0 || a.isCRDChart {
		return nil
	}
	starter, err := a.folder.StarterValues()
	if err != nil {
		return err
	}
	chart := alias.Chart{
		Registry: a.Registry, Drafts: a.Drafts, CRDs: a.crds(), Scope: a.scope, PlaceholderValues: a.PlaceholderValues, Starter: starter,
	}
	chart.HasCRDFolder = slices.ContainsFunc(a.Drafts, func(d *rules.Draft) bool { return d.Static })
	var crds *helm.Dependency
	for _, dependency := range dependencies {
		if dependency.Name == "crds" && slices.ContainsFunc(a.Drafts, (*rules.Draft).IsCRD) {
			crds = dependency
			continue
		}
		chart.Subcharts = append(chart.Subcharts, cmp.Or(dependency.Alias, dependency.Name))
		for condition := range strings.SplitSeq(dependency.Condition, ",") {
			chart.Switches = append(chart.Switches, strings.Split(strings.TrimSpace(condition), "."))
		}
	}
	program, err := alias.Compile(a.opts.Aliases, chart)
	if err != nil {
		return err
	}
	// Helm chooses the subcharts before an alias acts, so this one stays on. The CRDs' templates ask for themselves.
	if crds != nil && program.SetsCRDSwitch && !chart.HasCRDFolder {
		crds.Condition = ""
	}
	a.Notes, a.placeholderValues = append(a.Notes, program.Notes...), program.WithPlaceholders(a.placeholderValues)
	a.Preparations = slices.Insert(a.Preparations, 0, a.folder.AddValueAliases(program))
	return nil
}
