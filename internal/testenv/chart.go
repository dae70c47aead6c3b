package testenv

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
)

// ChartVersion is the version that Env.Build gives a chart, unless its arguments name another.
const ChartVersion = "1.2.3"

// Chart is the outcome of `chartpack build`.
type Chart struct {
	Name string
	// Dir is the chart's folder, and CRDDir that of its CRD chart, or "".
	Dir, CRDDir string
	// Build is what the build printed.
	Build Result
}

// Build runs `chartpack build` with args, which must yield a chart called name, into a folder that lasts for the whole run.
func (e *Env) Build(name string, args ...string) Chart {
	e.t.Helper()
	output := SharedDir(e.t)
	result := e.Run("chartpack", append([]string{"build", "--version", ChartVersion, "--output", output}, args...)...)
	chart := Chart{Name: name, Dir: filepath.Join(output, name), Build: result}
	if _, err := os.Stat(chart.Dir + "-crds"); err == nil {
		chart.CRDDir = chart.Dir + "-crds"
	}
	return chart
}

// Dirs lists the folders of the chart and its CRD chart, in install order.
func (c Chart) Dirs() []string {
	if c.CRDDir == "" {
		return []string{c.Dir}
	}
	return []string{c.CRDDir, c.Dir}
}

// Package is the path of the chart's package, if it has ChartVersion.
func (c Chart) Package() string { return c.Dir + "-" + ChartVersion + ".tgz" }

// File is the path of a file in the chart.
func (c Chart) File(name string) string { return filepath.Join(c.Dir, name) }

// Render returns everything that the chart and its CRD chart install. Only the chart gets the flags.
func (e *Env) Render(chart Chart, namespace string, flags ...string) Objects {
	e.t.Helper()
	objects := e.Template(chart.Dir, namespace, flags...)
	if chart.CRDDir != "" {
		objects = append(objects, e.Template(chart.CRDDir, namespace)...)
	}
	return objects
}

// Values writes a values file and returns the Helm flag that passes it.
func (e *Env) Values(text string) string {
	e.t.Helper()
	// Helm splits this flag at commas, which a folder named after the test may have.
	return "--values=" + WriteFile(e.t, filepath.Join(SharedDir(e.t), "values.yaml"), text)
}

// Config writes a chartpack.yaml with the given list of charts, and returns the flag that passes it.
func (e *Env) Config(charts string) string {
	e.t.Helper()
	text := "apiVersion: chartpack/v1\ncharts:\n" + charts + "\n"
	return "--config=" + WriteFile(e.t, filepath.Join(e.t.TempDir(), "chartpack.yaml"), text)
}

// AppendToKustomization appends items to a list, such as components or patches, of dir's kustomization.
func (e *Env) AppendToKustomization(dir, list string, items ...any) {
	e.t.Helper()
	path := filepath.Join(dir, "kustomization.yaml")
	kustomization := ParseMap(e.t, ReadFile(e.t, path))
	kustomization[list] = append(kustomization.List(list), items...)
	data, err := json.Marshal(kustomization)
	Must(e.t, err)
	WriteFile(e.t, path, string(data))
}

// Commands picks from text the lines that start with prefix, such as "helm ".
func Commands(text, prefix string) []string {
	var commands []string
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, prefix) {
			commands = append(commands, line)
		}
	}
	return commands
}
