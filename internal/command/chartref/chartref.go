// Package chartref opens a finished chart, wherever it is, together with the CRD charts that it needs.
package chartref

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/helm/archive"
	"github.com/chartpack/chartpack/internal/helm/chartmeta"
	"github.com/chartpack/chartpack/internal/remote/fetch"
	"github.com/chartpack/chartpack/pkg/chart"
)

// Pair is a chart and, if it has one, its CRD chart.
type Pair struct {
	Chart, CRDChart *helm.Chart

	crdCharts *crdCharts
}

// Name is the main chart's name.
func (p Pair) Name() string { return p.Chart.Metadata().Name }

// InOrder lists the charts in install order.
func (p Pair) InOrder() []*helm.Chart {
	if p.CRDChart == nil {
		return []*helm.Chart{p.Chart}
	}
	return []*helm.Chart{p.CRDChart, p.Chart}
}

// FromBuild loads a chart that was just built. Its subcharts' CRD charts are among all the results of that build.
func FromBuild(ctx context.Context, result *chart.Result, all []*chart.Result, opts fetch.Options) (pair Pair, err error) {
	if pair.Chart, err = helm.FromPackage(result.Chart.Package); err == nil && result.CRDChart != nil {
		pair.CRDChart, err = helm.FromPackage(result.CRDChart.Package)
	}
	pair.crdCharts = newCRDCharts(ctx, opts, func(name, version string) (*helm.Chart, error) {
		for _, other := range all {
			if built := other.CRDChart; built != nil && built.Name == name && built.Version == version {
				return helm.FromPackage(built.Package)
			}
		}
		return nil, errors.New("the project does not build it")
	})
	return pair, err
}

// FromPackage loads a package, and has beside fetch the packages of its CRD charts.
func FromPackage(ctx context.Context, data []byte, beside func(name, version string) ([]byte, error),
	opts fetch.Options,
) (pair Pair, err error) {
	if pair.Chart, err = helm.FromPackage(data); err != nil {
		return Pair{}, err
	}
	open := func(name, version string) (*helm.Chart, error) {
		data, err := beside(name, version)
		if err != nil {
			return nil, err
		}
		return helm.FromPackage(data)
	}
	pair.crdCharts = newCRDCharts(ctx, opts, open)
	if name, version := pair.Chart.Metadata().Annotations[chartmeta.CRDChart], pair.Chart.Metadata().Version; name != "" {
		if pair.CRDChart, err = open(name, version); err != nil {
			return Pair{}, fmt.Errorf("%s keeps its CRDs in the chart %s %s: %w", pair.Name(), name, version, err)
		}
	}
	return pair, nil
}

// IsChart reports whether reference names a finished chart, as opposed to a source to build.
func IsChart(reference string) bool {
	if fetch.IsRemote(reference) || archive.IsPackage(reference) {
		return true
	}
	_, err := os.Stat(filepath.Join(reference, "Chart.yaml"))
	return err == nil
}

// Options says how to find a chart.
type Options struct {
	Fetch fetch.Options
	// Version completes an address that has none.
	Version string
	// CRDChart is where the CRD chart is, if not beside the chart.
	CRDChart string
}

// Open loads a chart folder, a package or an address, and the CRD chart that the chart names.
// Those of its subcharts are loaded, under ctx, when Parts needs them.
func Open(ctx context.Context, reference string, opts Options) (pair Pair, err error) {
	if pair.Chart, err = load(ctx, reference, opts.Version, opts.Fetch); err != nil {
		return Pair{}, err
	}
	pair.crdCharts = newCRDCharts(ctx, opts.Fetch, func(name, version string) (*helm.Chart, error) {
		return loadCRDChart(ctx, beside(reference, name, version), name, version, opts.Fetch)
	})
	name, version := pair.Chart.Metadata().Annotations[chartmeta.CRDChart], pair.Chart.Metadata().Version
	if name == "" && opts.CRDChart == "" {
		return pair, nil
	}
	place := cmp.Or(opts.CRDChart, beside(reference, name, version))
	if pair.CRDChart, err = loadCRDChart(ctx, place, name, version, opts.Fetch); err != nil && name == "" {
		return Pair{}, fmt.Errorf("--crd-chart: %w", err)
	} else if err != nil {
		return Pair{}, fmt.Errorf("%s keeps its CRDs in the chart %s %s, which belongs beside it: %w", pair.Name(), name, version, err)
	}
	return pair, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

func load(ctx context.Context, reference, version string, opts fetch.Options) (loaded *helm.Chart, err error) {
	switch {
	case fetch.IsRemote(reference):
		loaded, err = download(ctx, reference, version, opts)
	case !exists(reference):
		err = fmt.Errorf("%s does not exist", reference)
	default:
		if loaded, err = helm.FromPath(reference); err != nil {
			err = fmt.Errorf("%s is not a Helm chart: %w", reference, err)
		}
	}
	if err != nil {
		return nil, err
	}
	return loaded, loaded.CheckInstallable()
}

func download(ctx context.Context, reference, version string, opts fetch.Options) (*helm.Chart, error) {
	remote, err := fetch.Parse(reference)
	if err != nil {
		return nil, err
	}
	if remote.Version == "" && strings.HasSuffix(reference, ".tgz") {
		return nil, fmt.Errorf("%s is the address of a package; download it and name the file, or write REPOSITORY/NAME@VERSION", remote)
	}
	if remote.Version == "" {
		remote.Version = version
	}
	pkg, err := fetch.Get(ctx, remote, opts)
	if err != nil {
		return nil, err
	}
	loaded, err := helm.FromPackage(pkg.Data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", remote, err)
	}
	return loaded, nil
}
