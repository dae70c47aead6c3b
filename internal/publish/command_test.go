package publish

import (
	"strings"
	"testing"

	chart "helm.sh/helm/v4/pkg/chart/v2"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"

	"github.com/chartpack/chartpack/internal/helm/archive"
	"github.com/chartpack/chartpack/internal/helm/chartmeta"
)

func TestInstallCommandNamesAReleaseThatHelmAccepts(t *testing.T) {
	long := strings.Repeat("a", 47) + "-operator"
	for chart, want := range map[string]string{
		"web":          "web",
		"web-crds":     "web-crds",
		"My_Web..App_": "my-web-app",
		"网站":           "chart",
		long:           long[:47],
		long + "-crds": long[:47] + "-crds",
	} {
		got := strings.Fields(Install{Repository: "oci://registry.example.com", Name: chart, Version: "1.0.0"}.Command())[2]
		if err := chartutil.ValidateReleaseName(got); got != want || err != nil {
			t.Errorf("%s: got the release %q (%v), want %q", chart, got, err, want)
		}
	}
}

func TestInstallCommandsUseTheReleaseOfAChartsNaming(t *testing.T) {
	for release, want := range map[string]string{"store": "store-crds cache-crds store", "--post-renderer=x": "web-crds cache-crds web"} {
		pkg := &archive.Package{Metadata: &chart.Metadata{Name: "web"}}
		pkg.Annotations = map[string]string{chartmeta.NamingAnnotation: chartmeta.Naming{Release: release}.Annotation()}
		var got []string
		for line := range strings.Lines(InstallOf("oci://registry.example.com", pkg).After([]archive.CRDChart{{Name: "web-crds"}, {Name: "cache-crds"}})) {
			got = append(got, strings.Fields(line)[2])
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got the releases %q, want %s", release, got, want)
		}
	}
}
