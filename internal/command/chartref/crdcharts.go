package chartref

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"sync"

	"github.com/chartpack/chartpack/internal/base/localfs"
	"github.com/chartpack/chartpack/internal/base/textfmt"
	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/helm/chartmeta"
	"github.com/chartpack/chartpack/internal/helm/needs"
	"github.com/chartpack/chartpack/internal/remote/fetch"
)

// crdCharts opens the CRD charts of a bundle's subcharts, each once and only when a subchart is on.
type crdCharts struct {
	// local looks where the bundle came from, and remote at an address.
	local  func(name, version string) (*helm.Chart, error)
	remote func(address, name, version string) (*helm.Chart, error)

	mu     sync.Mutex
	opened map[string]*helm.Chart
}

func newCRDCharts(ctx context.Context, opts fetch.Options, local func(name, version string) (*helm.Chart, error)) *crdCharts {
	return &crdCharts{local: local, opened: map[string]*helm.Chart{}, remote: func(address, name, version string) (*helm.Chart, error) {
		return loadCRDChart(ctx, address, name, version, opts)
	}}
}

// of gives a subchart's CRD chart, or nil if it has none. Another project's may be only in the subchart's own repository.
func (c *crdCharts) of(subchart needs.Subchart) (crdChart *helm.Chart, err error) {
	name, version := subchart.CRDChart(), subchart.Metadata().Version
	if name == "" || c == nil {
		return nil, nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	key := chartmeta.PackageName(name, version)
	if c.opened[key] != nil {
		return c.opened[key], nil
	}
	if crdChart, err = c.local(name, version); err != nil && fetch.IsRemote(subchart.Repository) {
		crdChart, err = c.remote(strings.TrimRight(subchart.Repository, "/")+"/"+name, name, version)
	}
	if err != nil {
		return nil, fmt.Errorf("the subchart %s keeps its CRDs in the chart %s %s, which belongs beside the bundle: %w", subchart.Metadata().Name, name, version, err)
	}
	c.opened[key] = crdChart
	return crdChart, nil
}

// loadCRDChart checks that place has the chart that is wanted. An empty name wants any.
func loadCRDChart(ctx context.Context, place, name, version string, opts fetch.Options) (*helm.Chart, error) {
	found, err := load(ctx, place, version, opts)
	if err == nil && name != "" && (found.Metadata().Name != name || found.Metadata().Version != version) {
		err = fmt.Errorf("%s contains %s %s", textfmt.WithoutCredentials(place), found.Metadata().Name, found.Metadata().Version)
	}
	return found, err
}

// beside gives the place of a chart that lies next to another, preferring the same format, folder or package.
func beside(reference, name, version string) string {
	if remote, err := fetch.Parse(reference); err == nil {
		return remote.Repository + "/" + name + "@" + version
	}
	parent, name := filepath.Join(reference, ".."), filepath.Base(name)
	preferred, other := filepath.Join(parent, chartmeta.PackageName(name, version)), filepath.Join(parent, name)
	if localfs.IsDir(reference) {
		preferred, other = other, preferred
	}
	if !exists(preferred) && exists(other) {
		return other
	}
	return preferred
}
