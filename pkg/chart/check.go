package chart

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/Masterminds/semver/v3"

	"github.com/chartpack/chartpack/internal/base/localfs"
	"github.com/chartpack/chartpack/internal/generate/variant"
)

const (
	// A chart's name is also a release's, an OCI repository's and a file's.
	namePattern   = `^[a-z0-9]+(([._]|-+)[a-z0-9]+)*$`
	longestName   = 200
	switchPattern = `^[A-Za-z0-9][A-Za-z0-9_.+-]*$`
	keyPattern    = `^[A-Za-z0-9][A-Za-z0-9_-]*$`
)

func (o Options) check(hasSource bool) error {
	if len(o.Name) > longestName || !regexp.MustCompile(namePattern).MatchString(o.Name) {
		return fmt.Errorf("%q is no chart name; use lower-case letters, digits and dashes, as in web-operator", o.Name)
	}
	if localfs.IsDeviceName(o.Name) {
		return fmt.Errorf("a chart called %s could not be unpacked on Windows, which reserves that name; choose another", o.Name)
	}
	if _, err := semver.StrictNewVersion(o.Version); err != nil {
		return fmt.Errorf("%q is no chart version; use Semantic Versioning, as in 1.2.3 or 1.2.3-rc.1", o.Version)
	}
	if !slices.Contains([]CRDLayout{"", CRDsAuto, CRDsTemplates, CRDsChart, CRDsDir}, o.CRDs) {
		return fmt.Errorf("%q is no CRD layout; use auto, templates, chart or dir", o.CRDs)
	}
	if !hasSource && len(o.Dependencies) == 0 {
		return errors.New("a chart needs a source or dependencies")
	}
	if !hasSource && len(o.Features)+len(o.Profiles) > 0 {
		return errors.New("features and profiles need a source; move them to the chart whose objects they change")
	}
	return o.checkSwitches()
}

func (o Options) checkSwitches() error {
	if len(o.Features)+len(o.Profiles) >= variant.MaxSwitches {
		return fmt.Errorf("a chart takes at most %d features and profiles; split it into a bundle", variant.MaxSwitches-1)
	}
	var names []string
	for _, profile := range o.Profiles {
		if profile.Overlay == nil || slices.Contains(names, profile.Name) {
			return fmt.Errorf("the profile %s needs an overlay and a name of its own", profile.Name)
		}
		names = append(names, profile.Name)
	}
	for _, feature := range o.Features {
		names = append(names, feature.Name)
	}
	for _, name := range names {
		if !regexp.MustCompile(switchPattern).MatchString(name) {
			return fmt.Errorf("%q is no name for a feature or profile; use letters, digits and dashes", name)
		}
	}
	return nil
}
