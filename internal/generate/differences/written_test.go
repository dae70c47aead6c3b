package differences

import (
	"strings"
	"testing"

	"github.com/chartpack/chartpack/internal/manifest/object"
)

const rbac = "{apiVersion: rbac.authorization.k8s.io/v1, "

// allowing is a role of that kind with one rule, and its binding to a ServiceAccount.
func allowing(kind, rule string) []string {
	return []string{
		rbac + "kind: " + kind + ", metadata: {name: r}, rules: [{apiGroups: ['*'], " + rule + "}]}",
		rbac + "kind: " + kind + "Binding, roleRef: {kind: " + kind + ", name: r}, subjects: [{kind: ServiceAccount, name: s}]}",
	}
}

func ownersOf(t *testing.T, text string, beside []string) (*Owners, *object.Object) {
	t.Helper()
	objects := []*object.Object{parse(t, text)}
	for _, other := range beside {
		objects = append(objects, parse(t, other))
	}
	return NewOwners("home", objects), objects[0]
}

func TestTheRolesOfKeys(t *testing.T) {
	const (
		config = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, "
		secret = "{apiVersion: v1, kind: Secret, metadata: {name: a}, "
		pod    = "{apiVersion: v1, kind: Pod, spec: "
	)
	named := allowing("Role", "resources: [configmaps, secrets], verbs: [patch], resourceNames: [a]")
	all := allowing("ClusterRole", "resources: ['*'], verbs: ['*']")
	for _, test := range []struct {
		name, object string
		beside       []string
		want         string
	}{
		{"ordinary config", config + "data: {k: x}}", nil, ""},
		{"an empty key that others may fill", config + "data: {k: ''}}", nil, "k=shared"},
		{"an operator's config", config + "data: {k: x, l: ''}}", all, "l=shared k=shared"},
		{"an operator's empty ConfigMap", config + "data: {k: ''}}", all, "k=initial"},
		{"named", config + "data: {k: x}}", named, "k=initial"},
		{"named, with an empty key", config + "data: {k: x, l: ''}}", named, "l=initial k=shared"},
		{"mounted", config + "data: {k: ''}}", append(named, pod+"{volumes: [{configMap: {name: a}}]}}"), "k=demanded"},
		{"immutable", config + "data: {k: ''}, immutable: true}", named, ""},
		{"only read", config + "data: {k: x}}", allowing("Role", "resources: [configmaps], verbs: [get, create]"), ""},
		{"another's name", config + "data: {k: x}}", allowing("Role", "resources: [configmaps], verbs: [update], resourceNames: [b]"), ""},
		{"another namespace", strings.Replace(config, "name: a", "name: a, namespace: b", 1) + "data: {k: x}}", named, ""},
		{"a role that is not bound", config + "data: {k: x}}", named[:1], ""},
		{"a role for people", config + "data: {k: x}}", []string{named[0], strings.Replace(named[1], "ServiceAccount", "Group", 1)}, ""},
		{"a default role", config + "data: {k: x}}", []string{strings.Replace(all[1], "name: r", "name: edit", 1)}, "k=shared"},
		{"an aggregated role", config + "data: {k: x}}", []string{
			all[1], strings.Replace(all[0], "name: r", "name: part, labels: {a: b}", 1),
			rbac + "kind: ClusterRole, metadata: {name: r}, aggregationRule: {clusterRoleSelectors: [{matchLabels: {a: b}}]}}",
		}, "k=shared"},
		{"a Secret's empty key", secret + "stringData: {k: '', l: x}}", nil, "k=absent"},
		{"a type's key", secret + "type: kubernetes.io/tls, data: {tls.crt: ''}}", nil, "tls.crt=demanded"},
		{"a pod's key", secret + "data: {k: ''}}", []string{pod + "{env: [{secretKeyRef: {name: a, key: k}}]}}"}, "k=demanded"},
		{"an optional key", secret + "data: {k: ''}}", []string{pod + "{env: [{secretKeyRef: {name: a, key: k, optional: true}}]}}"}, "k=absent"},
		{"a key that is rotated", secret + "stringData: {k: x}}", named, "k=initial"},
		{"a key that the user gives", secret + "stringData: {k: chartpack-stand-in}}", named, ""},
	} {
		owners, o := ownersOf(t, test.object, test.beside)
		var got []string
		for _, key := range owners.Keys(o) {
			got = append(got, key.Name+"="+string(key.Role))
		}
		if strings.Join(got, " ") != test.want {
			t.Errorf("%s: got %v, want %s", test.name, got, test.want)
		}
	}
}

func TestOnlyAClusterRoleBindingLetsAProgramSetAPolicy(t *testing.T) {
	const (
		webhooks = "{apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration, metadata: {name: a}}"
		rule     = "resources: [mutatingwebhookconfigurations], verbs: [update]"
	)
	for want, beside := range map[Role][]string{
		"": allowing("Role", rule), Shared: allowing("ClusterRole", rule), Initial: allowing("ClusterRole", rule+", resourceNames: [a]"),
	} {
		if owners, o := ownersOf(t, webhooks, beside); owners.PolicyRole(o) != want {
			t.Errorf("got %q, want %q", owners.PolicyRole(o), want)
		}
	}
}
