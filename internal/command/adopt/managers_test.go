package adopt

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/chartpack/chartpack/internal/testenv/treetest"
)

func liveObject(t *testing.T, text string) (*unstructured.Unstructured, managers) {
	t.Helper()
	live := &unstructured.Unstructured{Object: treetest.Parse(t, text).Value().(map[string]any)}
	all, err := readManagers(live)
	if err != nil {
		t.Fatal(err)
	}
	return live, all
}

func expectOwners(t *testing.T, all managers, want ...string) {
	t.Helper()
	var got []string
	for _, m := range all {
		m.fields.Leaves().Iterate(func(path fieldpath.Path) {
			if !strings.HasSuffix(path.String(), releaseNameKey) {
				got = append(got, fmt.Sprint(m.Manager, " ", m.Operation, " ", path))
			}
		})
	}
	if difference := cmp.Diff(want, got); difference != "" {
		t.Errorf("owners (-want +got):\n%s", difference)
	}
}

func TestClientSideApplyHandsOverWhatItAppliedButNotDefaults(t *testing.T) {
	live, all := liveObject(t, `
apiVersion: v1
metadata:
  annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"spec": {"ports": [{"port": 80, "name": "web"}], "tags": ["a"]}}'}
  managedFields:
  - manager: kubectl-client-side-apply
    operation: Update
    fieldsV1:
      f:spec:
        f:type: {}
        f:tags: {'v:"a"': {}, 'v:"b"': {}}
        f:ports: {'k:{"port":80,"protocol":"TCP"}': {f:name: {}, f:protocol: {}}, 'k:{"port":81,"protocol":"TCP"}': {f:name: {}}}
  - {manager: operator, operation: Update, fieldsV1: {f:spec: {f:address: {}}}}`)
	expectOwners(t, all.handedOver(live),
		`helm Apply .spec.ports[port=80,protocol="TCP"].name`, `helm Apply .spec.tags[="a"]`, "operator Update .spec.address")
}

func TestHandingOverTwiceChangesNothingMore(t *testing.T) {
	live, all := liveObject(t, `
apiVersion: v1
metadata:
  managedFields:
  - {manager: kubectl, operation: Apply, fieldsV1: {f:data: {f:a: {}}}}
  - {manager: helm, operation: Apply, fieldsV1: {f:data: {f:b: {}}}}
  - {manager: kubectl-create, operation: Update, fieldsV1: {f:data: {f:mine: {}}}}`)
	once := all.handedOver(live)
	expectOwners(t, once, "helm Apply .data.a", "helm Apply .data.b", "kubectl-create Update .data.mine")

	entries, err := once.entries()
	if err != nil {
		t.Fatal(err)
	}
	live.SetManagedFields(entries)
	if stored, err := readManagers(live); err != nil || !stored.handedOver(live).equal(once) {
		t.Errorf("a rerun would write again: %v", err)
	}
}

func TestHelmEndsUpTheOnlyOwnerOfWhatItSets(t *testing.T) {
	_, all := liveObject(t, `
metadata:
  managedFields:
  - {manager: helm, operation: Apply, fieldsV1: {f:spec: {f:image: {}, f:replicas: {}}}}
  - {manager: kubectl-edit, operation: Update, fieldsV1: {f:spec: {f:image: {}, f:extra: {}}}}
  - {manager: autoscaler, operation: Update, subresource: scale, fieldsV1: {f:spec: {f:replicas: {}}}}
  - {manager: injector, operation: Update, fieldsV1: {f:spec: {f:image: {}, f:bundle: {}}}}
  - {manager: kubectl, operation: Update, subresource: status, fieldsV1: {f:status: {f:ready: {}}}}`)
	expectOwners(t, all.leftToHelm("Deployment"),
		"helm Apply .spec.image", "helm Apply .spec.replicas", "injector Update .spec.bundle", "kubectl Update .status.ready")
	expectOwners(t, all.leftToHelm("Secret")[1:2], "kubectl-edit Update .spec.extra")
}
