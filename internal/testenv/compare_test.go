package testenv

import (
	"strings"
	"testing"
)

const source = `
kind: Namespace
metadata: {name: home}
---
kind: Widget
metadata: {name: a, labels: {app: a}}
spec: {big: 9007199254740993, text: "on", empty: {}, list: [1, 2], template: {metadata: {labels: {app: a}}}}
`

// Every end-to-end verdict rests on Unfaithful, so it must see each kind of damage.
func TestUnfaithful(t *testing.T) {
	_, widget, _ := strings.Cut(source, "---")
	tests := []struct {
		name, from, to string
		allowed        bool
	}{
		{"stamps", "{app: a}}\n", "{app: a, helm.sh/chart: c-1, app.kubernetes.io/managed-by: Helm}, annotations: {helm.sh/chart: c-1}}\n", true},
		{"namespace filled in", "name: a,", "name: a, namespace: home,", true},
		{"other namespace", "name: a,", "name: a, namespace: away,", false},
		{"kept widget", "name: a,", "name: a, annotations: {helm.sh/resource-policy: keep},", false},
		{"empty annotations", "name: a,", "name: a, annotations: {},", false},
		{"stamped pods", "{app: a}}}}", "{app: a, helm.sh/chart: c-1}}}}", false},
		{"rounded", "993", "992", false},
		{"retyped", `"on"`, "on", false},
		{"null for empty", "empty: {}", "empty: null", false},
		{"dropped field", "empty: {},", "", false},
		{"reordered", "[1, 2]", "[2, 1]", false},
		{"dropped object", widget, "", false},
		{"twin", widget, widget + "---" + widget, false},
		{"home Namespace", widget, source, false},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if !strings.Contains(widget, test.from) {
				t.Fatalf("the source lacks %q", test.from)
			}
			rendered := Parse(t, strings.Replace(widget, test.from, test.to, 1))
			if changes := Unfaithful(Parse(t, source), rendered, "home"); (len(changes) == 0) != test.allowed {
				t.Errorf("allowed is %v, but the changes are %v", test.allowed, changes)
			}
		})
	}
}

func TestOwnedFieldsMustBeLeftOut(t *testing.T) {
	const (
		scaler = "\n---\n{kind: ScaledObject, metadata: {name: s}, spec: {scaleTargetRef: {name: a}}}"
		reader = "\n---\n{kind: Pod, metadata: {name: p}, spec: {secretKeyRef: {name: a, key: k}}}"
	)
	for _, test := range []struct {
		source, field string
		owned         bool
	}{
		{"{kind: Deployment, metadata: {name: a}, spec: {replicas: 2}}" + scaler, "replicas: 2", true},
		{"{kind: StatefulSet, metadata: {name: a}, spec: {replicas: 2}}" + scaler, "replicas: 2", false},
		{"{kind: ClusterRole, metadata: {name: a}, aggregationRule: {}, rules: []}", "rules: []", true},
		{"{kind: ClusterRole, metadata: {name: a}, rules: []}", "rules: []", false},
		{"{kind: APIService, metadata: {name: a}, spec: {caBundle: Cg==}}", "caBundle: Cg==", true},
		{"{kind: APIService, metadata: {name: a}, spec: {caBundle: Y2E=}}", "caBundle: Y2E=", false},
		{"{kind: Secret, metadata: {name: a}, data: {k: ''}}", "data: {k: ''}", true},
		{"{kind: Secret, metadata: {name: a}, data: {k: ''}}" + reader, "data: {k: ''}", false},
		{"{kind: Secret, metadata: {name: a}, type: kubernetes.io/tls, data: {tls.crt: ''}}", "data: {tls.crt: ''}", false},
	} {
		with, without := Parse(t, test.source), Parse(t, strings.Replace(test.source, test.field, "", 1))
		if mayStay, mayGo := Unfaithful(with, with, "home") == nil, Unfaithful(with, without, "home") == nil; mayStay == test.owned || mayGo != test.owned {
			t.Errorf("%s in %s: may stay %v, may go %v", test.field, test.source, mayStay, mayGo)
		}
	}
}
