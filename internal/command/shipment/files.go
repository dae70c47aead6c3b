package shipment

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/command/config"
	"github.com/chartpack/chartpack/internal/command/project"
	"github.com/chartpack/chartpack/internal/generate/findings"
	"github.com/chartpack/chartpack/internal/helm/archive"
	"github.com/chartpack/chartpack/internal/helm/chartmeta"
	"github.com/chartpack/chartpack/internal/remote/web"
	"github.com/chartpack/chartpack/pkg/release"
)

// FromFiles ships packages that are built already, with the signatures and CRD charts that lie beside them.
// It takes what the flags accept.
func FromFiles(patterns []string, cfg *config.Config, accept []findings.Acceptance) (*Shipment, error) {
	dir := filepath.Dir(cfg.File)
	s := &Shipment{Checkout: dir, project: &project.Project{Config: cfg, Dir: dir}, stranger: &project.Chart{}, accept: accept}
	for _, settings := range cfg.Charts {
		s.charts = append(s.charts, &project.Chart{Identity: project.Identity{Name: settings.Name}, Settings: settings})
	}
	s.charts = append(s.charts, s.stranger)
	var read []*archive.Package
	add := func(path string) error {
		pkg, err := readPackage(path)
		if err != nil {
			return err
		}
		provenance, err := readFile(path + ".prov")
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		read = append(read, pkg)
		owner := s.ownerOf(pkg)
		s.Items = append(s.Items, Item{
			Package: release.Package{Data: pkg.Data, Provenance: provenance},
			Name:    pkg.Name, Version: pkg.Version, Path: path,
			owner: owner, likelyTag: owner.Settings.TagPrefix + pkg.AppVersion,
		})
		return nil
	}
	for _, path := range expand(patterns) {
		if err := add(path); err != nil {
			return nil, err
		}
	}
	for i, pkg := range slices.Clone(read) {
		for _, crdChart := range pkg.CRDCharts {
			file := filepath.Base(chartmeta.PackageName(crdChart.Name, crdChart.Version))
			if slices.ContainsFunc(read, func(other *archive.Package) bool { return other.FileName() == file }) {
				continue
			}
			if err := add(filepath.Join(filepath.Dir(s.Items[i].Path), file)); err != nil {
				return nil, fmt.Errorf("%s cannot be installed without its CRD chart, so put %s beside it or name it too: %w", pkg, file, err)
			}
		}
	}
	return s, nil
}

// expand matches the wildcards that no shell has: on Windows, or in an action's input.
func expand(patterns []string) []string {
	var paths []string
	for _, pattern := range patterns {
		matches, _ := filepath.Glob(pattern)
		if _, err := os.Stat(pattern); err == nil || len(matches) == 0 {
			matches = []string{pattern}
		}
		paths = append(paths, matches...)
	}
	return paths
}

func readPackage(path string) (*archive.Package, error) {
	data, err := readFile(path)
	if err != nil {
		return nil, err
	}
	pkg, err := archive.Read(data)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", path, err)
	case strings.Contains(pkg.Version, "0.dev.") && strings.HasSuffix(pkg.Version, ".dirty"):
		return nil, fmt.Errorf("%s was built from changed files: commit them and build again, or build with --version", path)
	case strings.HasPrefix(pkg.Version, "0.0.0-0.dev"):
		return nil, fmt.Errorf("%s was built with no version tag behind it: tag the commit and build again, or build with --version", path)
	}
	return pkg, nil
}

func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := web.ReadAll(file, archive.MaxSize)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return data, nil
}

// ownerOf finds the config's chart that a package was built as.
func (s *Shipment) ownerOf(pkg *archive.Package) *project.Chart {
	if named := s.chartNamed(cmp.Or(pkg.Annotations[chartmeta.CRDChartOf], pkg.Name)); named != nil {
		return named
	}
	if charts := s.project.Config.Charts; len(charts) == 1 && charts[0].Name == "" {
		return s.charts[0]
	}
	return s.stranger
}
