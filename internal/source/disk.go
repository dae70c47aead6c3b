package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/chartpack/chartpack/internal/base/textfile"
)

// role is the use that kustomize makes of a file.
type role int

const (
	// asData is a generator's input, whose bytes must reach it unchanged.
	asData role = iota
	asKustomization
	asObjects
	// asSettings covers patches, replacements, configurations and schemas.
	asSettings
)

// currentRole asks the call stack, since one file may serve as both a resource and a generator's input.
func currentRole() role {
	const api = "sigs.k8s.io/kustomize/api/"
	switch stack := nearestCallers(); {
	case stack.include(api + "kv."), stack.include(api + "internal/builtins.(*HelmChartInflationGeneratorPlugin)"):
		return asData
	case stack.include(api + "internal/target.LoadKustFile"):
		return asKustomization
	case stack.include(api + "resmap.(*Factory).FromFile"):
		return asObjects
	}
	return asSettings
}

type reading struct {
	*input
	role role
}

// buildDisk is the disk as one kustomize build sees it.
type buildDisk struct {
	filesys.FileSystem
	cancelled  func() error
	project    *kustomizeProject
	components []string
	alone      bool

	folders       map[string]filesys.ConfirmedDir
	readings      []reading
	kustomization Kustomization
	deprecated    map[string]bool
	customSchema  bool
	homes         chartHomes
	generators    []generatorEntry
	// refusal is the first error of chartpack's own, which kustomize would bury.
	refusal     error
	releaseMute func()
}

func newBuildDisk(ctx context.Context, p *kustomizeProject, components []string, alone bool) *buildDisk {
	return &buildDisk{
		FileSystem: filesys.MakeFsOnDisk(), cancelled: ctx.Err,
		project: p, components: components, alone: alone, deprecated: map[string]bool{},
		folders: map[string]filesys.ConfirmedDir{}, homes: chartHomes{downloads: &p.downloads},
	}
}

// CleanedAbs splits path into a folder and a file name.
func (d *buildDisk) CleanedAbs(path string) (filesys.ConfirmedDir, string, error) {
	if root := d.project.root; d.project.virtual != nil {
		if path == root {
			return filesys.ConfirmedDir(root), "", nil
		}
		if _, ok := d.project.virtual[path]; ok {
			return filesys.ConfirmedDir(root), filepath.Base(path), nil
		}
	}
	path = d.homes.inSource(path)
	if _, downloaded := d.homes.downloaded(path); downloaded {
		return filesys.ConfirmedDir(filepath.Dir(path)), filepath.Base(path), nil
	}
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || path != filepath.Clean(path) {
		return d.FileSystem.CleanedAbs(path)
	}
	// Resolving links takes a system call for each level, so a folder's files share its result.
	folder := filepath.Dir(path)
	if d.folders[folder] == "" {
		var err error
		if d.folders[folder], _, err = d.FileSystem.CleanedAbs(folder); err != nil {
			return "", "", err
		}
	}
	return d.folders[folder], filepath.Base(path), nil
}

// ReadFile returns the file in the form that its role calls for.
func (d *buildDisk) ReadFile(path string) ([]byte, error) {
	if err := cmp.Or(d.refusal, d.cancelled()); err != nil {
		return nil, err
	}
	path, _ = d.homes.downloaded(path)
	in, err := d.project.input(path)
	if err != nil {
		if _, ours := errors.AsType[*textfile.Error](err); ours {
			d.refusal = err
		}
		return nil, err
	}
	use := currentRole()
	d.readings = append(d.readings, reading{in, use})
	if use != asKustomization {
		d.unmute()
	}
	data, err := d.content(in, use)
	d.refusal = err
	return data, err
}

func (d *buildDisk) content(in *input, use role) ([]byte, error) {
	if use == asData {
		return in.raw, nil
	}
	cleaned, err := in.cleaned()
	switch {
	case err != nil:
		return nil, err
	case use == asKustomization && in.kustomization() != nil:
		return d.readKustomization(in, cleaned.text)
	case use == asObjects:
		d.noteImageTransformers(cleaned.docs)
		if text, err := d.divertGeneratorFile(in.path, cleaned.docs); text != nil || err != nil {
			return text, err
		}
		return cleaned.objects, nil
	}
	return cleaned.text, nil
}

func (d *buildDisk) summary() built {
	result := built{kustomization: d.kustomization}
	for _, r := range d.readings {
		result.inputs = append(result.inputs, r.path)
	}
	if len(d.deprecated) > 0 {
		result.notes = []string{fmt.Sprintf("kustomize has deprecated %s; \"kustomize edit fix\" updates a kustomization",
			strings.Join(slices.Sorted(maps.Keys(d.deprecated)), ", "))}
	}
	return result
}
