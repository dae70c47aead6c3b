package registry

import (
	"testing"

	chart "helm.sh/helm/v4/pkg/chart/v2"

	"github.com/chartpack/chartpack/internal/helm/archive"
	"github.com/chartpack/chartpack/internal/publish"
)

func TestAnImageIsKnownInAnySpelling(t *testing.T) {
	for _, test := range []struct {
		address, image string
		same           bool
	}{
		{"oci://registry-1.docker.io/acme", "acme/web:1.0.0", true},
		{"oci://docker.io/acme", "index.docker.io/acme/web:1.0.0", true},
		{"oci://docker.io/library", "web:1.0.0", true},
		{"oci://Example.com:443", "example.com/web:1.0.0", true},
		{"oci://example.com:5000", "example.com/web:1.0.0", false},
		{"oci://example.com/acme", "acme/web:1.0.0", false},
		{"oci://example.com/acme", "example.com/acme/web", false},
	} {
		metadata := &chart.Metadata{Name: "web", Version: "1.0.0", Annotations: map[string]string{"artifacthub.io/images": "- image: " + test.image}}
		if err := checkImages(&publish.Run{Packages: []*archive.Package{{Metadata: metadata}}}, test.address); (err != nil) != test.same {
			t.Errorf("%+v gave %v", test, err)
		}
	}
}
