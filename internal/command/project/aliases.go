package project

import (
	"github.com/chartpack/chartpack/internal/command/config"
	"github.com/chartpack/chartpack/pkg/chart"
)

func aliasOptions(aliases config.Ordered[config.Alias]) []chart.Alias {
	var options []chart.Alias
	for _, entry := range aliases {
		a := entry.Value
		alias := chart.Alias{
			Key: entry.Key, Description: a.Description, Default: a.Default, Required: a.Required, Removed: a.Removed,
			File: a.File, Line: entry.Line,
		}
		for _, c := range a.Changes {
			alias.Changes = append(alias.Changes, chart.AliasChange{
				To: c.To, Target: c.Target, Path: c.Path, Delete: c.Delete, Removed: c.Removed, When: c.When, If: c.If,
				Set: c.Set, Format: c.Format, Join: c.Join, From: c.From, As: c.As, Negate: c.Negate, Template: c.Template,
				OmitEmpty: c.OmitEmpty,
				Replace:   c.Replace, Append: c.Append, IfAbsent: c.IfAbsent, Without: c.Without, Line: c.Line,
			})
		}
		options = append(options, alias)
	}
	return options
}
