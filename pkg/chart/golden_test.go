package chart_test

import (
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/chartpack/chartpack/pkg/chart"
)

var update = flag.Bool("update", false, "rewrite the golden chart")

const golden = "../../testdata/golden/web-operator"

// The golden chart puts each change to generated text in front of a reviewer.
// It is whole, so Helm can render it.
func TestTheExampleGivesTheGoldenChart(t *testing.T) {
	const config = "../../examples/web-operator/config/"
	b := buildSet(t, load(t, config+"default", ""), chart.Options{
		Name: "web-operator", AppVersion: "v1.2.3",
		Images: []chart.Image{{Name: "controller", Reference: "registry.example.com/acme/web-operator:{appVersion}"}},
		Features: []chart.Feature{
			{Name: "monitoring", Component: config + "components/prometheus", Description: "Add a ServiceMonitor for the Prometheus operator."},
		},
		Profiles: []chart.Profile{{Name: "production", Overlay: load(t, config+"overlays/production", "")}},
	})
	got := map[string]string{}
	for _, file := range b.Chart.Files {
		got[file.Path] = string(file.Data)
	}
	if *update {
		if os.RemoveAll(golden) != nil || os.CopyFS(golden, os.DirFS(folder(t, got))) != nil {
			t.Fatal("cannot rewrite " + golden)
		}
	}
	want := map[string]string{}
	err := fs.WalkDir(os.DirFS(golden), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(golden, path))
		want[path] = string(data)
		return err
	})
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("the chart changed (%v); if that is meant, run go test ./pkg/chart -update:\n%s", err, diff)
	}
}
