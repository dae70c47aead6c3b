package chart_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/pkg/chart"
)

// The build hashes in Go and the chart hashes in a template. JSON can spell each of these in several ways.
var (
	textVectors  = []string{`"<a href='x'>&</a>"`, `"é 世界 😀"`, `"\u2028\u007f\t\\\"\n"`, `"on"`, `"1e3"`, `"{{ x }}"`}
	otherVectors = []string{"1000000", "9007199254740991", "0.000001", "1.5", "-3", "false", "[{b: 1, a: [2]}]"}
)

func TestTheChartAndTheBuildAgreeOnChecksums(t *testing.T) {
	t.Parallel()
	var data strings.Builder
	for i, text := range textVectors {
		fmt.Fprintf(&data, "k%d: %s, ", i, text)
	}
	b := build(t, strings.Replace(app, ", data: {", ", binaryData: {z: /w==}, data: {"+data.String(), 1), chart.Options{})
	// Each makes the chart measure the ConfigMap, but leaves its data as it is.
	for _, values := range []string{`configMaps: {config: {data: {a: "1"}}}`, "patches: [{target: ConfigMap/config, merge: {metadata: {labels: {a: b}}}}]"} {
		b.expect(values, map[string]string{"Deployment/web spec.template.metadata.annotations": "absent"})
	}
}

func TestTheChartAndTheBuildAgreeOnTheHashesOfDefaults(t *testing.T) {
	t.Parallel()
	var before, after, keys []string
	for i, vector := range append(otherVectors, textVectors...) {
		key := fmt.Sprintf("v%02d", i)
		before, after, keys = append(before, key+": "+vector), append(after, key+": new"), append(keys, key)
	}
	with := func(values []string) built {
		return build(t, deployment, chart.Options{Starter: folder(t, map[string]string{"values.yaml": strings.Join(values, "\n") + "\n"})})
	}
	old, next := with(before), with(after)
	loaded, err := helm.FromPackage(next.Chart.Package)
	if err != nil {
		t.Fatal(err)
	}
	// Under --reuse-values the old defaults are there, and the new fingerprint is not.
	reused := strings.Replace(old.file("values.yaml"), "\nchartpackDefaults:\n", "\nchartpackDefaults:\n  "+loaded.Fingerprints()[0]+": null\n", 1)
	next.expectRefusal(reused, "you chose "+strings.Join(keys, ", ")+", or")
}
