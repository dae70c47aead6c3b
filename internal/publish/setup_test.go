package publish

import (
	"testing"

	chart "helm.sh/helm/v4/pkg/chart/v2"

	"github.com/chartpack/chartpack/internal/helm/archive"
	"github.com/chartpack/chartpack/internal/helm/chartmeta"
)

func TestCommandsCarryThePackagesSetup(t *testing.T) {
	const (
		create = "kubectl get namespace ns >/dev/null 2>&1 || kubectl create namespace ns\n"
		crds   = "helm install web-crds oci://example.com/web-crds --version 1.0.0 --namespace ns"
		web    = "helm install web oci://example.com/web --version 1.0.0 --namespace ns"
		plain  = crds + " --create-namespace --wait\n" + web + " --create-namespace"
	)
	for setup, want := range map[string]string{
		"":                     plain,
		`{"clientSide": "x"}`:  plain,
		`{"clientSide": true}`: plain + " $(helm version --short | grep -q '^v3' || echo --server-side=false)",
		`{"namespace": {"labels": {"a": "b", "--all": "true"}, "annotations": {"c": "it's $HOME"}}, "features": [{"name": "f", "labels": {"off": "x"}}]}`: create +
			"kubectl label --overwrite namespace ns a=b\nkubectl annotate --overwrite namespace ns 'c=it'\\''s $HOME'\n" + plain,
		`{"namespace": {"labels": {"name": "x"}}}`: create + "kubectl label --overwrite namespace ns name=x\n" + crds + " --wait\n" + web,
	} {
		annotations := map[string]string{chartmeta.HomeNamespace: "ns", chartmeta.InstallSetup: setup}
		pkg := &archive.Package{Metadata: &chart.Metadata{Name: "web", Version: "1.0.0", Annotations: annotations}}
		if got := InstallOf("oci://example.com", pkg).After([]archive.CRDChart{{Name: "web-crds", Version: "1.0.0"}}); got != want {
			t.Errorf("with %s, got\n%s\nwant\n%s", setup, got, want)
		}
	}
}
