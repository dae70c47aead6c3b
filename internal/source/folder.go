package source

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/base/localfs"
	"github.com/chartpack/chartpack/internal/base/textfile"
	"github.com/chartpack/chartpack/internal/helm/chartmeta"
)

// manifestFiles returns path itself, or the YAML and JSON files below it in lexical order.
func manifestFiles(ctx context.Context, path string, skip []string) ([]string, error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}, err
	}
	w := walker{seen: map[string]bool{localfs.RealPath(path): true}}
	for _, skipped := range skip {
		w.seen[localfs.RealPath(skipped)] = true
	}
	err := w.walk(ctx, path)
	return w.files, err
}

type walker struct {
	// seen has real paths, so that links lead nowhere twice.
	seen  map[string]bool
	files []string
	bytes int64
}

func (w *walker) walk(ctx context.Context, dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if err := ctx.Err(); err != nil {
			return err
		}
		if name := entry.Name(); name[0] == '.' || name == "chartpack.yaml" || name == "chartpack.yml" || name == "__MACOSX" {
			continue
		}
		if err := w.visit(ctx, filepath.Join(dir, entry.Name())); err != nil {
			return err
		}
	}
	return nil
}

func (w *walker) visit(ctx context.Context, path string) error {
	isManifest := slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(path)))
	info, err := os.Stat(path)
	if err != nil && isManifest {
		return err
	}
	if err != nil || !info.IsDir() && (!isManifest || !info.Mode().IsRegular()) {
		return nil //nolint:nilerr // A dangling link that names no manifest is no loss.
	}
	resolved := localfs.RealPath(path)
	if w.seen[resolved] {
		return nil
	}
	w.seen[resolved] = true
	if info.IsDir() {
		return w.enter(ctx, path)
	}
	if w.bytes += info.Size(); w.bytes > maxBytes {
		return tooLarge(displayPath(path))
	}
	w.files = append(w.files, path)
	return nil
}

func (w *walker) enter(ctx context.Context, dir string) error {
	if chartmeta.OnDisk(localfs.RealPath(dir))[chartmeta.Format] != "" {
		return nil
	}
	if file := kustomizationFile(dir); file != "" {
		if usual := filepath.Join(filepath.Dir(dir), "default"); kustomizationFile(usual) != "" {
			dir = usual
		}
		return textfile.Errorf(displayPath(file), 0,
			"found a kustomization among plain manifests; name a folder that has one, such as %s, as the source", displayPath(dir))
	}
	return w.walk(ctx, dir)
}
