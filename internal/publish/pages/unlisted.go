package pages

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/chartpack/chartpack/internal/helm/archive"
	"github.com/chartpack/chartpack/internal/helm/index"
)

// checkIndexNotLost refuses to start a new index beside other versions of these charts, as it would hide them.
func (s *Site) checkIndexNotLost(packages []*archive.Package) error {
	if s.branch.has(s.path(index.FileName)) {
		return nil
	}
	for _, file := range slices.Sorted(maps.Keys(s.branch.files)) {
		isSent := func(pkg *archive.Package) bool { return file == s.path(pkg.FileName()) }
		isVersion := func(pkg *archive.Package) bool {
			rest, named := strings.CutPrefix(file, s.path(pkg.Name+"-"))
			version, packed := strings.CutSuffix(rest, ".tgz")
			_, err := semver.StrictNewVersion(strings.TrimPrefix(version, "v"))
			return named && packed && err == nil
		}
		if slices.ContainsFunc(packages, isVersion) && !slices.ContainsFunc(packages, isSent) {
			return fmt.Errorf("%s is missing though %s is there, and a new index would leave that out: "+
				"restore it from the branch's history, rebuild it with `helm repo index`, or choose another --pages-dir", s.indexName(), file)
		}
	}
	return nil
}
