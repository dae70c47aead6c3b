package generate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"sync"

	"github.com/Masterminds/semver/v3"

	"github.com/chartpack/chartpack/internal/base/localfs"
	"github.com/chartpack/chartpack/internal/generate/chartdir"
	"github.com/chartpack/chartpack/internal/generate/variant"
	"github.com/chartpack/chartpack/internal/helm/chartmeta"
	"github.com/chartpack/chartpack/internal/source"
)

const (
	// A chart's name is also a release's, an OCI repository's and a file's.
	namePattern   = `^[a-z0-9]+(([._]|-+)[a-z0-9]+)*$`
	longestName   = 200
	switchPattern = `^[A-Za-z0-9][A-Za-z0-9_.+-]*$`
	keyPattern    = `^[A-Za-z0-9][A-Za-z0-9_-]*$`
)

// inputs is what a build is made from, checked and loaded.
type inputs struct {
	opts Options
	// source is nil for a bundle.
	source    *source.Set
	starter   *chartdir.Starter
	subcharts []subchart
	// parsed has the manifests of each document that the starter or a subchart has rendered.
	parsed sync.Map
}

// load checks the options, and reads the starter and the dependencies.
func load(set *source.Set, opts Options) (*inputs, error) {
	if err := opts.check(set != nil); err != nil {
		return nil, err
	}
	starter, err := opts.loadStarter()
	if err != nil {
		return nil, err
	}
	subcharts, err := loadSubcharts(opts)
	return &inputs{opts: opts, source: set, starter: starter, subcharts: subcharts}, err
}

func (in *inputs) step(ctx context.Context, name string) {
	if in.opts.Progress != nil && ctx.Err() == nil {
		in.opts.Progress(name)
	}
}

func (in *inputs) appVersion() string { return cmp.Or(in.opts.AppVersion, in.opts.Version) }

func (in *inputs) crdChartName() string { return chartmeta.CRDChartName(in.opts.Name) }

func (in *inputs) kustomization() source.Kustomization {
	if in.source == nil {
		return source.Kustomization{}
	}
	return in.source.Kustomization()
}

func (o Options) check(hasSource bool) error {
	pattern := namePattern
	if o.Values.NoBuiltIn {
		// A hand-written chart keeps its name, and Helm takes more than it recommends.
		pattern = `^[A-Za-z0-9]([\w.-]*[A-Za-z0-9])?$`
	}
	if len(o.Name) > longestName || !regexp.MustCompile(pattern).MatchString(o.Name) {
		return fmt.Errorf("%q is not a valid chart name; use lower-case letters, digits and dashes, as in web-operator", o.Name)
	}
	if localfs.IsDeviceName(o.Name) {
		return fmt.Errorf("a chart called %s could not be unpacked on Windows, which reserves that name; choose another", o.Name)
	}
	if _, err := semver.StrictNewVersion(o.Version); err != nil {
		return fmt.Errorf("%q is not a valid chart version; use Semantic Versioning, as in 1.2.3 or 1.2.3-rc.1", o.Version)
	}
	if !slices.Contains([]CRDLayout{"", crdsAuto, crdsTemplates, crdsChart, crdsDir}, o.CRDs) {
		return fmt.Errorf("%q is not a CRD layout; use auto, templates, chart or dir", o.CRDs)
	}
	if !hasSource && len(o.Dependencies) == 0 {
		return errors.New("a chart needs a source or dependencies")
	}
	if !hasSource && len(o.Features)+len(o.Profiles) > 0 {
		return errors.New("features and profiles need a source; move them to the chart whose objects they change")
	}
	return cmp.Or(o.checkSwitches(), o.checkProfileSecrets(), o.checkTemplates())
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
			return fmt.Errorf("%q is not a valid name for a feature or profile; use letters, digits and dashes", name)
		}
	}
	return o.Features.Check()
}
