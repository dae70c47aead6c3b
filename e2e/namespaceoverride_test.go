//go:build e2e

package e2e

import (
	"path/filepath"
	"testing"

	"github.com/chartpack/chartpack/internal/testenv"
)

func TestASubchartTakesItsOwnNamespace(t *testing.T) {
	t.Parallel()
	chart := testenv.New(t).Build("demo", testenv.Root("testdata", "faults", "values", "subchart-own-namespace"), "--name=demo")
	const own = "{apiVersion: v1, kind: ConfigMap, metadata: {name: parent, namespace: '{{ .Release.Namespace }}'}}"
	parent := t.TempDir()
	testenv.WriteFile(t, filepath.Join(parent, "Chart.yaml"), `{apiVersion: v2, name: parent, version: 1.0.0, dependencies: [{name: demo, version: "*"}]}`)
	testenv.WriteFile(t, filepath.Join(parent, "templates", "own.yaml"), own)
	testenv.WriteFile(t, filepath.Join(parent, "charts", filepath.Base(chart.Package())), testenv.ReadFile(t, chart.Package()))
	testenv.EachHelm(t, func(t *testing.T, env *testenv.Env) {
		got := env.Template(parent, awayNamespace, "--set=demo.namespaceOverride=apart")
		expectData(t, got.Find(t, "ConfigMap/parent").Namespace(), awayNamespace)
		expectData(t, got.Find(t, "ClusterRoleBinding/demo-view").Get("subjects", 0, "namespace"), "apart")
		expectData(t, containerOf(t, got, "Deployment/demo-api", "app").Get("env", 0, "value"), "demo-api.apart.svc")
		testenv.Equal(t, env.Template(chart.Dir, "apart"), got.Where(func(o testenv.Object) bool { return o.Name() != "parent" }))
	})
}
