//go:build e2e

package e2e

import (
	"testing"

	"github.com/chartpack/chartpack/internal/testenv"
)

func TestGitopsForSeveralCharts(t *testing.T) {
	t.Parallel()
	repo := gitopsProject(t, testenv.New(t))
	argo := func(flags ...string) testenv.Result {
		return repo.Try("chartpack", append([]string{"gitops", "argocd", "--repo=oci://127.0.0.1:1/charts"}, flags...)...)
	}
	result := argo("--app-of-apps", "-f", "platform=production.yaml", "-n", "web")
	expectExit(t, result, 0)
	apps := testenv.Parse(t, result.Stdout)
	var sources []any
	for _, app := range apps {
		sources = append(sources, app.Get("spec", "source"))
	}
	expectData(t, sources, `
- {repoURL: "https://127.0.0.1:1/platform.git", path: gitops, targetRevision: HEAD}
- {repoURL: "127.0.0.1:1/charts", chart: store, targetRevision: 1.4.0, helm: {releaseName: store}}
- {repoURL: "127.0.0.1:1/charts", chart: web-operator-crds, targetRevision: 1.4.0, helm: {releaseName: web-operator-crds, valuesObject: {crds: {labels: {team: web}, annotations: {argocd.argoproj.io/sync-options: Prune=false}}}}}
- repoURL: 127.0.0.1:1/charts
  chart: platform
  targetRevision: 1.4.0
  helm: {releaseName: platform, valuesObject: {operator: {commonAnnotations: {a.b/c: "on, {{ x }}"}}}}`)
	testenv.Equal(t, apps, testenv.Parse(t, argo("--app-of-apps", "-f", "platform=production.yaml", "-n", "web", "--json").Stdout))

	expectData(t, testenv.Parse(t, argo("--chart=store").Stdout)[0].Get("spec", "destination", "namespace"), "store")
	expectExit(t, argo("-f", "production.yaml"), 2, "-f NAME=FILE")
	expectExit(t, argo("--chart=web-operator", "--set=workloads.controllerManager.replica=2"), 1, "replica")
	expectExit(t, argo("--repo=charts.example.com"), 2, "oci://HOST/PATH")
	expectData(t, repo.Git("status", "--porcelain", "--ignored"), `""`)
}
