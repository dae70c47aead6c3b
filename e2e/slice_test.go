//go:build e2e

package e2e

import (
	"testing"

	"github.com/chartpack/chartpack/internal/testenv"
)

// With a values file of the source's own, only the helm program reads the chart.
func TestSliceKeepsALocalHelmChart(t *testing.T) {
	t.Parallel()
	const generator = "{apiVersion: builtin, kind: HelmChartInflationGenerator, metadata: {name: g}, name: near, releaseName: r, valuesFile: mine.yaml}"
	for _, kustomization := range []string{
		"helmCharts: [{name: near, releaseName: r, valuesFile: mine.yaml}]",
		"generators: [generators/near.yaml]",
		"generators: ['" + generator + "']",
	} {
		env := testenv.New(t)
		writeWordChart(t, env.Path("app", "charts", "near"), "near")
		testenv.WriteFile(t, env.Path("app", "kustomization.yaml"), kustomization+"\n")
		testenv.WriteFile(t, env.Path("app", "generators", "near.yaml"), generator+"\n")
		testenv.WriteFile(t, env.Path("app", "mine.yaml"), "word: mine\n")
		env.Fail("would delete the input", "chartpack", "slice", "app", "--enable-helm", "-o", "app/charts/near/templates", "--prune")
		env.Run("chartpack", "slice", "app", "--enable-helm", "-o", "app/charts/out", "--prune")
	}
}
