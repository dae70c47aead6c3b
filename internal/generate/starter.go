package generate

import (
	"fmt"
	"slices"

	"github.com/chartpack/chartpack/internal/base/textfmt"
	"github.com/chartpack/chartpack/internal/generate/findings"
)

// reportStarter says which of the starter's files the chart lacks.
func (r reporter) reportStarter() {
	leftOut := r.starter.LeftOut
	for _, file := range leftOut.Hidden {
		r.add(findings.HiddenFileLeftOut.About(nil, file, "these hidden files of the starter are left out of the chart: %s").InFile(file))
	}
	for _, file := range r.starter.HiddenInUse() {
		r.add(findings.StarterFileLeftOut.About(nil, file,
			"a template of the starter names %s, but hidden files are left out of the chart").
			Fix("remove the dot from the name").InFile(file))
	}
	for _, file := range leftOut.Links {
		r.add(findings.StarterFileLeftOut.About(nil, file,
			"these links lead out of the starter or to a hidden file, and are left out of the chart: %s").
			Fix("replace each with a copy, or list it in .helmignore").InFile(file))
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
