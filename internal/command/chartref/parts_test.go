package chartref

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

func TestABundlesPartsFollowItsValues(t *testing.T) {
	dir := t.TempDir()
	const features = "features: {hooks: {enabled: false}}"
	subchart := func(name string, parents ...string) {
		writeChart(t, filepath.Join(dir, filepath.Join(parents...), "charts", name),
			"name: "+name+", version: 2.0.0, annotations: {chartpack/crd-chart: "+name+"-crds}", "{"+features+"}")
		writeChart(t, filepath.Join(dir, name+"-crds"), "name: "+name+"-crds, version: 2.0.0", "{crds: {keep: true}, "+features+"}")
	}
	suite := writeChart(t, filepath.Join(dir, "suite"), `name: suite, version: 1.0.0, dependencies: [
		{name: web, version: 2.0.0, condition: web.enabled}, {name: web, version: 2.0.0, alias: twin, tags: [spare]},
		{name: inner, version: 1.0.0, condition: inner.enabled}]`,
		"{web: {features: {hooks: {enabled: true}}}, inner: {enabled: false}, tags: {spare: false}}")
	writeChart(t, filepath.Join(suite, "charts", "inner"), "name: inner, version: 1.0.0, dependencies: [{name: db, version: 2.0.0, condition: db.enabled}]", "")
	subchart("web", "suite")
	subchart("db", "suite", "charts", "inner")
	pair, err := Open(t.Context(), suite, Options{})
	if err != nil {
		t.Fatal(err)
	}
	const hooks = `"features":{"hooks":{"enabled":true}}`
	for given, want := range map[string]string{
		"{}":                                    `web-crds {` + hooks + `}; ops {}`,
		"{web: {enabled: false}}":               `ops {"web":{"enabled":false}}`,
		"{web: {crds: {keep: false}, size: 1}}": `web-crds {"crds":{"keep":false},` + hooks + `}; ops {"web":{"size":1}}`,
		"{tags: {spare: true}}":                 `web-crds {` + hooks + `}; ops {"tags":{"spare":true}}`,
		"{inner: {enabled: true}}":              `web-crds {` + hooks + `}; db-crds {}; ops {"inner":{"enabled":true}}`,
		"{inner: {db: {enabled: false}, enabled: true}}": `web-crds {` + hooks + `}; ops {"inner":{"db":{"enabled":false},"enabled":true}}`,
	} {
		values, _ := helm.ParseYAML([]byte(given))
		parts, err := pair.Parts(helm.AsValues(values))
		var got []string
		for _, part := range parts {
			share, _ := tree.FromValue(part.Values)
			got = append(got, part.Release("ops", "ops-crds")+" "+share.JSON())
		}
		if err != nil || strings.Join(got, "; ") != want {
			t.Errorf("%s gives %q, %v; want %s", given, got, err, want)
		}
	}
}
