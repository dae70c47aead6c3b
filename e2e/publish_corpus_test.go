//go:build corpus

package e2e

import (
	"testing"

	"github.com/chartpack/chartpack/internal/testenv"
)

func TestAWXInstallsFromWhereItWasPublished(t *testing.T) {
	t.Parallel()
	tree := testenv.CorpusTree(t, "awx-operator")
	repo, registry := host(t, tree.Dir, "v2.19.1"), testenv.StartRegistry(t)
	publishJSON(t, repo.WithStdin(registry.Password), append(withPassword(registry), "--to", "pages", "--url", repo.hub.PagesURL,
		"--accept", "floating-image")...)

	oneHelmOnCluster(t, "helm3", func(t *testing.T, env *testenv.Env) {
		env.Run("helm", "repo", "add", "acme", repo.hub.PagesURL)
		env.HelmLogin(registry)
		for _, from := range [][]string{{"acme/awx-operator"}, {"oci://" + registry.Host + "/charts/awx-operator", "--ca-file", registry.CAFile}} {
			env.Run("helm", append([]string{"install", "awx", "--version", "2.19.1", "--namespace", tree.Namespace, "--create-namespace"}, from...)...)
			installed := testenv.Parse(t, env.Run("helm", "get", "manifest", "awx", "--namespace", tree.Namespace).Stdout)
			for _, object := range installed {
				delete(object.Map("metadata", "annotations"), "chartpack/left-out") // Only a real cluster gets it.
			}
			testenv.Faithful(t, env.Kustomize(tree.Entry), installed, tree.Namespace)
			expectInstalled(t, env, installed, tree.Namespace)
			env.Run("helm", "uninstall", "awx", "--namespace", tree.Namespace)
		}
	})
}
