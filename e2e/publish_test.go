//go:build e2e

package e2e

import (
	"crypto/sha256"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/chartpack/chartpack/internal/testenv"
	"github.com/chartpack/chartpack/internal/testenv/forge"
)

// smallPackage writes a package of the chart "web" and returns its path.
func smallPackage(t *testing.T, env *testenv.Env, version string, fields ...string) string {
	return testenv.WriteFile(t, env.Path("web-"+version+".tgz"), string(forge.Chart("web", version, fields...)))
}

func expectListed(t *testing.T, hub *forge.Forge, want ...string) {
	t.Helper()
	if got := strings.Join(hub.Listed(), " "); got != strings.Join(want, " ") {
		t.Fatalf("the index lists %q, want %q", got, want)
	}
}

func TestPublishedChartsInstallFromEveryDestination(t *testing.T) {
	t.Parallel()
	repo, registry := host(t, testenv.Example(), "v1.2.3+k8s.1"), testenv.StartRegistry(t)
	releases := forge.New(t)
	job := repo.checkout(t, "refs/tags/v1.2.3+k8s.1")
	build := []string{"--crds", "chart", "--app-version", "v1.2.3"}
	onPages := publishJSON(t, job.Env, append(build, "--to", "pages", "--url", repo.hub.PagesURL)...)
	inRegistry := publishJSON(t, job.WithStdin(registry.Password), append(withPassword(registry), build...)...)
	// A package alone brings its CRD chart along.
	onReleases := publishJSON(t, job.With("GITHUB_API_URL="+releases.APIURL, "GITHUB_TOKEN="+releases.Token),
		onPages[1].Package, "--to", "github", "--remote", releases.GitURL, "--url", releases.PagesURL)

	digest := fmt.Sprintf("sha256:%x", sha256.Sum256(repo.hub.Download(onPages[1].URL)))
	for _, published := range [][]publication{onPages, inRegistry, onReleases} {
		if len(published) != 2 || published[0].Name != "web-operator-crds" || published[1].Digest != digest || published[1].Status != "published" {
			t.Fatalf("want the CRD chart and then %s, got %+v", digest, published)
		}
	}
	if all := releases.Releases(); len(all) != 1 || all[0].Tag != "v1.2.3+k8s.1" {
		t.Errorf("want one release, of the version's own tag; got %d", len(all))
	}

	eachHelmOnCluster(t, func(t *testing.T, env *testenv.Env) {
		uninstall := func() {
			env.Run("kubectl", "get", "deployment", "web-operator-controller-manager", "--namespace", "web-system")
			env.Run("helm", "uninstall", "web-operator", "web-operator-crds", "--namespace", "web-system")
		}
		env.Run("helm", "repo", "add", "acme", repo.hub.PagesURL)
		expectText(t, env.Run("helm", "search", "repo", "web").Stdout, "acme/web-operator ", "acme/web-operator-crds", "1.2.3+k8s.1")
		for _, name := range []string{"web-operator-crds", "web-operator"} {
			env.Run("helm", "install", name, "acme/"+name, "--namespace", "web-system", "--create-namespace")
		}
		uninstall()

		env.HelmLogin(registry)
		for _, published := range [][]publication{inRegistry, onReleases} {
			for _, one := range published {
				env.Shell(one.Install + " --ca-file " + registry.CAFile)
			}
			uninstall()
		}
		expectText(t, env.Run("helm", "pull", "oci://"+inRegistry[1].Reference, "--ca-file", registry.CAFile).Output(), "Digest: sha256:")
	})
}

func TestTheManifestIsTheOneThatHelmPushes(t *testing.T) {
	t.Parallel()
	registry := testenv.StartRegistry(t)
	testenv.EachHelm(t, func(t *testing.T, env *testenv.Env) {
		pkg := smallPackage(t, env, "1.0.0+a", "description: R&D", "home: https://example.com", "sources: [https://example.com/src]",
			"maintainers: [{name: web, email: web@example.com}, {name: ops}]", "annotations: {team: web, org.opencontainers.image.title: other}")
		testenv.Must(t, os.Chtimes(pkg, forge.ChartTime, forge.ChartTime))
		env.HelmLogin(registry)
		pushed := env.With("TZ=UTC").Run("helm", "push", pkg, "oci://"+registry.Host+"/by-"+env.Helm, "--ca-file", registry.CAFile)
		ours := publishJSON(t, env, pkg, "--to", "oci://"+registry.Host+"/ours", "--ca-file", registry.CAFile)
		_, digest, _ := strings.Cut(ours[0].Reference, "@")
		expectText(t, pushed.Output(), "Digest: "+digest+"\n")
		expectText(t, publishJSON(t, env, pkg, "--to", "oci://"+registry.Host+"/by-"+env.Helm, "--ca-file", registry.CAFile)[0].Status, "unchanged")
	})
}

func TestRegistryFailuresNameTheCredential(t *testing.T) {
	t.Parallel()
	env, registry := testenv.New(t), testenv.StartRegistry(t)
	publish := []string{"publish", smallPackage(t, env, "1.0.0"), "--to", "oci://" + registry.Host + "/charts"}
	env.Fail("--ca-file", "chartpack", publish...)
	publish = append(publish, "--ca-file", registry.CAFile)
	env.Fail("with no credentials", "chartpack", publish...)
	refused := env.WithStdin("wrong-password").Fail("--username publisher", "chartpack", append(publish, "--username", "publisher", "--password-stdin")...)
	if strings.Contains(refused.Output(), "wrong-password") {
		t.Errorf("the password was printed: %s", refused)
	}
	login := func(file, password string) {
		testenv.WriteFile(t, env.Home+file, fmt.Sprintf(`{"auths": {%q: {"username": %q, "password": %q}}}`, registry.Host, registry.Username, password))
	}
	login("/.docker/config.json", "stale")
	env.Fail("with Docker's", "chartpack", publish...)
	login("/.docker/config.json", registry.Password)
	expectText(t, env.Run("chartpack", publish...).Stdout, "Published web 1.0.0", "for cosign  "+registry.Host+"/charts/web@sha256:")
	login("/helm/config/registry/config.json", "stale")
	env.Fail("with Helm's login", "chartpack", publish...)
}

func TestPublishRefusesWhatMustNotShip(t *testing.T) {
	t.Parallel()
	repo := host(t, testenv.Example(), "v1.0.0")
	publish := func(more ...string) []string { return append([]string{"publish", "--to", "pages"}, more...) }

	repo.Commit("Later")
	repo.Git("push", "--quiet", "origin", "main")
	repo.Fail("pass --dev", "chartpack", publish()...)
	shallow := repo.checkout(t, "refs/heads/main")
	shallow.Fail("fetch-depth: 0", "chartpack", publish()...)
	shallow.Fail("fetch-depth: 0", "chartpack", publish("--dev")...)
	shallow.Run("chartpack", "build")
	shallow.Fail("no version tag behind it", "chartpack", publish("dist/*.tgz")...)

	config := testenv.ReadFile(t, repo.Path("chartpack.yaml"))
	testenv.WriteFile(t, repo.Path("chartpack.yaml"), config+"# changed\n")
	repo.Fail("commit or restore", "chartpack", publish("--dev")...)
	testenv.WriteFile(t, repo.Path("chartpack.yaml"), config)
	repo.Fail("--strict allows no warnings", "chartpack", publish("--dev", "--strict")...)
	expectText(t, repo.Run("chartpack", publish("--dev", "--dry-run")...).Stdout, "Would publish web-operator 1.0.1-0.dev.1.g")

	secret := testenv.WriteFile(t, t.TempDir()+"/secret.yaml", "{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {password: text}}")
	job := repo.checkout(t, "refs/tags/v1.0.0")
	testenv.Must(t, os.Remove(job.Path("chartpack.yaml")))
	job.Fail("[secret-without-mode]", "chartpack", publish(secret, "--name", "db", "--version", "1.0.0")...)
	expectListed(t, repo.hub)
	job.Run("chartpack", publish(secret, "--name", "db", "--version", "1.0.0", "--secret", "Secret/db=value")...)
	expectListed(t, repo.hub, "db-1.0.0")
}

func TestEachChartIsPublishedByItsOwnTag(t *testing.T) {
	t.Parallel()
	dir := testenv.Copy(t, testenv.Example())
	testenv.WriteFile(t, dir+"/store.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: store}}")
	testenv.WriteFile(t, dir+"/chartpack.yaml", `apiVersion: chartpack/v1
charts:
  - {name: platform, tagPrefix: platform/, dependencies: [{chart: operator}, {chart: store}]}
  - {name: operator, tagPrefix: operator/, source: config/default, crds: chart, accept: [{code: floating-image}]}
  - {name: store, tagPrefix: store-, source: store.yaml}
publish: {to: [github]}
`)
	repo := host(t, dir, "unrelated")
	env := repo.With("GITHUB_TOKEN=" + repo.hub.Token)
	env.Fail("a bundle needs operator-crds", "chartpack", "publish", "--chart", "platform", "--version", "3.0.0")

	repo.release("operator/v1.0.0")
	expectText(t, env.Run("chartpack", "publish").Stderr, "skipping platform", "skipping store")
	expectListed(t, repo.hub, "operator-1.0.0", "operator-crds-1.0.0")

	repo.release("store-2.0.0")
	repo.release("platform/v3.0.0")
	var got []string
	for _, one := range publishJSON(t, env) {
		got = append(got, one.Status+" "+strings.TrimPrefix(one.URL, repo.hub.URL+"/acme/web/releases/download/"))
	}
	expectData(t, strings.Join(got, ", "), "unchanged operator/v1.0.0/operator-crds-1.0.0.tgz, unchanged operator/v1.0.0/operator-1.0.0.tgz, "+
		"published store-2.0.0/store-2.0.0.tgz, published platform/v3.0.0/platform-3.0.0.tgz")
}
