package source

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"

	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/chartpack/chartpack/internal/base/textfile"
	"github.com/chartpack/chartpack/internal/base/work"
)

type reading struct {
	*input
	role role
}

// buildDisk is the disk as one kustomize build sees it.
type buildDisk struct {
	filesys.FileSystem
	cancelled func() error
	project   *kustomizeProject
	change    componentChange
	alone     bool
	// marked, unless nil, sets the schemas of CRDs aside.
	marked *markedFiles
	aside  schemasAside
	// configuresSchemas is set if a file under "configurations" names the schemas of CRDs.
	configuresSchemas bool

	folders       map[string]filesys.ConfirmedDir
	readings      []reading
	visited       []string
	inclusions    []inclusion
	affixes       []Affix
	kustomization Kustomization
	customSchema  bool
	homes         chartHomes
	roles         roles
	// resolved is the file that kustomize looked up last, which it reads next.
	resolved resolvedPath
	// refusal is the first error of chartpack's own, which kustomize would bury.
	refusal     error
	releaseMute func()
}

func newBuildDisk(ctx context.Context, p *kustomizeProject, change componentChange, alone bool) *buildDisk {
	return &buildDisk{
		FileSystem: filesys.MakeFsOnDisk(), cancelled: ctx.Err,
		project: p, change: change, alone: alone,
		folders: map[string]filesys.ConfirmedDir{}, homes: chartHomes{downloads: &p.downloads},
		roles: roles{pending: map[string][]reference{}},
	}
}

// reportingBugs keeps a panic in chartpack's own code from passing for one of kustomize's.
func (d *buildDisk) reportingBugs(call func() error) error {
	err := work.ReportingBugs(call)
	if _, isBug := errors.AsType[*work.BugError](err); isBug {
		d.refusal = err
	}
	return err
}

// CleanedAbs splits path into a folder and a file name.
func (d *buildDisk) CleanedAbs(path string) (dir filesys.ConfirmedDir, name string, err error) {
	err = d.reportingBugs(func() (err error) {
		dir, name, err = d.split(path)
		return err
	})
	switch {
	case err != nil:
	case name == "":
		d.roles.opened = resolvedPath{path, dir.String()}
	default:
		d.resolved = resolvedPath{path, dir.Join(name)}
	}
	return dir, name, err
}

func (d *buildDisk) split(path string) (filesys.ConfirmedDir, string, error) {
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

// ReadFile returns the file's content, cleaned as its role calls for.
func (d *buildDisk) ReadFile(path string) (data []byte, err error) {
	asked := path
	if path == d.resolved.real {
		asked = d.resolved.asked
	}
	d.resolved = resolvedPath{}
	err = d.reportingBugs(func() (err error) {
		data, err = d.read(resolvedPath{asked, path})
		return err
	})
	return data, err
}

func (d *buildDisk) read(file resolvedPath) ([]byte, error) {
	if err := cmp.Or(d.refusal, d.cancelled()); err != nil {
		return nil, err
	}
	path, _ := d.homes.downloaded(file.real)
	in, err := d.project.input(path)
	if err != nil {
		if _, ours := errors.AsType[*textfile.Error](err); ours {
			d.refusal = err
		}
		return nil, err
	}
	use, named := d.roles.next(file.asked)
	d.readings = append(d.readings, reading{in, use})
	if named.stage == readConfigurations && bytes.Contains(textfile.Decode(in.raw), []byte(schemaKey)) {
		d.configuresSchemas = true
	}
	if use != asKustomization {
		d.unmute()
	}
	data, err := d.content(in, use, filepath.Dir(file.asked), named.inputs)
	d.refusal = err
	return data, err
}

// content takes the folder in which kustomize looked for the file, and the inputs of its reference.
func (d *buildDisk) content(in *input, use role, dir string, inputs *position) ([]byte, error) {
	if use == asData {
		return in.raw, nil
	}
	cleaned, err := in.cleaned()
	switch {
	case err != nil:
		return nil, err
	case use == asKustomization && in.kustomization() != nil:
		text, err := d.readKustomization(in, dir, cleaned.text)
		if err == nil {
			d.roles.addKustomization(dir, in.kustomization(), inputs)
		}
		return text, err
	case use == asObjects:
		d.noteImageTransformers(cleaned.docs)
		if inputs != nil {
			d.roles.addPluginConfigs(cleaned.docs, *inputs)
		}
		if inputs != nil && inputs.stage == readGeneratorInputs && d.project.opts.EnableHelm {
			if text, err := d.divertGenerators(inputs.root, cleaned.docs); text != nil || err != nil {
				return text, err
			}
		}
		if inputs == nil && d.marked != nil {
			marked := d.marked.of(in)
			d.aside = append(d.aside, marked.schemas...)
			return marked.text, nil
		}
		return cleaned.objects, nil
	}
	return cleaned.text, nil
}

func (d *buildDisk) summary() built {
	result := built{kustomization: d.kustomization, folders: d.visited, inclusions: d.inclusions, affixes: d.affixes}
	for _, r := range d.readings {
		result.inputs = append(result.inputs, r.path)
	}
	return result
}
