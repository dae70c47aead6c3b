//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"github.com/chartpack/chartpack/internal/testenv"
)

// namedShop builds testdata/naming/shop.yaml with further lines of config.
func namedShop(t *testing.T, lines string) (chart testenv.Chart, config string) {
	t.Helper()
	env := testenv.New(t)
	config = env.Config(`- name: shop
  source: ` + testenv.Root("testdata", "naming", "shop.yaml") + `
  metadata: {version: 1.2.3}
  exclude: [Job/*]
  secrets: {Secret/*: keep}
` + lines)
	return env.Build("shop", config), config
}

func TestNaming(t *testing.T) {
	t.Parallel()
	chart, _ := namedShop(t, "  naming: {release: shop}")
	env := testenv.New(t).WithCluster(testenv.StartCluster(t, testenv.WithControllers))
	env.DefineKinds(env.Render(chart, "home").OfKind("Certificate", "Issuer", "ServiceMonitor"))
	t.Run("adopt", func(t *testing.T) { testAdoptionWithNaming(t, env.For(t), chart) })
	testenv.EachHelm(t, func(t *testing.T, helm *testenv.Env) {
		t.Parallel()
		testReleasesShareANamespace(t, env.For(t).WithHelm(helm.Helm), chart)
	})
}

func testReleasesShareANamespace(t *testing.T, env *testenv.Env, chart testenv.Chart) {
	namespace := "--namespace=" + env.Helm
	values := env.Values(`
crds: {enabled: false}
certificates: {shopServing: {mode: generate}}
workloads: {shopWeb: {podDisruptionBudget: {enabled: true}}, shopWorker: {service: {enabled: true}, autoscaling: {enabled: true}}}`)
	long := "4." + strings.Repeat("x", 45) + env.Helm
	releases := []string{long + "a", long + "b"}
	for _, release := range releases {
		env.Run("helm", "install", release, chart.Package(), namespace, "--create-namespace", values)
	}

	t.Log("The controllers can make each workload's pod, and each Service selects one pod, of its own release")
	env.Await("the pods of both releases", testenv.Count(6), "pods", namespace)
	for _, service := range env.Get("services", namespace) {
		var selector []string
		for key := range service.Map("spec", "selector") {
			selector = append(selector, key+"="+service.Text("spec", "selector", key))
		}
		pods := env.Get("pods", namespace, "--selector="+strings.Join(selector, ","))
		if len(pods) != 1 || pods[0].Text("metadata", "labels", "app.kubernetes.io/instance") != service.Text("metadata", "annotations", "meta.helm.sh/release-name") {
			t.Errorf("%s selects %v", service.Name(), pods.IDs())
		}
	}

	t.Log("One release upgrades, rolls back and goes, and the other still has all that its pod names")
	env.Run("helm", "upgrade", releases[0], chart.Package(), namespace, values, "--set=configMaps.shopFrozen.data.more=x")
	env.Run("helm", "rollback", releases[0], namespace)
	env.Run("helm", "uninstall", releases[0], namespace)
	pod := env.Get("deployment/"+releases[1]+"-shop-web", namespace)[0].Map("spec", "template", "spec")
	account, password := pod.Text("serviceAccountName"), pod.Text("containers", 0, "args", 2)
	database, _, _ := strings.Cut(strings.TrimPrefix(pod.Text("containers", 0, "args", 0), "--database="), ":")
	env.Get(namespace, "serviceaccount/"+account, "secret/"+password, "service/"+database, "configmap/"+pod.Text("volumes", 0, "configMap", "name"),
		"pvc/"+pod.Text("volumes", 2, "persistentVolumeClaim", "claimName"), "secret/"+pod.Text("volumes", 3, "secret", "secretName"))
	env.Run("kubectl", "auth", "can-i", "get", "secret/"+password, namespace, "--as=system:serviceaccount:"+env.Helm+":"+account)
}

func testAdoptionWithNaming(t *testing.T, env *testenv.Env, withInstanceLabel testenv.Chart) {
	env.Run("kubectl", "create", "namespace", "home")
	env.Run("kubectl", "apply", "--filename", testenv.Root("testdata", "naming", "shop.yaml"))
	uid := env.Get("deployment/shop-web", "--namespace=home")[0].Text("metadata", "uid")
	expectText(t, env.Try("chartpack", "adopt", "shop", withInstanceLabel.Dir).Stdout, "instanceLabel: false", "Cannot adopt")

	chart, _ := namedShop(t, "  crds: chart\n  naming: {release: shop, instanceLabel: false}")
	expectText(t, env.Try("chartpack", "adopt", "blue", chart.Dir).Stdout, "are the source's under the name shop", "Cannot adopt")
	env.Run("chartpack", "adopt", "shop", chart.Dir, "--crd-release=kinds", "--apply")
	expectData(t, env.Get("deployment/shop-web", "--namespace=home")[0].Text("metadata", "uid"), "'"+uid+"'")
	expectData(t, env.Get("crd/orders.example.com")[0].Text("spec", "conversion", "webhook", "clientConfig", "service", "name"), "shop-web")
}

func TestDiffAndGitOpsWithNaming(t *testing.T) {
	t.Parallel()
	env := testenv.New(t)
	before, _ := namedShop(t, "  crds: chart")
	after, config := namedShop(t, "  crds: chart\n  naming: {release: shop, instanceLabel: false}")
	output := env.Run("chartpack", "diff", before.Dir, after.Dir).Output()
	if strings.Count(output, "Deployment/") != strings.Count(output, "Deployment/other-")*2 {
		t.Errorf("under the source's release, naming changes a workload:\n%s", output)
	}
	expectText(t, env.Try("chartpack", "diff", before.Dir, after.Dir, "--release=blue").Output(), "blue-shop-web")

	store, _ := namedShop(t, "  naming: {release: store}")
	changed, _ := namedShop(t, "  naming: {release: store, labels: {ConfigMap/settings: {a: b}}}")
	expectText(t, env.Try("chartpack", "diff", store.Dir, changed.Dir).Output(), "ConfigMap/settings")

	flux := env.Run("chartpack", "gitops", "flux", config, "--repo=oci://127.0.0.1:1/charts", "--release=blue", "--set=fullnameOverride=store")
	releases := testenv.Parse(t, flux.Stdout).OfKind("HelmRelease")
	for _, release := range releases {
		expectData(t, release.Text("spec", "values", "fullnameOverride"), "store")
	}
	expectData(t, len(releases), "2")
}
