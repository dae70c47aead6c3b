//go:build e2e

package e2e

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"github.com/chartpack/chartpack/internal/testenv"
)

// adoptsABundlesCRDCharts has a sibling, another project's chart, and a subchart that is off.
func adoptsABundlesCRDCharts(t *testing.T, env *testenv.Env, namespace string) {
	source := func(name string) string {
		return testenv.WriteFile(t, env.Path(name+".yaml"), widgetCRD(name, "")+"---\n"+widget(name, "one"))
	}
	registry := testenv.StartRegistry(t)
	env.HelmLogin(registry)
	trust, theirs, ours := "--ca-file="+registry.CAFile, "oci://"+registry.Host+"/theirs", "oci://"+registry.Host+"/ours"
	queue := env.Build("queue", source("queue"), "--name=queue")
	env.Run("chartpack", "publish", queue.Package(), "--to", theirs, trust)
	config := env.Config(fmt.Sprintf(`- name: suite
  dependencies:
  - {chart: shop}
  - {chart: spare, condition: spare.enabled, enabled: false}
  - {name: queue, version: %s, repository: %q, digest: "sha256:%x"}
- {name: shop, source: %q}
- {name: spare, source: %q}`, testenv.ChartVersion, theirs, sha256.Sum256([]byte(testenv.ReadFile(t, queue.Package()))), source("shop"), source("spare")))
	env.Run("chartpack", "publish", config, "--version=2.0.0", "--to", ours, trust, "--output", env.Path("dist"))

	// The package needs only its sibling's CRD charts beside it, as its source did.
	expectText(t, env.Run("chartpack", "publish", env.Path("dist", "suite-2.0.0.tgz"), "--to", ours, trust).Stdout, "Unchanged: shop-crds 2.0.0", "Unchanged: suite 2.0.0")

	kubectlApply(env, namespace, widgetCRD("shop", ""), widgetCRD("queue", ""))
	env.AwaitCRDs()
	kubectlApply(env, namespace, widget("shop", "one"), widget("queue", "one"))
	live := func() testenv.Objects {
		return env.Get("-f", source("shop"), "-f", source("queue"), "-n", namespace)
	}
	before := live()
	expectText(t, env.Run("chartpack", "adopt", "ops", env.Path("dist", "suite"), "-n", namespace, trust).Stdout,
		"Release shop-crds, from the chart shop-crds 2.0.0", "Release queue-crds, from the chart queue-crds 1.2.3", "take over 4 objects", "create 0 objects")
	env.Fail("would both be the release shop-crds", "chartpack", "adopt", "shop-crds", env.Path("dist", "suite"), "-n", namespace, trust)

	adopt := []string{"adopt", "ops", ours + "/suite@2.0.0", "-n", namespace, trust, "--set=shop.crds.labels.team=shop", "--apply"}
	env.Run("chartpack", adopt...)
	expectText(t, env.Run("chartpack", adopt...).Stdout, "It is already in place.\n\nNothing to do")
	env.Fail("release shop-crds: is in place with other values", "chartpack", append(adopt, "--set=shop.crds.labels.team=other")...)
	after := live()
	testenv.Equal(t, essentials(before), essentials(after))
	crd := after.OfKind("CustomResourceDefinition")[0].Map("metadata")
	expectData(t, []any{crd.Get("annotations", "meta.helm.sh/release-name"), crd.Get("labels", "team")}, "[shop-crds, shop]")
	expectData(t, env.Run("helm", "list", "--short", "-n", namespace).Stdout, `"ops\nqueue-crds\nshop-crds\n"`)

	// A second bundle leaves the CRDs to the releases that have them.
	second := namespace + "-second"
	env.Run("kubectl", "create", "namespace", second)
	kubectlApply(env, second, widget("shop", "one"))
	adopt = []string{"adopt", "ops", env.Path("dist", "suite"), "-n", second, trust, "--apply"}
	env.Fail("belongs to the release shop-crds", "chartpack", adopt...)
	env.Run("chartpack", append(adopt, "--set=shop.crds.enabled=false,queue.crds.enabled=false")...)
	testenv.Equal(t, after, live())
	for _, u := range []upgrader{helm4ServerSide, helm3ClientSide} {
		u.upgrade(env, "shop-crds", env.Path("dist", "shop-crds"), "-n", namespace)
		u.upgrade(env, "ops", env.Path("dist", "suite"), "-n", namespace)
	}
}

func refusesASecondCopyOfASubchart(t *testing.T, env *testenv.Env, namespace string) {
	elsewhere, web := namespace+"-web", webDeployment("app: web", `image: "web:1"`)
	env.Run("kubectl", "create", "namespace", elsewhere)
	kubectlApply(env, namespace, settings)
	kubectlApply(env, elsewhere, web)
	suite := env.Build("suite", env.Config(fmt.Sprintf(`- {name: suite, dependencies: [{chart: base}, {chart: web, condition: web.enabled}]}
- {name: base, source: %q, homeNamespace: %s}
- {name: web, source: %q, homeNamespace: %s}`,
		testenv.WriteFile(t, env.Path("base.yaml"), settings), namespace, testenv.WriteFile(t, env.Path("web.yaml"), web), elsewhere)))

	adopt := []string{"adopt", "ops", suite.Dir, "-n", namespace, "--apply"}
	env.Fail("Deployment/web: runs in the namespace "+elsewhere+", so this would start a second copy", "chartpack", adopt...)
	env.Run("chartpack", append(adopt, "--set=web.enabled=false")...)
	expectData(t, len(env.Get("deployments", "-n", namespace)), "0")
}
