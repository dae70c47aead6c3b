//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chartpack/chartpack/internal/testenv"
)

func workloadManifest(kind, name, spec string) string {
	return fmt.Sprintf(`---
apiVersion: apps/v1
kind: %s
metadata: {name: %[2]s, namespace: default}
spec:
  %[3]s
  selector: {matchLabels: {app: %[2]s}}
  template:
    metadata: {labels: {app: %[2]s}}
    spec: {containers: [{name: app, image: registry.example.com/app}]}
`, kind, name, spec)
}

// The API server refuses rollingUpdate beside any other type, so the switch must take it away.
func TestLiveStrategySwitch(t *testing.T) {
	t.Parallel()
	chart := testenv.New(t).WithStdin(
		workloadManifest("Deployment", "tuned", "strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1}}")+
			workloadManifest("Deployment", "plain", "")+
			workloadManifest("StatefulSet", "store", ""),
	).Build("apps", "-", "--name=apps")

	eachHelmOnCluster(t, func(t *testing.T, env *testenv.Env) {
		upgrade := []string{"upgrade", "--install", "apps", chart.Package(), "--namespace=default"}
		spec := func(id string) testenv.Object { return env.Get(id, "--namespace=default")[0].Map("spec") }
		env.Run("helm", upgrade...)

		env.Run("helm", append(upgrade, "--set=workloads.tuned.strategy.type=Recreate")...)
		expectData(t, spec("deployment/tuned")["strategy"], "{type: Recreate}")

		// The others have the server's default rollingUpdate. Nobody owns that, so server-side
		// apply cannot remove it, whatever a chart renders. The chart must name the way out.
		expectText(t, testenv.ReadFile(t, chart.File("README.md")), "--server-side=false")
		upgrade = append(upgrade, clientSide(env)...)
		env.Run("helm", append(upgrade, "--set=workloads.plain.strategy.type=Recreate")...)
		expectData(t, spec("deployment/plain")["strategy"], "{type: Recreate}")
		expectData(t, spec("deployment/tuned").Get("strategy", "rollingUpdate", "maxSurge"), "1")

		env.Run("helm", append(upgrade, "--set=workloads.store.strategy.type=OnDelete")...)
		expectData(t, spec("statefulset/store")["updateStrategy"], "{type: OnDelete}")

		t.Log("The command that diff gives lets a hand-written chart make the same change")
		old := chartOf(t, workloadManifest("StatefulSet", "queue", ""))
		current := chartOf(t, workloadManifest("StatefulSet", "queue", "updateStrategy: {type: OnDelete}"))
		env.Run("helm", "install", "queue", old, "--namespace=default")
		_, remedy, _ := strings.Cut(env.Run("chartpack", "diff", old, current).Stdout, "First run `")
		remedy, _, _ = strings.Cut(remedy, "`")
		env.Shell(strings.Replace(remedy, "NAME", "queue --namespace=default", 1))
		env.Run("helm", "upgrade", "queue", current, "--namespace=default")
	})
}
