package gitops

import (
	"strings"
	"testing"

	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
	"github.com/chartpack/chartpack/internal/testenv/treetest"
)

func TestArgoLeavesFilledKeysAlone(t *testing.T) {
	for data, want := range map[string]string{
		`{tls.crt: "", tls.key: eA==}`:   "[{kind: Secret, name: tls, namespace: web, jsonPointers: [/data/tls.crt]}]",
		`{tls.crt: eA==, tls.key: eA==}`: "",
	} {
		var secret helm.Resource
		secret.Object = object.New(treetest.Parse(t, "{apiVersion: v1, kind: Secret, metadata: {name: tls}, type: kubernetes.io/tls, data: "+data+"}"))
		release := &Release{Name: "web", Namespace: "web", Chart: "web", Version: "1.0.0", Values: tree.NewMap(), resources: []helm.Resource{secret}}
		spec := argo(t, []*Release{release}, "oci://example.com/charts", ArgoOptions{}).Objects[0].Get("spec")
		ignored := spec.Get("ignoreDifferences")
		if want == "" && ignored != nil || want != "" && !tree.Equal(ignored, treetest.Parse(t, want)) {
			t.Errorf("with %s, it ignores %s", data, ignored.JSON())
		}
		if options := spec.Get("syncPolicy", "syncOptions").JSON(); strings.Contains(options, "RespectIgnoreDifferences=true") != (want != "") {
			t.Errorf("with %s, the sync options are %s", data, options)
		}
	}
}
