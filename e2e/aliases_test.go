//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"github.com/chartpack/chartpack/internal/testenv"
)

const aliasesConfig = `apiVersion: chartpack/v1
charts:
- {name: web, source: web}
- name: pair
  starter: starter
  dependencies:
  - {chart: web, alias: blue, condition: blue.enabled}
  - {chart: web, alias: green, condition: green.enabled, enabled: false}
`

func TestTwoAliasesNeverRenderOneObject(t *testing.T) {
	t.Parallel()
	env := testenv.New(t)
	crd := func(plural, kind string) string {
		return "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: " + plural + ".example.com}\n" +
			"spec: {group: example.com, scope: Namespaced, names: {kind: " + kind + ", plural: " + plural + "}, versions: [{name: v1}]}\n"
	}
	const theirs = "starter/charts/cache/"
	for file, text := range map[string]string{
		"chartpack.yaml": aliasesConfig,
		"web/all.yaml":   crd("widgets", "Widget") + "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}",
		"starter/Chart.yaml": "dependencies: [{name: cache, version: 1.0.0, alias: hot}, " +
			"{name: cache, version: 1.0.0, alias: cold, condition: cold.enabled}]",
		"starter/values.yaml":  "cold: {enabled: false}",
		theirs + "Chart.yaml":  "{apiVersion: v2, name: cache, version: 1.0.0}",
		theirs + "crds/c.yaml": crd("caches", "Cache"),
		theirs + "templates/all.yaml": "# Two documents.\n---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ .Values.name | default .Chart.Name }}\n" +
			"---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: hook, annotations: {helm.sh/hook: pre-install}}\n",
	} {
		testenv.WriteFile(t, env.Path(file), text)
	}
	env.Run("chartpack", "build", "--version=1.0.0")
	pair := env.Path("dist", "pair-1.0.0.tgz")

	testenv.EachHelm(t, func(t *testing.T, env *testenv.Env) {
		env.Run("helm", "lint", pair)
		env.Run("helm", "template", pair, "--set=blue.enabled=false,green.enabled=true")
		env.Fail("blue and green are both the chart web, and both render ConfigMap/settings", "helm", "template", pair, "--set=green.enabled=true")
		renamed := env.Values("green: {enabled: true, patches: [{target: ConfigMap/settings, delete: true}]}")
		env.Fail("both render CustomResourceDefinition/widgets.example.com", "helm", "template", pair, renamed)
		env.Run("helm", "template", pair, renamed, "--set=green.crds.enabled=false")

		expectText(t, env.Run("helm", "template", pair, "--set=cold.enabled=true").Stdout, "name: cold", "name: hot")
		env.Fail("hot and cold are both the chart cache, and both render ConfigMap/hot", "helm", "template", pair, "--set=cold.enabled=true,cold.name=hot")
	})

	testenv.WriteFile(t, env.Path("chartpack.yaml"), strings.Replace(aliasesConfig, ", enabled: false", "", 1))
	env.Fail("blue and green are both the chart web", "chartpack", "build", "--version=1.0.0")
}
