package generate

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/chartpack/chartpack/internal/base/localfs"
	"github.com/chartpack/chartpack/internal/base/textfile"
	"github.com/chartpack/chartpack/internal/generate/combination"
	"github.com/chartpack/chartpack/internal/generate/configure"
	"github.com/chartpack/chartpack/internal/generate/secretcopy"
	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// withheld is the Secret data that must be nowhere in the package.
type withheld struct {
	finder *secretcopy.Finder
	// possible are the places in objects that may have a copy.
	possible []string
}

// withhold fails if the configured objects have a copy of data whose mode is value or omit. It returns nil if no data has such a mode.
func (e *explored) withhold(all []configure.SecretData) (*withheld, error) {
	var data, kept []secretcopy.Data
	for _, d := range all {
		one := secretcopy.Data{Secret: d.Secret, Owner: secretName(d), Key: d.Key, Text: d.Text}
		switch d.Mode {
		case configure.Value, configure.Omit:
			data = append(data, one)
		case configure.Keep:
			kept = append(kept, one)
		}
	}
	if len(data) == 0 {
		return nil, nil
	}
	finder, replacements := secretcopy.New(data, e.allObjects()), e.replacements()
	for _, d := range kept {
		finder.Allow(d)
	}
	var copies []secretcopy.Copy
	searched := map[object.ID][]*object.Object{}
	search := func(objects []*object.Object, within string) {
		for _, o := range objects {
			if slices.ContainsFunc(searched[o.ID], func(other *object.Object) bool { return tree.Equal(other.Tree, o.Tree) }) {
				continue
			}
			searched[o.ID] = append(searched[o.ID], o)
			for _, found := range finder.InObject(o, replacements) {
				// A copy that a feature or a profile merely inherits is named once.
				if !slices.Contains(copies, found) {
					found.Place += within
					copies = append(copies, found)
				}
			}
		}
	}
	builds := e.sampled
	search(builds[0].Objects, "")
	for _, build := range builds {
		if build.On.Len() == 1 {
			search(build.Objects, ", with the feature "+e.opts.Features.Describe(build.On)+",")
		}
	}
	for _, p := range e.profiles {
		search(p.Wanted(), ", in the profile "+p.Name+",")
	}
	// Some copies take several features, but most builds would only repeat what is found by now.
	if likely, _ := secretcopy.Sort(copies); len(likely) == 0 {
		search(combination.Distinct(builds), "")
		for _, p := range e.profiles {
			search(combination.Distinct(p.WantedBuilds()), ", in the profile "+p.Name+",")
		}
	}
	possible, err := refuseCopies(copies)
	return &withheld{finder, possible}, err
}

// replacements reads those of the source, the overlays and the components. Kustomize leaves no trace of them in what it builds.
func (e *explored) replacements() []secretcopy.Replacement {
	files := e.source.Inputs()
	for _, p := range e.opts.Profiles {
		files = append(files, p.Overlay.Inputs()...)
	}
	for _, feature := range e.opts.Features {
		// The build has reported what cannot be read.
		_ = filepath.WalkDir(localfs.RealPath(feature.Component), func(file string, entry fs.DirEntry, _ error) error {
			if entry != nil && entry.Type().IsRegular() {
				files = append(files, file)
			}
			return nil
		})
	}
	slices.Sort(files)
	var found []secretcopy.Replacement
	for _, file := range slices.Compact(files) {
		// The files of a remote base are gone by now, and a pipe cannot be read twice.
		if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() {
			text, _ := os.ReadFile(file)
			found = append(found, secretcopy.ReplacementsIn(textfile.Decode(text))...)
		}
	}
	return found
}

// searchFiles fails if one of the chart's files has a copy of withheld data, and returns those that may.
// The objects' own files are left out, as withhold has searched the objects.
func (s *solved) searchFiles(files []helm.File) (possible []string, err error) {
	if s.secrets.withheld == nil {
		return nil, nil
	}
	var copies []secretcopy.Copy
	finder := s.secrets.withheld.finder
	for _, file := range files {
		var own []secretcopy.Copy
		if place, text := s.starter.Origin(file.Path); place != "" && !s.isCRDChart {
			own = finder.InFile(place, text, true)
		}
		copies = append(copies, own...)
		if !s.objectFiles[file.Path] && !slices.ContainsFunc(own, func(c secretcopy.Copy) bool { return c.Likely }) {
			copies = append(copies, finder.InFile(s.name+"/"+file.Path, file.Data, false)...)
		}
	}
	return refuseCopies(copies)
}

const copyRemedy = "Have the workload read the Secret instead, as with secretKeyRef and $(NAME); give a Secret that has a copy the same mode; " +
	"or, if the data is not secret, move it out of the Secret or give that Secret the mode keep"

func refuseCopies(copies []secretcopy.Copy) (possible []string, err error) {
	likely, possible := secretcopy.Sort(copies)
	if len(likely) > 0 {
		return nil, fmt.Errorf("the chart would contain copies of Secret data whose mode is value or omit:\n  %s\n%s", briefLines(likely), copyRemedy)
	}
	return possible, nil
}

func (r reporter) reportPossibleCopies(charts []*proven) {
	if r.secrets.withheld == nil {
		return
	}
	possible := slices.Clone(r.secrets.withheld.possible)
	for _, chart := range charts {
		possible = append(possible, chart.possibleCopies...)
	}
	if len(possible) > 0 {
		r.warnf("the chart may contain copies of Secret data whose mode is value or omit:\n  %s\n"+
			"If it is there by chance, change the data in the source, which the chart does not use. %s", briefLines(possible), copyRemedy)
	}
}
