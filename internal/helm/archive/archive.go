// Package archive reads chart packages, the NAME-VERSION.tgz files that get published.
package archive

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/Masterminds/semver/v3"
	chart "helm.sh/helm/v4/pkg/chart/v2"

	"github.com/chartpack/chartpack/internal/base/textfmt"
	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/helm/chartmeta"
)

// MaxSize bounds a package.
const MaxSize = chartmeta.MaxChartSize

// Package is a chart package that Helm can load.
type Package struct {
	*chart.Metadata
	Data []byte
	// Digest is "sha256:" and the hash of Data.
	Digest string
	// Created is the time on the archive's entries.
	Created time.Time
	// Subcharts describes the embedded charts, at any depth.
	Subcharts []*chart.Metadata
	// CRDCharts are the CRD charts to publish with it: those of its subcharts from this project, then its own.
	CRDCharts []CRDChart
	// Provenance is the content of the .prov file, if the package is signed.
	Provenance []byte
}

// CRDChart names a CRD chart.
type CRDChart struct{ Name, Version string }

// Read checks a package. Its name and version are then safe in paths, URLs and commands.
func Read(data []byte) (*Package, error) {
	created, err := firstEntryTime(data)
	if err != nil {
		return nil, fmt.Errorf("not a chart package (a .tgz from `chartpack build` or `helm package`): %w", err)
	}
	opened, err := helm.FromPackage(data)
	if err != nil {
		return nil, fmt.Errorf("not a chart that Helm can load: %w", err)
	}
	loaded := opened.Loaded()
	if !isPlainName(loaded.Name()) {
		return nil, fmt.Errorf("the chart's name %q must start with a letter or digit, and contain only those, '-', '_' and '.'", loaded.Name())
	}
	if _, err := semver.StrictNewVersion(strings.TrimPrefix(loaded.Metadata.Version, "v")); err != nil {
		return nil, fmt.Errorf("the chart's version %q must be SemVer, such as 1.2.3", loaded.Metadata.Version)
	}
	return &Package{
		Metadata: loaded.Metadata, Data: data, Digest: Digest(data), Created: created,
		Subcharts: subcharts(loaded), CRDCharts: addCRDCharts(nil, loaded),
	}, nil
}

// Digest returns "sha256:" and the hash of data.
func Digest(data []byte) string { return fmt.Sprintf("sha256:%x", sha256.Sum256(data)) }

// FileName is the name that Helm expects of the package, and that its signature covers.
func (p *Package) FileName() string { return chartmeta.PackageName(p.Name, p.Version) }

// ProvenanceName is the name of the signature's file.
func (p *Package) ProvenanceName() string { return p.FileName() + ".prov" }

// SameVersion reports whether two packages claim the same version of one chart.
func (p *Package) SameVersion(other *Package) bool {
	return p.Name == other.Name && strings.TrimPrefix(p.Version, "v") == strings.TrimPrefix(other.Version, "v")
}

// Charts describes the chart and then those that it embeds.
func (p *Package) Charts() []*chart.Metadata {
	return append([]*chart.Metadata{p.Metadata}, p.Subcharts...)
}

func (p *Package) String() string { return p.Name + " " + p.Version }

func firstEntryTime(data []byte) (time.Time, error) {
	unzipped, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return time.Time{}, err
	}
	header, err := tar.NewReader(unzipped).Next()
	if err != nil {
		return time.Time{}, err
	}
	return header.ModTime.UTC(), nil
}

func isPlainName(name string) bool {
	return strings.IndexAny(name, textfmt.Alphanumeric) == 0 && strings.Trim(name, textfmt.Alphanumeric+"-_.") == ""
}

func subcharts(parent *chart.Chart) []*chart.Metadata {
	var all []*chart.Metadata
	for _, child := range parent.Dependencies() {
		all = append(append(all, child.Metadata), subcharts(child)...)
	}
	return all
}

// addCRDCharts leaves out a subchart from another repository, whose own project publishes its CRD chart.
func addCRDCharts(all []CRDChart, parent *chart.Chart) []CRDChart {
	for _, child := range parent.Dependencies() {
		if !slices.ContainsFunc(parent.Metadata.Dependencies, func(d *chart.Dependency) bool {
			return d.Name == child.Name() && d.Repository != "" && !strings.HasPrefix(d.Repository, "file://")
		}) {
			all = addCRDCharts(all, child)
		}
	}
	own := CRDChart{parent.Metadata.Annotations[chartmeta.CRDChart], parent.Metadata.Version}
	if own.Name == "" || slices.Contains(all, own) {
		return all
	}
	return append(all, own)
}

// Needs reports whether other is one of the package's CRD charts.
func (p *Package) Needs(other *Package) bool {
	return slices.Contains(p.CRDCharts, CRDChart{other.Name, other.Version})
}

// IsPackage reports whether an argument names a package rather than a source.
func IsPackage(path string) bool {
	path = strings.ToLower(path)
	return strings.HasSuffix(path, ".tgz") || strings.HasSuffix(path, ".tar.gz")
}
