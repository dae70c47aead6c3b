package config

import "github.com/chartpack/chartpack/pkg/chart"

// Template puts template text into one generated object.
type Template struct {
	File      string          `yaml:"file"`
	If        string          `yaml:"if"`
	Prelude   string          `yaml:"prelude"`
	Fields    Ordered[string] `yaml:"fields"`
	Additions Ordered[string] `yaml:"additions"`
	Omit      []string        `yaml:"omit"`
	OmitRules []chart.Rule    `yaml:"omitRules"`

	// Config is the file that has it.
	Config string `yaml:"-"`
}

// TemplateOptions returns the chart's templates as package chart takes them.
func (c Chart) TemplateOptions() []chart.Template {
	texts := func(entries Ordered[string]) (all []chart.TemplateText) {
		for _, entry := range entries {
			all = append(all, chart.TemplateText{Path: entry.Key, Text: entry.Value, Line: entry.Line})
		}
		return all
	}
	var options []chart.Template
	for _, entry := range c.Templates {
		t := entry.Value
		options = append(options, chart.Template{
			Target: entry.Key, File: t.File, If: t.If, Prelude: t.Prelude, Fields: texts(t.Fields), Additions: texts(t.Additions),
			Omit: t.Omit, OmitRules: t.OmitRules, Config: t.Config, Line: entry.Line,
		})
	}
	return options
}
