package generate

import (
	"github.com/chartpack/chartpack/internal/generate/findings"
	"github.com/chartpack/chartpack/internal/generate/rules"
)

// reportRules passes on what the rules have to say.
func (r reporter) reportRules(output *rules.Output) {
	for _, note := range output.Notes {
		r.add(findings.ValueInDoubt.About(nil, "", "%s"+note))
	}
	for _, key := range output.SteppedAside {
		r.add(findings.ValueInDoubt.About(nil, key,
			"the chart lacks the built-in %s, as expose, the starter or a dependency uses that key").
			Fix("rename yours to get both"))
	}
}
