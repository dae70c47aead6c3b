package namespace

import (
	"testing"

	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/testenv/treetest"
)

func parseAll(t *testing.T, manifests ...string) (objects []*object.Object) {
	t.Helper()
	for _, manifest := range manifests {
		objects = append(objects, object.New(treetest.Parse(t, manifest)))
	}
	return objects
}

func TestWhichLabelsOnlyDescribe(t *testing.T) {
	for label, want := range map[[2]string]bool{
		{"app.kubernetes.io/name", "web"}: true, {"control-plane", "controller-manager"}: true, {"env", "production"}: true,
		{"istio-injection", "disabled"}: false, {"istio.io/rev", "1-20"}: false, {"pod-security.kubernetes.io/enforce", "baseline"}: false,
	} {
		if OnlyDescribes(label[0], label[1]) != want {
			t.Errorf("%v: want %v", label, want)
		}
	}
	for spec, want := range map[string]bool{
		"{ingress: [{from: [{namespaceSelector: {matchLabels: {tier: a}}}]}]}":             true,
		"{ruleNamespaceSelector: {matchExpressions: [{key: tier, operator: Exists}]}}":     true,
		"{allowedRoutes: {namespaces: {selector: {matchLabels: {tier: a}}}}}":              true,
		`{expression: "namespaceObject.metadata.labels.tier == 'a'"}`:                      true,
		`{config: "namespaceSelector:\n  matchLabels: {tier: a}"}`:                         true,
		`{config: "labels: {tier: a}\nnamespaceSelector: {}\n---\ntier: b"}`:               false,
		"{selector: {matchLabels: {tier: a}}, namespaceSelector: {matchLabels: {env: a}}}": false,
	} {
		if SelectsBy(parseAll(t, "{apiVersion: a.io/v1, kind: A, metadata: {name: a}, spec: "+spec+"}"), "tier") != want {
			t.Errorf("%s: want %v", spec, want)
		}
	}
}

func TestAMistypedHome(t *testing.T) {
	const (
		placed   = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: a, namespace: web}, spec: {template: {spec: {serviceAccountName: a, containers: [{name: a}]}}}}"
		unplaced = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: b}, spec: {template: {spec: {serviceAccountName: a, containers: [{name: a}]}}}}"
		loose    = "{apiVersion: v1, kind: ConfigMap, metadata: {name: c}}"
		system   = "{apiVersion: v1, kind: ConfigMap, metadata: {name: c, namespace: kube-system}}"
		binding  = "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: a}, subjects: [{kind: ServiceAccount, name: a, namespace: web}]}"
	)
	for _, test := range []struct {
		home, want string
		manifests  []string
	}{
		{"web", "", []string{placed}},
		{"wbe", "web", []string{placed}},
		{"wbe", "web", []string{placed, loose}},
		{"wbe", "web", []string{unplaced, binding}},
		{"web", "", []string{unplaced, binding}},
		{"any", "", []string{unplaced}},
		{"any", "", []string{unplaced, placed}},
		{"any", "", []string{loose, system}},
	} {
		if got := (Home{Name: test.home}).Meant(parseAll(t, test.manifests...)); got != test.want {
			t.Errorf("with the home %s, %q suggest %q, want %q", test.home, test.manifests, got, test.want)
		}
	}
}
