//go:build corpus && long

package e2e

import (
	"regexp"
	"strings"
	"testing"

	"github.com/chartpack/chartpack/internal/testenv"
)

// Trees share cluster-scoped names, and kept CRDs remember their release, so each life has a cluster of its own.
func TestCorpusLifecycle(t *testing.T) {
	for _, tree := range testenv.Corpus(t) {
		t.Run(tree.Name, func(t *testing.T) {
			t.Parallel()
			env := testenv.New(t)
			source, args := env.Kustomize(tree.Entry, tree.Flags...), append([]string{tree.Entry, "--name", tree.Name}, tree.Flags...)
			if len(source.Where(func(o testenv.Object) bool { return strings.Contains(o.Name(), "${") })) > 0 {
				source, args = withVariables(t, env, tree, source)
			}
			first, next := buildPrinted(t, env, "1.0.0", args...), buildPrinted(t, env, "1.1.0", append(args, withNewTag(source)...)...)
			options := []testenv.ClusterOption{testenv.WithControllers}
			if callsOnlyServices(source) {
				options = append(options, testenv.WithWebhooks)
			}
			testenv.EachHelm(t, func(t *testing.T, env *testenv.Env) {
				cluster := testenv.StartCluster(t, options...)
				l := &life{t: t, env: env.WithCluster(cluster), cluster: cluster, source: source, first: first, next: next}
				l.live()
			})
		})
	}
}

// withVariables fills in a template whose names are placeholders, since no cluster takes it as it is.
func withVariables(t *testing.T, env *testenv.Env, tree testenv.Tree, source testenv.Objects) (testenv.Objects, []string) {
	t.Helper()
	var manifest strings.Builder
	for _, o := range source {
		// A variable may stand for a ConfigMap's whole data.
		if o.Text("data") != "" {
			delete(o, "data")
		}
		manifest.WriteString("---\n" + anyPlaceholder.ReplaceAllString(testenv.JSON(o), "filled") + "\n")
	}
	file := testenv.WriteFile(t, env.Path("filled.yaml"), manifest.String())
	return testenv.Parse(t, manifest.String()), []string{file, "--name", tree.Name}
}

var anyPlaceholder = regexp.MustCompile(`\$\{[^}]*\}`)
