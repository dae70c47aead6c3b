package chartmeta

import (
	"cmp"
	"strings"

	"github.com/chartpack/chartpack/internal/base/textfmt"
)

const (
	crdChartSuffix = "-crds"
	// longestSlug leaves room for the suffix in the 53 characters of a release's name.
	longestSlug = 53 - len(crdChartSuffix)
)

// Slug keeps the letters and digits of text, in lower case and joined by dashes, and cuts it to fit a release's name.
func Slug(text string) string {
	name := strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !textfmt.IsAlphanumeric(r) }), "-")
	return strings.TrimRight(name[:min(len(name), longestSlug)], "-")
}

// ReleaseName is the release that commands suggest for a chart. Helm accepts it, and a CRD chart's stays distinct.
func ReleaseName(chartName string) string {
	base, isCRDChart := strings.CutSuffix(chartName, crdChartSuffix)
	name := cmp.Or(Slug(base), "chart")
	if isCRDChart {
		return name + crdChartSuffix
	}
	return name
}

// CRDChartName names the CRD chart of a chart, and likewise the CRD release of a release.
func CRDChartName(name string) string { return name + crdChartSuffix }

// PackageName is the file name that Helm expects of a chart's package.
func PackageName(name, version string) string { return name + "-" + version + ".tgz" }
