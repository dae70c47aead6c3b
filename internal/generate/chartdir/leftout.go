package chartdir

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/base/localfs"
)

// LeftOut lists the paths in a starter that stay out of the chart, though .helmignore does not name them.
// They tend to contain what is private to one machine, such as .env.local.
type LeftOut struct {
	// Hidden are the files and folders whose names start with a dot.
	Hidden []string
	// Links lead out of the starter, or to something hidden in it.
	Links []string
}

// leaveOut records the entry at file if it must stay out of the chart.
func (s *Starter) leaveOut(file string, entry fs.DirEntry) bool {
	switch {
	case isHidden(entry.Name()) && !slices.ContainsFunc(s.neededHidden, func(needed string) bool {
		return strings.HasPrefix(file+"/", needed+"/")
	}):
		s.LeftOut.Hidden = append(s.LeftOut.Hidden, file)
	// Windows reports a junction as irregular.
	case entry.Type()&(fs.ModeSymlink|fs.ModeIrregular) != 0 && !s.leadsToOwnFile(file):
		s.LeftOut.Links = append(s.LeftOut.Links, file)
	default:
		return false
	}
	return true
}

func isHidden(name string) bool {
	return strings.HasPrefix(name, ".") && name != "." && name != ".helmignore"
}

func (s *Starter) leadsToOwnFile(link string) bool {
	at := s.place(link)
	// A link to nothing is judged by its text, so that the chart does not depend on what else a machine has.
	if target, err := os.Readlink(at); err == nil && filepath.IsAbs(target) {
		at = target
	} else if _, missing := os.Stat(at); err == nil && missing != nil {
		at = filepath.Join(localfs.RealPath(filepath.Dir(at)), target)
	}
	rel, within := localfs.Below(s.Dir, at)
	if !within && s.root != "" {
		rel, within = localfs.Below(s.root, at)
	}
	return within && !slices.ContainsFunc(strings.Split(filepath.ToSlash(rel), "/"), isHidden)
}

// HiddenInUse returns the hidden paths that a template names, as it would to read them with .Files.
func (s *Starter) HiddenInUse() []string {
	return slices.DeleteFunc(slices.Clone(s.LeftOut.Hidden), func(hidden string) bool {
		for file, text := range s.files {
			chart, _, isTemplate := strings.Cut(file, "templates/")
			if rel, inChart := strings.CutPrefix(hidden, chart); isTemplate && inChart && bytes.Contains(text, []byte(`"`+rel)) {
				return false
			}
		}
		return true
	})
}
