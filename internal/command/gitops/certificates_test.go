package gitops

import (
	"strings"
	"testing"

	"github.com/chartpack/chartpack/internal/testenv/treetest"
)

func TestArgoWarnsOfGeneratedCertificates(t *testing.T) {
	for values, want := range map[string]string{
		"{certificates: {serving: {mode: generate}, metrics: {mode: existing}}}": "set certificates.serving.mode to generate",
		"{operator: {certificates: {serving: {mode: generate}}}}":                "set operator.certificates.serving.mode to generate",
		"{certificates: {serving: {mode: certManager}}, site: {mode: generate}}": "",
	} {
		releases := []*Release{{Name: "web", Namespace: "web", Chart: "web", Version: "1.0.0", Values: treetest.Parse(t, values)}}
		got := strings.Join(argo(t, releases, "oci://example.com/charts", ArgoOptions{}).Warnings, "\n")
		if !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s: the warnings are %q, want %q", values, got, want)
		}
	}
}
