package helm

import (
	"path"
	"slices"
	"strings"
)

// IsPartial reports whether Helm reads a template only for its definitions.
func IsPartial(file string) bool { return strings.HasPrefix(path.Base(file), "_") }

// ObjectTemplates returns the chart's own templates that may render objects, by their sorted paths below templates/.
func (c *Chart) ObjectTemplates() []string {
	var files []string
	for _, file := range c.chart.Templates {
		if !IsPartial(file.Name) && !strings.HasSuffix(file.Name, "NOTES.txt") {
			files = append(files, strings.TrimPrefix(file.Name, "templates/"))
		}
	}
	slices.Sort(files)
	return files
}

// Template returns the text of one of the chart's own templates, by its path below templates/.
func (c *Chart) Template(file string) []byte {
	for _, template := range c.chart.Templates {
		if strings.TrimPrefix(template.Name, "templates/") == file {
			return template.Data
		}
	}
	return nil
}
