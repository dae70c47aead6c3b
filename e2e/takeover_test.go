//go:build e2e

package e2e

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chartpack/chartpack/internal/testenv"
)

func TestTakingOverFromAHandWrittenChart(t *testing.T) {
	t.Parallel()
	env := testenv.New(t)
	relay := testenv.Root("testdata", "takeover", "relay")

	// A project of helm create's shape keeps in kustomize what its chart gave at one time.
	created := env.Path("created")
	env.Run("helm", "create", created)
	manifests := env.Run("helm", "template", "created", created, "--skip-tests", "--set=replicaCount=2,image.tag=1.27").Stdout
	createdSource := testenv.WriteFile(t, env.Path("created.yaml"), manifests)

	helmified := env.Path("helmified")
	operator := filepath.Join(testenv.Example(), "config", "default")
	env.WithStdin(env.Run("kustomize", "build", operator).Stdout).Run("helmify", helmified)

	cluster := testenv.StartCluster(t)
	for _, c := range []struct {
		name, old, source, values string
		required                  []string
		// follower is the kind of an object that must follow the source.
		follower string
	}{
		{"relay", filepath.Join(relay, "old"), filepath.Join(relay, "source"),
			testenv.ReadFile(t, filepath.Join(relay, "values.yaml")), []string{"--set=clusterName=x"}, "Role"},
		{"created", created, createdSource, `{replicaCount: 3, image: {repository: mirror.example.com/web, tag: "1.30"},
  service: {type: NodePort, port: 8080},
  podLabels: {team: web}, resources: {limits: {cpu: 1}}, ingress: {enabled: true},
  autoscaling: {enabled: true, maxReplicas: 4}, serviceAccount: {name: web},
  livenessProbe: {httpGet: {path: /alive}}, volumes: [{name: cache, emptyDir: {}}],
  volumeMounts: [{name: cache, mountPath: /cache}]}`, nil, "Service"},
		{"helmified", helmified, operator, `{kubernetesClusterDomain: corp.example,
  controllerManager: {replicas: 2, serviceAccount: {annotations: {a: b}},
  manager: {image: {repository: mirror.example.com/operator, tag: v9}, args: [--leader-elect, --verbose],
    resources: {limits: {memory: 1Gi}}}}}`, nil, "ClusterRole"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			o := takeOver(t, c.old, c.source)
			o.required = c.required
			if !slices.ContainsFunc(o.followers(), func(target string) bool { return strings.Contains(target, c.follower+"/") }) {
				t.Errorf("no %s follows the source: %+v", c.follower, o.report.Pairs)
			}
			values := o.project.Values(c.values)
			testenv.EachHelm(t, func(t *testing.T, helm *testenv.Env) {
				o.expectEqual(t, helm, oldUse{strings.Repeat("long-", 10) + "end", nil})
				o.expectEqual(t, helm, oldUse{"blue", []string{values}})
				o.expectUpgrade(t, helm.WithCluster(cluster), values)
			})
		})
	}
	for name, expect := range map[string]func(*testing.T, *testenv.Env, takeover){
		"takeover-drops-lookup": expectThePasswordToStay, "account-lingers-on-upgrade": expectThePermissionsToStay,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			o := takeOverFault(t, name)
			testenv.EachHelm(t, func(t *testing.T, helm *testenv.Env) { expect(t, helm.WithCluster(cluster), o) })
		})
	}
}

// The comparison of these tests must see what it is there for.
func TestTheComparisonOfTakeoversSeesDifferences(t *testing.T) {
	const role = "{kind: Role, metadata: {name: a, labels: {a: b}}, rules: [{apiGroups: [''], resources: [pods], verbs: [get, list]}]}"
	const pod = "{kind: Pod, metadata: {name: a}, spec: {args: [a, b]}}"
	for _, c := range []struct {
		old, from, to string
		isAllowed     bool
	}{
		{role, "list]", "list, watch]", true},
		{role, "a: b", "a: b, c: d", true},
		{role, "get, ", "", false},
		{role, "verbs", "resourceNames: [one], verbs", false},
		{role, "a: b", "a: c", false},
		{pod, "a, b", "b, a", false},
		{pod, "name: a", "name: b", false},
		{pod, "name: a", "name: a, namespace: other", false},
		{pod, "Pod", "Job", false},
	} {
		changed := strings.Replace(c.old, c.from, c.to, 1)
		found := renderDifferences(testenv.Objects{testenv.ParseMap(t, c.old)}, testenv.Objects{testenv.ParseMap(t, changed)})
		if (len(found) == 0) != c.isAllowed {
			t.Errorf("%s: found %v", changed, found)
		}
	}
}
