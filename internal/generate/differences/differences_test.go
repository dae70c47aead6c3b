package differences

import (
	"strings"
	"testing"

	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

func parse(t *testing.T, text string) *object.Object {
	t.Helper()
	root, err := helm.ParseYAML([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return object.New(root)
}

func TestOwnedFields(t *testing.T) {
	const (
		deployment = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: a}, spec: {replicas: 2}}"
		secret     = "{apiVersion: v1, kind: Secret, metadata: {name: a}, "
		service    = "{apiVersion: apiregistration.k8s.io/v1, kind: APIService, "
		injected   = service + "metadata: {annotations: {cert-manager.io/inject-ca-from: a/b}}, "
		role       = "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, rules: []"
		scaler     = "{apiVersion: keda.sh/v1alpha1, kind: ScaledObject, spec: {scaleTargetRef: {name: a}}, metadata: "
		pod        = "{apiVersion: v1, kind: Pod, spec: {volumes: [{secret: {secretName: a, items: [{key: k}]}}]}}"
	)
	// A required field is marked with !.
	for _, test := range []struct{ object, beside, want string }{
		{deployment, scaler + "{namespace: home}}", "spec.replicas"},
		{deployment, scaler + "{namespace: other}}", ""},
		{role + ", aggregationRule: {}}", "", "rules"},
		{role + "}", "", ""},
		{service + "spec: {caBundle: Cg==}}", "", "spec.caBundle"},
		{service + "spec: {caBundle: Y2E=}}", "", ""},
		{injected + "spec: {caBundle: Y2E=}}", "", "spec.caBundle"},
		{injected + "spec: {caBundle: LS0tLS1CRUdJTg==}}", "", ""},
		{injected + "spec: {caBundle: '${CA}'}}", "", ""},
		{secret + "data: {k: '', l: '', m: eA==}}", pod, "data.k! data.l"},
		{secret + "data: {k: ''}, stringData: {k: x}}", "", ""},
		{secret + "data: {k: ''}, immutable: true}", "", ""},
		{secret + "type: kubernetes.io/basic-auth, stringData: {password: '', other: null}}", "", "stringData.other stringData.password!"},
	} {
		objects := []*object.Object{parse(t, test.object)}
		if test.beside != "" {
			objects = append(objects, parse(t, test.beside))
		}
		owned := NewOwners("home", objects).Of(objects[0])
		rest, wanted := LeaveOut(objects[0].Tree, owned), strings.Fields(test.want)
		if len(owned) != len(wanted) {
			t.Errorf("%s: got %v, want %v", test.object, owned, wanted)
		}
		for _, field := range wanted {
			text, required := strings.CutSuffix(field, "!")
			if path := tree.Keys(strings.Split(text, ".")...); (rest.At(path) != nil) != required {
				t.Errorf("%s: want %s, but %s is left", test.object, field, rest.JSON())
			}
		}
	}
}

func TestIsHashedName(t *testing.T) {
	long := strings.Repeat("a", 51)
	for names, want := range map[[2]string]bool{
		{"job-0123456789", "job"}: true, {long + "-abcdef0123", long + "-tail"}: true,
		{"job", "job"}: false, {"job-012345678g", "job"}: false, {"job-012345678", "job"}: false, {"jo-0123456789", "job"}: false,
	} {
		if IsHashedName(names[0], names[1]) != want {
			t.Errorf("%v: want %v", names, want)
		}
	}
}

func TestRemoveTakesOnlyTheChartsHashes(t *testing.T) {
	const job = "{apiVersion: batch/v1, kind: Job, metadata: {name: NAME}, spec: {template: {METADATA spec: {containers: [{name: a}]}}}}"
	with := func(name, metadata string) *object.Object {
		return parse(t, strings.NewReplacer("NAME", name, "METADATA", metadata).Replace(job))
	}
	hashes := Hashes{Annotations: []string{"checksum/a"}, SourceNames: map[string]string{"a-0123456789": "a"}}
	for _, test := range [][2]*object.Object{
		{with("a-0123456789", "metadata: {annotations: {checksum/a: x}},"), with("a", "")},
		{with("b-0123456789", "metadata: {annotations: {checksum/a: x, checksum/b: x}},"), with("b-0123456789", "metadata: {annotations: {checksum/b: x}},")},
	} {
		if got := hashes.Remove(test[0]); !tree.Equal(got.Tree, test[1].Tree) || got.ID != test[1].ID {
			t.Errorf("got %s, want %s", got.Tree.JSON(), test[1].Tree.JSON())
		}
	}
}
