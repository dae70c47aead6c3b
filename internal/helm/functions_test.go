package helm_test

import (
	"go/scanner"
	"go/token"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/testenv/helm3"
)

func chartOf(t *testing.T, files map[string]string) *helm.Chart {
	t.Helper()
	all := map[string]string{"Chart.yaml": "{apiVersion: v2, name: app, version: 1.0.0}"}
	maps.Copy(all, files)
	var listed []helm.File
	for path, text := range all {
		listed = append(listed, helm.File{Path: path, Data: []byte(text)})
	}
	chart, err := helm.FromFiles(listed)
	if err != nil {
		t.Fatal(err)
	}
	return chart
}

// namesInEngine returns each quoted word of the engine's source. Both engines take their other functions from one Sprig.
func namesInEngine(t *testing.T, pkg string) (names []string) {
	t.Helper()
	dir, err := exec.Command("go", "list", "-f", "{{.Dir}}", pkg).Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range []string{"funcs.go", "engine.go"} {
		text, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), file))
		if err != nil {
			t.Fatal(err)
		}
		var words scanner.Scanner
		words.Init(token.NewFileSet().AddFile(file, -1, len(text)), text, nil, 0)
		for _, kind, word := words.Scan(); kind != token.EOF; _, kind, word = words.Scan() {
			if word = strings.Trim(word, `"`); kind == token.STRING && token.IsIdentifier(word) {
				names = append(names, word)
			}
		}
	}
	return names
}

func TestTheFunctionsThatNeedHelm4AreThoseThatOnlyItsEngineHas(t *testing.T) {
	onlyInHelm4 := 0
	for _, name := range namesInEngine(t, "helm.sh/helm/v4/pkg/engine") {
		chart := chartOf(t, map[string]string{"templates/a.yaml": "{{ if false }}{{ " + name + " }}{{ end }}"})
		_, err := chart.Render(helm.RenderOptions{})
		_, oldErr := helm3.Render(chart, helm.RenderOptions{})
		needsHelm4 := err == nil && oldErr != nil
		if needsHelm4 {
			onlyInHelm4++
		}
		if found := len(chart.Helm4Calls()) > 0; found != needsHelm4 {
			t.Errorf("%s: listed is %v, but Helm 4 gives %v and Helm 3 gives %v", name, found, err, oldErr)
		}
	}
	if onlyInHelm4 == 0 {
		t.Error("no function of Helm 4 was found in its source")
	}
}

func TestCallsAreFoundWhereverATemplateMayHaveThem(t *testing.T) {
	for text, want := range map[string]bool{
		`{{ . | mustToYaml | nindent 2 }}`:                                                        true,
		`{{ if . }}{{ else if (dict "a" (mustToYaml .)).a }}{{ end }}`:                            true,
		`{{ define "a" }}{{ range $x := mustToYaml . }}{{ end }}{{end}}`:                          true,
		`{{ with . }}{{ else }}{{ template "a" mustToYaml . }}{{ end }}`:                          true,
		`{{ template "a" }}{{/* mustToYaml */}} mustToYaml`:                                       false,
		`{{ "mustToYaml" }}{{ .Values.durationSeconds }}{{ $.mustToYaml }}{{ $mustToYaml := 1 }}`: false,
	} {
		if got := len(chartOf(t, map[string]string{"templates/a.yaml": text}).Helm4Calls()) > 0; got != want {
			t.Errorf("%s: found is %v", text, got)
		}
	}
}

func TestACallThatValuesCanAvoidIsOptional(t *testing.T) {
	chart := chartOf(t, map[string]string{
		"Chart.yaml":                   "{apiVersion: v2, name: app, version: 1.0.0, dependencies: [{name: db, condition: db.enabled}]}",
		"values.yaml":                  "extra: ['{{ mustToToml . }}']",
		"charts/db/Chart.yaml":         "{apiVersion: v2, name: db, version: 1.0.0}",
		"charts/db/templates/a.yaml":   "{{ mustToYaml . }}{{ mustToYaml . }}",
		"charts/base/Chart.yaml":       "{apiVersion: v2, name: base, version: 1.0.0}",
		"charts/base/templates/_a.tpl": "{{ durationDays 1 }}",
	})
	want := []helm.Helm4Call{
		{File: "app/charts/base/templates/_a.tpl", Function: "durationDays", Version: "4.3"},
		{File: "app/charts/db/templates/a.yaml", Function: "mustToYaml", Version: "4", Optional: true},
		{File: "app/values.yaml", Function: "mustToToml", Version: "4.2", Optional: true},
	}
	if diff := cmp.Diff(want, chart.Helm4Calls()); diff != "" {
		t.Error(diff)
	}
}

func TestKeepNullsGivesTemplatesWhatHelm3Does(t *testing.T) {
	chart := chartOf(t, map[string]string{
		"values.yaml":                "{a: null, b: {c: null, d: 1, e: [null]}, db: {f: null, g: {h: null}}, global: {i: null}}",
		"templates/a.yaml":           "{{ toJson .Values }}",
		"charts/db/Chart.yaml":       "{apiVersion: v2, name: db, version: 1.0.0}",
		"charts/db/values.yaml":      "{f: 1, g: {h: 1, j: null}, k: null}",
		"charts/db/templates/a.yaml": "{{ toJson .Values }}",
	})
	for _, text := range []string{"{}", "{a: null}", "{a: 1, b: {d: null}}", "{b: {c: null}}", "{db: {k: null, g: {j: 2}}}", "{db: {f: 2}}"} {
		values, err := helm.ReadValues([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		if _, err := helm3.RenderBoth(t, chart, helm.RenderOptions{Values: helm.AsValues(values), KeepNulls: true}); err != nil {
			t.Fatal(err)
		}
	}
	dropped, err := chart.Render(helm.RenderOptions{})
	if err != nil || !chart.HasNullDefaults(nil) || slices.ContainsFunc(dropped.Documents, func(d helm.Document) bool {
		return strings.Contains(d.Text, `"a":null`)
	}) {
		t.Errorf("Helm 4 gives %v (%v)", dropped, err)
	}
}
