//go:build e2e || corpus

package e2e

import (
	"testing"

	"github.com/chartpack/chartpack/internal/testenv"
)

// gitopsProject has a bundle, one of whose subcharts has a CRD chart, and a chart that stands alone.
func gitopsProject(t *testing.T, env *testenv.Env) testenv.Repo {
	t.Helper()
	repo := env.NewRepo(testenv.Example())
	testenv.WriteFile(t, repo.Path("store.yaml"), "{apiVersion: v1, kind: ConfigMap, metadata: {name: store, namespace: store}}")
	testenv.WriteFile(t, repo.Path("production.yaml"), `operator: {crds: {labels: {team: web}}, commonAnnotations: {a.b/c: "on, {{ x }}"}}`)
	testenv.WriteFile(t, repo.Path("chartpack.yaml"), `apiVersion: chartpack/v1
charts:
- {name: web-operator, source: config/default, crds: chart}
- {name: store, source: store.yaml, homeNamespace: store}
- {name: platform, dependencies: [{chart: web-operator, alias: operator}]}
`)
	repo.Commit("Add charts")
	repo.Git("tag", "v1.4.0")
	repo.Git("remote", "add", "origin", "https://ci:token@127.0.0.1:1/platform.git")
	return repo
}
