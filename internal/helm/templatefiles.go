package helm

import (
	"path"
	"slices"
	"strings"
)

// ObjectTemplates returns the chart's own templates that may render objects, by their sorted paths below templates/.
func (c *Chart) ObjectTemplates() []string {
	var files []string
	for _, file := range c.chart.Templates {
		if !strings.HasPrefix(path.Base(file.Name), "_") && !strings.HasSuffix(file.Name, "NOTES.txt") {
			files = append(files, strings.TrimPrefix(file.Name, "templates/"))
		}
	}
	slices.Sort(files)
	return files
}
