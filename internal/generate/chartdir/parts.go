package chartdir

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/generate/bind"
	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/helm/chartmeta"
)

// part is the chart, or a chart within it, as the helper "renderAgain" takes it.
type part struct {
	name string
	// below are the keys that lead to it.
	below []string
	// isGenerated means that chartpack made it.
	isGenerated bool
	// files has the text of the templates that may render objects, by their paths below templates/.
	files map[string][]byte
}

// parts returns the chart as it is now, and then each chart within it.
func (f *Folder) parts() []part {
	files, _ := f.Files() // The folder keeps its error.
	chart, err := helm.FromFiles(slices.DeleteFunc(files, func(file helm.File) bool { return strings.HasPrefix(file.Path, "values.") }))
	if err != nil {
		f.fail(err)
		return nil
	}
	return partsOf(chart, nil)
}

func partsOf(chart *helm.Chart, below []string) []part {
	metadata := chart.Metadata()
	own := part{metadata.Name, below, metadata.Annotations[chartmeta.Format] != "", map[string][]byte{}}
	for _, file := range chart.ObjectTemplates() {
		path := "templates/" + file
		isCheck := path == guardsFile || strings.HasPrefix(path, HelpersDir) && path != HelpersDir+extraObjectsFile
		if !own.isGenerated || !isCheck {
			own.files[file] = chart.Template(file)
		}
	}
	parts, subcharts := []part{own}, chart.Subcharts()
	for _, key := range slices.Sorted(maps.Keys(subcharts)) {
		// That one only defines what its parent renders.
		if !own.isGenerated || key != crdSubchart {
			parts = append(parts, partsOf(subcharts[key], append(slices.Clip(below), key))...)
		}
	}
	return parts
}

// spellParts writes a list of the parts, with one file a line.
func spellParts(parts []part) string {
	var text strings.Builder
	for _, p := range parts {
		fmt.Fprintf(&text, "\n      (dict \"below\" (%s) \"files\" (list", bind.List(p.below...))
		for _, file := range slices.Sorted(maps.Keys(p.files)) {
			fmt.Fprintf(&text, "\n        %s", bind.Quote(file))
		}
		text.WriteString("))")
	}
	return "(list" + text.String() + ")"
}
