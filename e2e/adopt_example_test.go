//go:build e2e

package e2e

import (
	"path/filepath"
	"testing"

	"github.com/chartpack/chartpack/internal/testenv"
)

func TestAdoptTheExample(t *testing.T) {
	t.Parallel()
	source := filepath.Join(testenv.Example(), "config", "default")
	proveAdoption(t, liveOperator{
		chart: testenv.New(t).Build("web-operator", source), source: source, namespace: "web-system",
		instance:   testenv.ReadFile(t, filepath.Join(testenv.Example(), "config", "samples", "web_v1alpha1_website.yaml")),
		deployment: "web-operator-controller-manager", container: "manager",
		workloadKey: "controllerManager", removedName: "LOG_LEVEL",
	})
}

// adoptsACRDChartFromARegistry also covers an object of the chart's own kind.
func adoptsACRDChartFromARegistry(t *testing.T, env *testenv.Env, namespace string) {
	source := testenv.WriteFile(t, env.Path("source.yaml"), widgetCRD("parts", "")+"---\n"+widget("parts", "one")+"---\n"+settings)
	chart := env.Build("app", source, "--name=app", "--crds=chart", "--home-namespace", namespace)
	env.WithStdin(widgetCRD("parts", "")).Run("kubectl", "apply", "-f", "-")
	env.AwaitCRDs()
	env.Run("kubectl", "apply", "-f", source, "-n", namespace)
	before := env.Get("-f", source, "-n", namespace)

	for _, local := range []string{chart.Dir, chart.Package()} {
		expectText(t, env.Run("chartpack", "adopt", "ops", local).Stdout, "Release ops-crds, from the chart app-crds", "take over 3 objects")
	}
	registry := testenv.StartRegistry(t)
	env.HelmLogin(registry)
	push := func(file string) {
		env.Run("helm", "push", file, "oci://"+registry.Host+"/charts", "--ca-file", registry.CAFile)
	}
	adopt := []string{"adopt", "ops", "oci://" + registry.Host + "/charts/app", "--version", testenv.ChartVersion, "--ca-file", registry.CAFile, "--apply"}
	push(chart.Package())
	env.Fail("keeps its CRDs in the chart app-crds", "chartpack", adopt...)
	push(chart.CRDDir + "-" + testenv.ChartVersion + ".tgz")
	env.Run("chartpack", adopt...)

	after := env.Get("-f", source, "-n", namespace)
	testenv.Equal(t, essentials(before), essentials(after))
	expectData(t, after.OfKind("CustomResourceDefinition")[0].Get("metadata", "annotations", "meta.helm.sh/release-name"), "ops-crds")
	for _, u := range []upgrader{helm4ServerSide, helm3ClientSide} {
		u.upgrade(env, "ops-crds", chart.CRDDir, "-n", namespace)
		u.upgrade(env, "ops", chart.Dir, "-n", namespace)
	}
}
