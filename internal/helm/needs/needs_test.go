package needs

import (
	"fmt"
	"testing"

	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/testenv/treetest"
)

func chartOf(t *testing.T, texts map[string]string) *helm.Chart {
	t.Helper()
	var files []helm.File
	for path, text := range texts {
		files = append(files, helm.File{Path: path, Data: []byte(text)})
	}
	chart, err := helm.FromFiles(files)
	if err != nil {
		t.Fatal(err)
	}
	return chart
}

func TestSubchartsFollowHelmsConditionsAndTags(t *testing.T) {
	const head = "apiVersion: v2\nversion: 1.0.0\nname: "
	chart := chartOf(t, map[string]string{
		"Chart.yaml": head + "top\ndependencies: [{name: mid, version: 1.0.0, alias: a, condition: 'a.up,global.up'}, " +
			"{name: mid, version: 1.0.0, alias: charts, tags: [extra]}]",
		"values.yaml":                       "{tags: {extra: false}, a: {leaf: {size: 2}}}",
		"charts/mid/Chart.yaml":             head + "mid\ndependencies: [{name: leaf, version: 1.0.0, condition: leaf.up}]",
		"charts/mid/values.yaml":            "leaf: {size: 1, up: true}",
		"charts/mid/charts/leaf/Chart.yaml": head + "leaf",
	})
	for given, want := range map[string]string{
		"{}":                                    "a.leaf map[size:2 up:true]; a map[leaf:map[size:2]]; ",
		"a: {leaf: {up: false}}":                "a map[leaf:map[size:2]]; ",
		"global: {up: false}":                   "",
		"{a: {up: false}, tags: {extra: true}}": "charts.leaf map[size:1 up:true]; charts map[]; ",
	} {
		subcharts, err := Subcharts(chart, helm.AsValues(treetest.Parse(t, given)))
		got := ""
		for _, m := range subcharts {
			got += fmt.Sprintf("%s %v; ", m.Key, m.Preset)
		}
		if err != nil || got != want {
			t.Errorf("with %s: got %q, %v; want %q", given, got, err, want)
		}
	}
}

func TestAVariableThatIsAMapIsOneValue(t *testing.T) {
	chart := chartOf(t, map[string]string{
		"Chart.yaml":       `{apiVersion: v2, name: top, version: 1.0.0, annotations: {chartpack/required-values: '{"variables":{"A":{"placeholder":"1"},"B":1}}'}}`,
		"values.yaml":      "variables: {}",
		"templates/a.yaml": `{{ required "A" .Values.variables.A }}{{ required "B" .Values.variables.B }}`,
	})
	for given, want := range map[string]string{"{}": "[variables.A variables.B]", "variables: {A: {x: z}}": "[variables.B]", "variables: {A: {}, B: 2}": "[]"} {
		if got := fmt.Sprint(Missing(chart, helm.RenderOptions{Values: helm.AsValues(treetest.Parse(t, given))})); got != want {
			t.Errorf("with %s: got %s, want %s", given, got, want)
		}
	}
}
