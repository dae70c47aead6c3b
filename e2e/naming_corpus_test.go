//go:build corpus && long

package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/chartpack/chartpack/internal/testenv"
)

// The build proves each tree under two release names. This checks, with the real Helm, that two releases share only what the build said.
func TestCorpusWithNaming(t *testing.T) {
	t.Parallel()
	for _, tree := range testenv.Corpus(t) {
		t.Run(tree.Name, func(t *testing.T) {
			t.Parallel()
			env := testenv.New(t)
			config := "- {name: " + tree.Name + ", source: " + tree.Entry + ", naming: {release: " + tree.Name + "}}"
			chart := env.Build(tree.Name, append([]string{env.Config(config), "--json",
				"--accept=secret-without-mode", "--accept=job-may-block-upgrade", "--accept=unfilled-placeholder", "--accept=webhook-refuses-object",
			}, tree.Flags...)...)
			if output := chart.Build.Stdout; strings.Contains(output, "dangling-reference") || strings.Contains(output, "selector-spans-releases") {
				t.Error(output)
			}
			render := func(release string) testenv.Objects {
				flags := []string{"template", release, chart.Dir, "--namespace=away"}
				if strings.Contains(testenv.ReadFile(t, chart.File("values.yaml")), "\ncrds:") {
					flags = append(flags, "--set=crds.enabled=false")
				}
				return testenv.Parse(t, env.Run("helm", flags...).Stdout)
			}
			if strings.Contains(chart.Build.Stdout, "required-value") {
				return
			}
			first := render(strings.Repeat("a", 53)).IDs()
			for _, o := range render(strings.Repeat("a", 52) + "b") {
				if slices.Contains(first, o.ID()) && !strings.Contains(chart.Build.Stdout, "can own "+o.Kind()+"/"+o.Name()) {
					t.Errorf("two releases share %s, and the build did not say so", o.ID())
				}
			}
		})
	}
}
