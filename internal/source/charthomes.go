package source

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/chartpack/chartpack/internal/base/localfs"
)

// chartHomes gives one build temporary folders to download Helm charts into, as kustomize would write them to the source.
type chartHomes struct {
	// downloads has an fs.FS for each chart that a build of the project has fetched, by the path that it would have had.
	downloads *sync.Map

	scratch string
	homes   []chartHome
	// awaited are the charts that this build will fetch.
	awaited []chartHome
}

// chartHome pairs a folder of the source with the temporary one that replaces it.
type chartHome struct{ own, temporary string }

// temporaryHome returns a home with those of the charts that are at hand, or "" if none needs a download.
func (h *chartHomes) temporaryHome(dir, configured string, charts []types.HelmChart) (string, error) {
	own := homeOf(dir, configured)
	if !slices.ContainsFunc(charts, func(c types.HelmChart) bool {
		return c.Repo != "" && !localfs.IsDir(filepath.Join(own, placeOf(c)))
	}) {
		return "", nil
	}
	home, err := h.open(own)
	for _, chart := range charts {
		if place := placeOf(chart); err == nil {
			err = h.provide(chartHome{filepath.Join(own, place), filepath.Join(home.temporary, place)})
		}
	}
	if err != nil {
		return "", fmt.Errorf("preparing to download Helm charts: %w", err)
	}
	return home.temporary, nil
}

func (h *chartHomes) open(own string) (home chartHome, err error) {
	if i := slices.IndexFunc(h.homes, func(known chartHome) bool { return known.own == own }); i >= 0 {
		return h.homes[i], nil
	}
	if h.scratch == "" {
		if h.scratch, err = localfs.TempDir("chartpack-charts-"); err != nil {
			return chartHome{}, err
		}
	}
	home = chartHome{own, filepath.Join(localfs.RealPath(h.scratch), fmt.Sprint(len(h.homes)), filepath.Base(own))}
	h.homes = append(h.homes, home)
	return home, os.MkdirAll(home.temporary, 0o700)
}

func (h *chartHomes) provide(chart chartHome) error {
	// A name such as ../../x could lead out of the temporary folder.
	if _, inside := localfs.Below(h.scratch, filepath.Dir(chart.temporary)); !inside || localfs.IsDir(chart.temporary) {
		return nil
	}
	if localfs.IsDir(chart.own) {
		// A link keeps the chart's own links whole, but Windows may refuse it.
		if os.MkdirAll(filepath.Dir(chart.temporary), 0o700) == nil && os.Symlink(chart.own, chart.temporary) == nil {
			return nil
		}
		return os.CopyFS(chart.temporary, os.DirFS(chart.own))
	}
	stored, _ := h.downloads.Load(chart.own)
	if files, fetched := stored.(fs.FS); fetched {
		return os.CopyFS(chart.temporary, files)
	}
	h.awaited = append(h.awaited, chart)
	return nil
}

// inSource returns the path that a file of a temporary home has in kustomize's eyes. Other paths stay.
func (h *chartHomes) inSource(path string) string {
	for _, home := range h.homes {
		if rel, err := filepath.Rel(home.temporary, path); err == nil && filepath.IsLocal(rel) {
			return filepath.Join(home.own, rel)
		}
	}
	return path
}

// downloaded returns where a file really is that the source lacks and a downloaded chart has.
func (h *chartHomes) downloaded(path string) (string, bool) {
	for _, home := range h.homes {
		if rel, inside := localfs.Below(home.own, path); inside && !exists(path) && exists(filepath.Join(home.temporary, rel)) {
			return filepath.Join(home.temporary, rel), true
		}
	}
	return path, false
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// close keeps the downloads in memory, so that each combination of features need not fetch them again, and removes the folders.
func (h *chartHomes) close() {
	for _, chart := range h.awaited {
		var packed bytes.Buffer
		writer := zip.NewWriter(&packed)
		if errors.Join(writer.AddFS(os.DirFS(chart.temporary)), writer.Close()) != nil {
			continue
		}
		if files, err := zip.NewReader(bytes.NewReader(packed.Bytes()), int64(packed.Len())); err == nil {
			h.downloads.Store(chart.own, files)
		}
	}
	_ = os.RemoveAll(h.scratch)
}
