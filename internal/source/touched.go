package source

import (
	"bytes"
	"io/fs"
	"path/filepath"
	"slices"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/chartpack/chartpack/internal/base/localfs"
)

// Touched returns the real paths of all that has been read for the source so far: its Inputs,
// the files of the components that later builds added, and the local charts that the helm program read.
func (s *Set) Touched() []string {
	paths := s.Inputs()
	if s.project == nil {
		return paths
	}
	s.project.mutex.Lock()
	defer s.project.mutex.Unlock()
	for path, in := range s.project.files {
		paths = append(paths, path)
		if s.opts.EnableHelm {
			for _, chart := range s.chartsNamedIn(in) {
				paths = appendTree(paths, localfs.RealPath(chart))
			}
		}
	}
	return paths
}

// chartsNamedIn returns the folders in which a kustomization or a generator's config may have Helm look.
func (s *Set) chartsNamedIn(in *input) (folders []string) {
	texts := []string{string(in.raw)}
	if k := in.kustomization(); k != nil {
		oldCharts, globals := types.SplitHelmParameters(k.HelmChartInflationGenerator)
		if k.HelmGlobals != nil {
			globals = *k.HelmGlobals
		}
		for _, chart := range slices.Concat(k.HelmCharts, oldCharts) {
			folders = append(folders, filepath.Join(homeOf(filepath.Dir(in.path), globals.ChartHome), placeOf(chart)))
		}
		texts = k.Generators
	}
	if !bytes.Contains(in.raw, []byte(inflationGenerator)) {
		return folders
	}
	for _, text := range texts {
		docs, _ := splitDocuments(in.path, []byte(text))
		for _, doc := range docs {
			manifests, _ := doc.manifests(&budget{})
			if len(manifests) != 1 || manifests[0].Kind != inflationGenerator {
				continue
			}
			config := manifests[0].Tree
			place := placeOf(types.HelmChart{Name: config.Str("name"), Version: config.Str("version"), Repo: config.Str("repo")})
			// The home is relative to whichever kustomization names the config.
			for _, dir := range s.folders {
				folders = append(folders, filepath.Join(homeOf(dir, config.Str("chartHome")), place))
			}
		}
	}
	return folders
}

func appendTree(paths []string, dir string) []string {
	_ = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err == nil {
			paths = append(paths, localfs.RealPath(path))
		}
		return nil
	})
	return paths
}
