//go:build corpus

package e2e

import (
	"strings"
	"testing"

	"github.com/chartpack/chartpack/internal/testenv"
)

func TestKubebuilderInstallsWithoutCertManager(t *testing.T) {
	t.Parallel()
	chart := corpusChart(t, testenv.CorpusTree(t, "kubebuilder-v4"))
	expectText(t, testenv.ReadFile(t, chart.File("README.md")), "To do without cert-manager, set certificates.metricsCerts.mode")
	oneHelmOnCluster(t, "helm3", func(t *testing.T, env *testenv.Env) {
		install := []string{"upgrade", "--install", "project", chart.Package(), "--namespace=shop", "--create-namespace"}
		env.Fail("cert-manager.io", "helm", install...)
		generate := env.Values("certificates: {servingCert: {mode: generate}, metricsCerts: {mode: generate}}")
		ca := ""
		for range 2 {
			env.Run("helm", append(install, generate)...)
			if ca == "" {
				ca = env.Get("secret/webhook-server-cert", "--namespace=shop")[0].Text("data", "ca.crt")
			}
			configs := clientConfigs(env.Get("validatingwebhookconfigurations,mutatingwebhookconfigurations,crds")...)
			for _, config := range configs {
				if ca == "" || config["caBundle"] != ca {
					t.Errorf("%s lacks the first revision's CA", testenv.JSON(config["service"]))
				}
			}
			if !strings.Contains(testenv.JSON(configs), `"/convert"`) || !strings.Contains(testenv.JSON(configs), `"/mutate-`) {
				t.Errorf("too few webhooks: %s", testenv.JSON(configs))
			}
		}
		expectInstalled(t, env, env.Render(chart, "shop", generate), "shop")
	})
}
