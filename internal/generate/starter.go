package generate

import (
	"fmt"
	"slices"

	"github.com/chartpack/chartpack/internal/base/textfmt"
)

// reportStarter says which of the starter's files the chart lacks.
func (r reporter) reportStarter() {
	dir, leftOut := r.starter.Dir, r.starter.LeftOut
	if len(leftOut.Hidden) > 0 {
		r.notef("these hidden files of the starter %s are left out of the chart: %s; rename those that it needs, and list the others in .helmignore",
			dir, textfmt.Brief(leftOut.Hidden, listed))
	}
	if used := r.starter.HiddenInUse(); len(used) > 0 {
		r.warnf("a template of the starter %s names %s, but hidden files are left out of the chart; remove the dot from the name",
			dir, textfmt.Brief(used, listed))
	}
	if len(leftOut.Links) > 0 {
		r.warnf("these links lead out of the starter %s or to a hidden file, and are left out of the chart: %s; "+
			"replace each with a copy, or list it in .helmignore", dir, textfmt.Brief(leftOut.Links, listed))
	}
}

// withLeftOutFiles adds a likely cause to the error of a chart that does not load or render.
func (in *inputs) withLeftOutFiles(err error) error {
	missed := slices.Concat(in.starter.LeftOut.Links, in.starter.HiddenInUse())
	if len(missed) == 0 {
		return err
	}
	return fmt.Errorf("%w. The starter's hidden files, and links that lead out of it, are left out: %s", err, textfmt.Brief(missed, listed))
}
