//go:build e2e

package e2e

import (
	"testing"

	"github.com/chartpack/chartpack/internal/testenv"
)

func TestHelmRendersTheGoldenChart(t *testing.T) {
	t.Parallel()
	golden := testenv.Root("testdata", "golden", "web-operator")
	testenv.EachHelm(t, func(t *testing.T, env *testenv.Env) {
		env.Run("helm", "lint", "--strict", golden)
		want := testenv.Parse(t, env.Run("kustomize", "build", testenv.Root("examples", "web-operator", "config", "default")).Stdout)
		// The chart leaves out the Namespace.
		if got := env.Template(golden, "web-system"); len(got) != len(want)-1 {
			t.Errorf("the golden chart renders %d objects, and kustomize builds %d", len(got), len(want))
		}
	})
}
