//go:build e2e

package e2e

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/chartpack/chartpack/internal/testenv"
)

// controllerWrites plays the controllers of testdata/released/upgrades/owned.yaml. Each round writes other content.
func controllerWrites(t *testing.T, certificate string, round int) testenv.Objects {
	t.Helper()
	ca := base64.StdEncoding.EncodeToString([]byte(strings.Repeat(certificate, round)))
	return testenv.Parse(t, strings.NewReplacer("$CA", ca, "$N", fmt.Sprint(4+round)).Replace(`
{apiVersion: apps/v1, kind: Deployment, metadata: {name: by-hpa, namespace: owned}, spec: {replicas: $N}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: by-keda, namespace: owned}, spec: {replicas: $N}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: by-switch, namespace: owned}, spec: {replicas: $N}}
---
{apiVersion: v1, kind: Secret, metadata: {name: opaque, namespace: owned}, data: {tls.crt: $CA, named: $CA}}
---
{apiVersion: v1, kind: Secret, metadata: {name: plain, namespace: owned}, data: {token: $CA}}
---
{apiVersion: v1, kind: Secret, metadata: {name: tls, namespace: owned}, data: {tls.crt: $CA, tls.key: $CA}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: owned}, rules: [{apiGroups: [""], resources: [r$N], verbs: [get]}]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: owned}
webhooks: [{name: a.example.com, clientConfig: {caBundle: $CA}}, {name: b.example.com, clientConfig: {caBundle: $CA}}]
---
{apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1.metrics.example.com}, spec: {caBundle: $CA}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec: {conversion: {webhook: {clientConfig: {caBundle: $CA}}}}
`))
}

func asList(objects testenv.Objects) string {
	return testenv.JSON(map[string]any{"apiVersion": "v1", "kind": "List", "items": objects})
}

// expectWritten wants the live objects to have every field of written.
func expectWritten(t *testing.T, env *testenv.Env, after string, written testenv.Objects) {
	t.Helper()
	for _, change := range testenv.Diff(written, env.WithStdin(asList(written)).Get("--filename=-")) {
		if change.Want != testenv.Absent {
			t.Errorf("after %s: %s", after, change)
		}
	}
}

func TestOwnedFieldsSurviveUpgrades(t *testing.T) {
	t.Parallel()
	const autoscaling = "--set=workloads.bySwitch.autoscaling.enabled=true"
	chart, split := buildUpgrade(t, "owned"), buildUpgrade(t, "split")
	static := buildUpgrade(t, "split", edit{"chartpack.yaml", "crds: chart", "crds: dir"})
	sourceFile := releasedFile("upgrades", "owned.yaml")
	source := testenv.Parse(t, testenv.ReadFile(t, sourceFile))
	testenv.New(t).Run("chartpack", "diff", upgradePackage("owned"), chart.Package(), "--fail-on=breaking")

	eachHelmOnCluster(t, func(t *testing.T, env *testenv.Env) {
		for _, c := range []testenv.Chart{chart, split, static} {
			testenv.Faithful(t, source, env.Render(c, "owned"), "owned")
		}
		env.DefineKinds(source.OfKind("ScaledObject"))
		env.Run("kubectl", "create", "namespace", "owned")
		certificate := testenv.ReadFile(t, env.Run("kubectl", "config", "view", "--output=jsonpath={.clusters[0].cluster.certificate-authority}").Stdout)

		// scenario runs steps on a cluster that has none of the objects.
		type tools struct {
			helm  func(args ...string)
			write func(round int) testenv.Objects
			env   *testenv.Env
		}
		scenario := func(name string, steps func(*testing.T, tools)) {
			t.Run(name, func(t *testing.T) {
				env := env.For(t)
				defer env.Run("kubectl", "delete", "secrets,horizontalpodautoscalers", "--all", "--namespace=owned")
				defer env.Run("kubectl", "delete", "--ignore-not-found", "--filename="+sourceFile)
				steps(t, tools{func(args ...string) { env.Run("helm", append(args, "--namespace=owned")...) }, func(round int) testenv.Objects {
					written := controllerWrites(t, certificate, round)
					env.WithStdin(asList(written)).Run("kubectl", "apply", "--validate=false", "--server-side", "--force-conflicts", "--field-manager=controller", "--filename=-")
					return written
				}, env})
			})
		}

		scenario("new install", func(t *testing.T, s tools) {
			s.helm("install", "r", chart.Package(), autoscaling)
			written := s.write(1)
			s.helm("upgrade", "r", chart.Package(), autoscaling)
			expectWritten(t, s.env, "an upgrade", written)
			s.helm("upgrade", "r", chart.Package(), autoscaling)
			s.helm("rollback", "r", "2")
			expectWritten(t, s.env, "a rollback", written)

			// A revision stores the keys that it had to carry, so only the fields left out may change before a rollback.
			later := controllerWrites(t, certificate, 2)
			later = append(later.Where(func(o testenv.Object) bool { return o.Kind() != "Secret" || o.Name() == "plain" }), written.Find(t, "Secret/tls"))
			s.env.WithStdin(asList(later)).Run("kubectl", "apply", "--validate=false", "--server-side", "--force-conflicts", "--field-manager=controller", "--filename=-")
			s.helm("rollback", "r", "3")
			expectWritten(t, s.env, "a rollback past later writes", later)
		})

		fromOthers := func(t *testing.T, s tools, written testenv.Objects, upgrade func()) {
			upgrade()
			expectWritten(t, s.env, "the first upgrade", written)
			upgrade()
			expectWritten(t, s.env, "the second upgrade", written)
			written = s.write(2)
			upgrade()
			expectWritten(t, s.env, "later writes and an upgrade", written)
		}
		scenario("released", func(t *testing.T, s tools) {
			s.helm("install", "r", upgradePackage("owned"))
			fromOthers(t, s, s.write(1), func() { s.helm("upgrade", "r", chart.Package(), autoscaling) })
		})
		scenario("released with a CRD chart", func(t *testing.T, s tools) {
			s.helm("install", "crds", upgradePackage("split-crds"))
			s.helm("install", "r", upgradePackage("split"))
			written := s.write(1)
			s.helm("upgrade", "crds", split.CRDDir)
			s.helm("upgrade", "r", split.Package(), autoscaling, "--reuse-values")
			expectWritten(t, s.env, "an upgrade", written)
		})
		scenario("adopted", func(t *testing.T, s tools) {
			// After a client-side apply, kubectl would hand all fields to the controller that it plays here.
			s.env.Run("kubectl", "apply", "--server-side", "--filename="+sourceFile)
			written := s.write(1)
			plan := s.env.Run("chartpack", "adopt", "r", chart.Package(), "--namespace=owned", autoscaling, "--apply")
			expectText(t, plan.Stdout, "change fields of 0 objects")
			expectWritten(t, s.env, "adopt", written)
			fromOthers(t, s, written, func() { s.helm("upgrade", "r", chart.Package(), autoscaling) })
		})
		scenario("autoscaler switched on", func(t *testing.T, s tools) {
			s.helm("install", "r", chart.Package())
			for range 2 {
				s.helm("upgrade", "r", chart.Package(), autoscaling)
				expectData(t, s.env.Get("deployment/by-switch", "--namespace=owned")[0].Get("spec", "replicas"), "2")
			}
		})
	})
}
