package helm

import "regexp"

// Files returns every file that the chart was loaded from, its subcharts' too. The caller must not change their data.
func (c *Chart) Files() []File {
	files := make([]File, len(c.chart.Raw))
	for i, file := range c.chart.Raw {
		files[i] = File{Path: file.Name, Data: file.Data}
	}
	return files
}

// Templates returns the chart's templates and its subcharts', by the paths that a Document has as its Source.
func (c *Chart) Templates() []File {
	var files []File
	for _, template := range c.chart.Templates {
		files = append(files, File{Path: c.chart.ChartFullPath() + "/" + template.Name, Data: template.Data})
	}
	for _, subchart := range c.chart.Dependencies() {
		files = append(files, (&Chart{chart: subchart}).Templates()...)
	}
	return files
}

var templateAction = regexp.MustCompile(`(?s)\{\{-?\s*/\*.*?\*/\s*-?\}\}|\{\{.*?\}\}`)

// Actions returns the text of each {{ }} in a template.
func Actions(template []byte) []string { return templateAction.FindAllString(string(template), -1) }

// ActionSpans returns where each {{ }} of a template starts and ends.
func ActionSpans(template string) [][]int { return templateAction.FindAllStringIndex(template, -1) }
