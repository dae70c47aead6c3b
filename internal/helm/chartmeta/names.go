package chartmeta

import (
	"cmp"
	"strings"

	"github.com/chartpack/chartpack/internal/base/textfmt"
)

const (
	companionSuffix = "-crds"
	// longestSlug leaves room for the suffix in the 53 characters of a release's name.
	longestSlug = 53 - len(companionSuffix)
)

// Slug keeps the letters and digits of text, in lower case and joined by dashes, and cuts it to fit a release's name.
func Slug(text string) string {
	name := strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !textfmt.IsAlphanumeric(r) }), "-")
	return strings.TrimRight(name[:min(len(name), longestSlug)], "-")
}

// ReleaseName is the release that commands suggest for a chart. Helm accepts it, and a companion's stays distinct.
func ReleaseName(chartName string) string {
	base, isCompanion := strings.CutSuffix(chartName, companionSuffix)
	name := cmp.Or(Slug(base), "chart")
	if isCompanion {
		return name + companionSuffix
	}
	return name
}

// Companion names the CRD chart of a chart, and likewise the CRD release of a release.
func Companion(name string) string { return name + companionSuffix }

// PackageName is the file name that Helm expects of a chart's package.
func PackageName(name, version string) string { return name + "-" + version + ".tgz" }
