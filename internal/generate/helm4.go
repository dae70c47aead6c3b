package generate

import (
	"maps"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/base/textfmt"
	"github.com/chartpack/chartpack/internal/generate/findings"
	"github.com/chartpack/chartpack/internal/helm"
)

// foreseeHelm4 tells the chart's users that it needs Helm 4, or which part of it does.
func (a *assembled) foreseeHelm4() (found []findings.Finding) {
	parts := map[string][]helm.Helm4Call{}
	for _, call := range a.folder.Helm4Calls() {
		parts[partWith(call)] = append(parts[partWith(call)], call)
	}
	for _, part := range slices.Sorted(maps.Keys(parts)) {
		var version string
		var functions []string
		for _, call := range parts[part] {
			version, functions = max(version, call.Version), append(functions, call.Function)
		}
		slices.Sort(functions)
		found = append(found, findings.NeedsHelm4.About(nil, textfmt.List(slices.Compact(functions), "and"),
			part+" needs Helm "+version+" or later, as it calls %s, which Helm 3 lacks"))
	}
	return found
}

// partWith names what a user must do without, to do without a call.
func partWith(call helm.Helm4Call) string {
	// The path is CHART/charts/SUBCHART/charts/SUBCHART/FILE.
	owner, rest, _ := strings.Cut(call.File, "/")
	for strings.HasPrefix(rest, "charts/") {
		owner, rest, _ = strings.Cut(strings.TrimPrefix(rest, "charts/"), "/")
	}
	switch {
	case !call.Optional:
		return "this chart"
	case rest == "values.yaml":
		return "a template among the default values of " + owner
	}
	return "the subchart " + owner + ", if it is on,"
}
