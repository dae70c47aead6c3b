//go:build e2e

package e2e

import (
	"fmt"
	"maps"
	"os"
	"strings"
	"testing"

	"github.com/chartpack/chartpack/internal/testenv"
)

// With a values file of the source's own, only the helm program reads the chart.
func TestSliceKeepsALocalHelmChart(t *testing.T) {
	t.Parallel()
	const generator = "{apiVersion: builtin, kind: HelmChartInflationGenerator, metadata: {name: g}, name: near, releaseName: r, valuesFile: mine.yaml}"
	for _, kustomization := range []string{
		"helmCharts: [{name: near, releaseName: r, valuesFile: mine.yaml}]",
		"generators: [generators/near.yaml]",
		"generators: ['" + generator + "']",
	} {
		env := testenv.New(t)
		writeWordChart(t, env.Path("app", "charts", "near"), "near")
		testenv.WriteFile(t, env.Path("app", "kustomization.yaml"), kustomization+"\n")
		testenv.WriteFile(t, env.Path("app", "generators", "near.yaml"), generator+"\n")
		testenv.WriteFile(t, env.Path("app", "mine.yaml"), "word: mine\n")
		env.Fail("would delete the input", "chartpack", "slice", "app", "--enable-helm", "-o", "app/charts/near/templates", "--prune")
		env.Run("chartpack", "slice", "app", "--enable-helm", "-o", "app/charts/out", "--prune")
	}
}

func TestAKilledSliceLosesNoFile(t *testing.T) {
	t.Parallel()
	env := testenv.New(t)
	slice := func(edition, output string) []string {
		return []string{"slice", "-f", edition + ".yaml", "-o", output, "--prune", "--quiet"}
	}
	whole := map[string]map[string]string{}
	for _, edition := range []string{"old", "new"} {
		var source strings.Builder
		for i := range manyFiles {
			fmt.Fprintf(&source, "---\n{kind: Item, metadata: {name: '%d'}, edition: %s}\n", i, edition)
		}
		testenv.WriteFile(t, env.Path(edition+".yaml"), source.String()+"---\n{kind: Only, metadata: {name: "+edition+"}}")
		env.Run("chartpack", slice(edition, edition)...)
		whole[edition] = filesIn(t, env.Path(edition))
	}

	const attempts = 20
	for range attempts {
		env.Run("chartpack", slice("old", "out")...)
		cmd := env.Command("chartpack", slice("new", "out")...)
		testenv.Must(t, cmd.Start())
		ended := make(chan error, 1)
		go func() { ended <- cmd.Wait() }()
		for len(ended) == 0 {
			if first, _ := os.ReadFile(env.Path("out", "item-0.yaml")); string(first) != whole["old"]["item-0.yaml"] {
				_ = cmd.Process.Kill() // It may just have ended.
				break
			}
		}
		<-ended
		left := filesIn(t, env.Path("out"))
		if left["only-new.yaml"] != "" {
			continue // The kill came too late.
		}
		for name, old := range whole["old"] {
			if got := left[name]; got == "" || got != old && got != whole["new"][name] {
				t.Fatalf("%s is neither the old file nor the new one: %q", name, got)
			}
		}
		expectText(t, env.Run("chartpack", "slice", "-d", "out", "-r", "--stdout").Stderr, fmt.Sprint(manyFiles+1, " files"))
		env.Run("chartpack", "slice", "-f", "new.yaml", "-o", "out")
		whole["new"]["only-old.yaml"] = whole["old"]["only-old.yaml"]
		if again := filesIn(t, env.Path("out")); !maps.Equal(again, whole["new"]) {
			t.Errorf("the next run left %d files, not %d", len(again), len(whole["new"]))
		}
		return
	}
	t.Fatalf("none of %d kills came between the first file and the last", attempts)
}
