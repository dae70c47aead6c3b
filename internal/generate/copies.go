package generate

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/base/localfs"
	"github.com/chartpack/chartpack/internal/base/textfile"
	"github.com/chartpack/chartpack/internal/generate/findings"
	"github.com/chartpack/chartpack/internal/generate/secretcopy"
	"github.com/chartpack/chartpack/internal/manifest/object"
)

// copyFinding says that place has withheld data.
func copyFinding(o *object.Object, place string, found secretcopy.Copy) findings.Finding {
	f := findings.SecretCopy.About(o, place, "%s").Fix("have the workload read the Secret, as with secretKeyRef and $(NAME), " +
		"or give a Secret that has a copy the same mode")
	f.Before = "the key " + found.Of.Key + " of " + found.Of.Owner + " must not ship, but has a copy in "
	return f
}

// noteCopy keeps the text from being reported again, and out of comments.
func (u *secretUse) noteCopy(found secretcopy.Copy) {
	if u.copied = append(u.copied, found.Of); found.Text != "" {
		u.reported = append(u.reported, found.Text)
		u.known.Add(found.Text)
	}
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

// searchFiles finds the copies of withheld data in the chart's files, but for the objects' own.
func (u *secretUse) searchFiles(chart *proven) {
	if u.finder == nil {
		return
	}
	report := func(file, place string, copies []secretcopy.Copy) {
		// The target outlives the version of a subchart.
		for _, s := range chart.subcharts {
			file = strings.Replace(file, "-"+s.chart.Metadata().Version+".tgz", "-*.tgz", 1)
		}
		for _, found := range copies {
			within := ""
			if found.Place != "" {
				within = " (in " + found.Place + ")"
			}
			u.add(copyFinding(nil, u.finder.Hide(place)+within, found).InFile(u.finder.Hide(file)))
			u.noteCopy(found)
		}
	}
	for _, file := range chart.built.Files {
		if place, text := chart.starter.Origin(file.Path); place != "" && !chart.isCRDChart {
			report(file.Path, place, u.finder.InFile(file.Path, text, true))
		}
	}
	for _, file := range chart.built.Files {
		if chart.objectFiles[file.Path] {
			continue
		}
		// The values and the helpers repeat parts of the objects and of the starter, whose own findings stand for them.
		hasOwnText := file.Path == "Chart.yaml" || strings.HasSuffix(file.Path, ".tgz")
		if place, _ := chart.starter.Origin(file.Path); place != "" && hasOwnText {
			continue
		}
		report(file.Path, chart.name+"/"+file.Path,
			slices.DeleteFunc(u.finder.InFile(file.Path, file.Data, false), func(c secretcopy.Copy) bool {
				return !hasOwnText && slices.Contains(u.copied, c.Of)
			}))
	}
}
