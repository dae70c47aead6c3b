package project

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/chartpack/chartpack/internal/base/localfs"
	"github.com/chartpack/chartpack/pkg/chart"
)

// checkDriftFiles refuses to update the drift of charts that have no file for it.
func (p *Project) checkDriftFiles() error {
	if p.opts.OnDrift == chart.UpdateDrift && !slices.ContainsFunc(p.charts, func(c *Chart) bool { return c.Settings.Drift != "" }) {
		return Usagef(`--update-drift needs a file to write; add "drift: .helm/drift.yaml" to the chart in chartpack.yaml`)
	}
	return nil
}

// onDrift is what the build of c does about drift. Without a file, there is nowhere to list it.
func (p *Project) onDrift(c *Chart) chart.OnDrift {
	if p.opts.OnDrift == chart.UpdateDrift && c.Settings.Drift == "" {
		return chart.RefuseDrift
	}
	return p.opts.OnDrift
}

// WriteDrift stores the chart's drift file in one step, and reports whether that has changed it.
func (b *Built) WriteDrift() (changed bool, err error) {
	name := b.Planned.Settings.Drift
	if name == "" || b.DriftFile == nil {
		return false, nil
	}
	if old, err := os.ReadFile(name); err == nil && bytes.Equal(old, b.DriftFile) {
		return false, nil
	}
	if err := replaceFile(localfs.RealPath(name), b.DriftFile); err != nil {
		if failed, ok := errors.AsType[*fs.PathError](err); ok {
			err = failed.Err // The stage's name means nothing to the user.
		}
		return false, fmt.Errorf("cannot write %s: %w", name, err)
	}
	return true, nil
}

func replaceFile(file string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		return err
	}
	return localfs.WithStage(filepath.Dir(file), func(stage string) error {
		staged := filepath.Join(stage, filepath.Base(file))
		if err := os.WriteFile(staged, data, 0o666); err != nil {
			return err
		}
		if old, err := os.Stat(file); err == nil {
			_ = os.Chmod(staged, old.Mode()) // Some file systems have no modes.
		}
		return os.Rename(staged, file)
	})
}
