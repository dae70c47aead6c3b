package chartdir

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/helm"
)

// Helm parses every template before it runs any, so no "fail" can come before its complaint about an unknown function.
// All that a chart can add to that complaint is the name of the file.
const helm4Check = `{{- /* An older Helm stops at the next line, and shows this file's name. Helm parses the deepest path first. */}}
{{- if false }}{{ %s }}{{ end }}
`

// AddHelm4Check makes an older Helm say which one the chart needs, if its templates call a function of Helm 4.
// The folder must have its Chart.yaml and its subcharts.
func (f *Folder) AddHelm4Check() {
	files, err := f.Files()
	isDependency := func(file helm.File) bool {
		return strings.HasPrefix(file.Path, "charts/") && strings.HasSuffix(file.Path, ".tgz")
	}
	if err != nil || f.starter.Dir == "" && !slices.ContainsFunc(files, isDependency) {
		return
	}
	chart, err := helm.FromFiles(files)
	if err != nil {
		f.fail(err)
		return
	}
	f.helm4Calls = chart.Helm4Calls()
	var newest helm.Helm4Call
	dir := HelpersDir + "parsed/first/"
	for _, call := range f.helm4Calls {
		if !call.Optional && call.Version > newest.Version {
			newest = call
		}
		for strings.Count(dir, "/") < strings.Count(call.File, "/") {
			dir += "first/"
		}
	}
	if newest.Function != "" {
		f.Add(dir+"_this-chart-needs-Helm-"+newest.Version+"-or-later.tpl", fmt.Appendf(nil, helm4Check, newest.Function),
			"the check of Helm's version")
	}
}

// Helm4Calls returns what AddHelm4Check has found.
func (f *Folder) Helm4Calls() []helm.Helm4Call { return f.helm4Calls }
