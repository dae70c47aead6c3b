//go:build e2e

package e2e

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chartpack/chartpack/internal/testenv"
)

func replaceInFile(t *testing.T, path, old, replacement string) {
	t.Helper()
	text := testenv.ReadFile(t, path)
	if !strings.Contains(text, old) {
		t.Fatalf("%s has no %q", path, old)
	}
	testenv.WriteFile(t, path, strings.ReplaceAll(text, old, replacement))
}

func expectExit(t *testing.T, result testenv.Result, code int, parts ...string) {
	t.Helper()
	if result.Code != code {
		t.Errorf("want exit %d, got %s", code, result)
	}
	expectText(t, result.Output(), parts...)
}

func TestDiffAgainstARevision(t *testing.T) {
	t.Parallel()
	repo := testenv.New(t).NewRepo(testenv.Example())
	repo.Git("tag", "v1.0.0")
	repo.Commit("Change nothing")
	expectExit(t, repo.Try("chartpack", "diff", "git:v1.0.0", "--fail-on=any"), 0, "web-operator: 1.0.0 (git:v1.0.0) → 1.0.1-0.dev.1.g", "No changes.")

	t.Log("An image bump is a change, but breaks nothing")
	replaceInFile(t, repo.Path("chartpack.yaml"), "{appVersion}", "v2.0.0")
	expectExit(t, repo.Try("chartpack", "diff", "git:v1.0.0", "--fail-on=breaking"), 0, "web-operator:v1.0.0 → registry.example.com/acme/web-operator:v2.0.0", "Nothing breaks")
	expectExit(t, repo.Try("chartpack", "diff", "git:v1.0.0", "--fail-on=any"), 3)

	t.Log("A new selector and a removed Service break; a generator's new hash does not")
	replaceInFile(t, repo.Path("config/manager/manager.yaml"), "control-plane: controller-manager", "control-plane: manager")
	replaceInFile(t, repo.Path("config/default/kustomization.yaml"), "- metrics_service.yaml\n", "")
	repo.Git("add", "config/default")
	testenv.WriteFile(t, repo.Path("config/manager/config.yaml"), "changed: true\n")
	before := repo.Git("status", "--porcelain", "--ignored") + testenv.ReadFile(t, repo.Path(".git", "index"))
	result := repo.Try("chartpack", "diff", "git:v1.0.0", "--fail-on=breaking", "--json")
	var found []string
	for _, finding := range testenv.ParseMap(t, result.Stdout).Maps("charts", 0, "breaking") {
		found = append(found, finding.Text("rule")+" "+finding.Text("subject"))
	}
	expectExit(t, result, 3, `"was": "ConfigMap/web-operator-manager-config-`)
	expectData(t, found, `[immutable-field Deployment/web-operator-controller-manager, object-deleted Service/web-operator-metrics, value-removed services.metrics]`)
	if after := repo.Git("status", "--porcelain", "--ignored") + testenv.ReadFile(t, repo.Path(".git", "index")); after != before {
		t.Error("diff touched the work tree or the index")
	}

	t.Log("Two revisions, from another folder")
	repo.Commit("Break things")
	expectExit(t, repo.In(repo.Path("config", "rbac")).Try("chartpack", "diff", "git:HEAD~", "git:HEAD", "--config=../../chartpack.yaml", "--markdown"), 0,
		"#### Breaking", "- `Service/web-operator-metrics`: object deleted. Helm deletes it")
}

func TestDiffOfAFeatureThatIsOff(t *testing.T) {
	t.Parallel()
	repo := testenv.New(t).NewRepo(testenv.Example())
	replaceInFile(t, repo.Path("config/components/prometheus/monitor.yaml"), "kind: ServiceMonitor", "kind: PodMonitor")
	expectExit(t, repo.Try("chartpack", "diff", "git:HEAD", "--fail-on=breaking"), 3, "object deleted (with features.monitoring.enabled=true)")
}

func TestDiffOfRevisionsWithSourcesElsewhere(t *testing.T) {
	t.Parallel()
	env := testenv.New(t)
	newRepo := func(kustomization string) testenv.Repo {
		dir := filepath.Join(t.TempDir(), "project")
		testenv.WriteFile(t, filepath.Join(dir, "kustomization.yaml"), kustomization)
		return env.NewRepo(dir)
	}
	library := newRepo("configMapGenerator: [{name: settings, literals: [colour=red]}]")
	repo := newRepo("resources: [library]")
	repo.Git("-c", "protocol.file.allow=always", "submodule", "add", library.Dir, "library")
	repo.Commit("Add the library")
	replaceInFile(t, repo.Path("library", "kustomization.yaml"), "red", "blue")
	expectExit(t, repo.Try("chartpack", "diff", "git:HEAD"), 0, "data.colour: red → blue")
	expectExit(t, env.Try("chartpack", "diff", "git:HEAD", repo.Dir), 0, "data.colour: red → blue")

	env.Run("git", "clone", "--depth=1", "file://"+repo.Dir, "clone")
	clone := env.In(env.Path("clone"))
	expectExit(t, clone.Try("chartpack", "diff", "git:HEAD"), 1, "git submodule update --init")
	expectExit(t, clone.Try("chartpack", "diff", "git:HEAD~"), 1, "fetch-depth: 0")

	outside, err := filepath.Rel(repo.Dir, library.Dir)
	testenv.Must(t, err)
	testenv.WriteFile(t, repo.Path("kustomization.yaml"), "resources: ["+outside+"]")
	repo.Commit("Reach outside")
	expectExit(t, repo.Try("chartpack", "diff", "git:HEAD"), 1, "contains only what is in the repository")
	expectExit(t, repo.Try("chartpack", "diff", "git:HEAD", env.Config("- {source: "+repo.Dir+"}")), 1, "git repository")
	expectExit(t, repo.Try("chartpack", "diff", "git:v9"), 1, "no such revision")
	expectExit(t, repo.Try("chartpack", "diff", "v9"), 1, "write git:v9")
}

func TestDiffOfPublishedCharts(t *testing.T) {
	t.Parallel()
	env := testenv.New(t)
	env.Run("helm", "create", "app")
	env.Run("helm", "package", "app", "--destination=site")
	site := httptest.NewServer(http.FileServerFS(os.DirFS(env.Path("site"))))
	defer site.Close()
	env.Run("helm", "repo", "index", "site")
	registry := testenv.StartRegistry(t)
	env.HelmLogin(registry)
	env.Run("helm", "push", "site/app-0.1.0.tgz", "oci://"+registry.Host+"/charts", "--ca-file", registry.CAFile)

	replaceInFile(t, env.Path("app", "Chart.yaml"), "version: 0.1.0", "version: 0.2.0")
	expectExit(t, env.Try("chartpack", "diff", "site/app-0.1.0.tgz", "app", "--fail-on=any"), 0, "No changes.")

	replaceInFile(t, env.Path("app", "values.yaml"), "replicaCount: 1", "replicas: 1")
	replaceInFile(t, env.Path("app", "templates", "deployment.yaml"), ".Values.replicaCount", ".Values.replicas")
	for _, old := range []string{"site/app-0.1.0.tgz", site.URL + "/app@0.1.0", "oci://" + registry.Host + "/charts/app@0.1.0", "oci://" + registry.Host + "/charts/app:0.1.0"} {
		expectExit(t, env.Try("chartpack", "diff", old, "app", "--ca-file", registry.CAFile, "--set=replicaCount=3", "--fail-on=breaking"), 3,
			"replicaCount: value moved to replicas", "spec.replicas: 3 → 1")
	}
	expectExit(t, env.Try("chartpack", "diff", site.URL+"/app", "app"), 1, "@VERSION")
	expectExit(t, env.Try("chartpack", "diff", "app", "app", "--fail-on=all"), 2, "any or breaking")
}
