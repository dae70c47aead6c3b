package generate

import (
	"slices"

	"github.com/chartpack/chartpack/internal/base/textfmt"
	"github.com/chartpack/chartpack/internal/generate/rules"
)

// reportRules passes on what the rules have to say.
func (r reporter) reportRules(output *rules.Output) {
	for _, note := range output.Notes {
		if !slices.Contains(r.result.Notes, note) {
			r.notef("%s", note)
		}
	}
	if keys := output.SteppedAside; len(keys) > 0 {
		r.notef("the chart lacks the built-in %s, as expose, the starter or a dependency uses that key; rename yours to get both", textfmt.Brief(keys, listed))
	}
}
