package reach

import (
	"regexp"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/generate/bind"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// written returns the template text that a template has for the fields called key, each on one line.
func written(template []byte, key string) (texts []string) {
	for _, match := range regexp.MustCompile(`(?m)^[ -]*`+key+`: +(.*\{\{.*?)\s*$`).FindAllSubmatch(template, -1) {
		if text := string(match[1]); !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	return texts
}

// firstThatGives returns the first of texts that renders what is wanted, by default and in each trial.
func (c *checker) firstThatGives(texts []string, trials []*trial, want func(*trial) *tree.Node) string {
	for _, text := range texts {
		if !slices.ContainsFunc(append([]*trial{c.base}, trials...), func(t *trial) bool {
			got, err := c.Evaluate(text, t.set, t.isOtherRelease)
			return err != nil || !tree.Equal(got, want(t))
		}) {
			return text
		}
	}
	return ""
}

// derived writes template text from what the trials show, for a template whose own text works only in its place.
// The values that have a default stand where their marks did, and each of the others takes over once it is set.
func (c *checker) derived(trials []*trial, want func(*trial) *tree.Node) string {
	withValues := func(t *trial, candidates ...candidate) string {
		text := bind.Escape(want(t).Str())
		for _, one := range candidates {
			text = strings.ReplaceAll(text, one.mark, "{{ "+c.value(one.key)+" }}")
		}
		return text
	}
	var always []candidate
	var branches []string
	text := withValues(c.base)
	for _, t := range trials {
		switch {
		case t.isOtherRelease:
			text = strings.ReplaceAll(withValues(t), c.OtherRelease, "{{ .Release.Name }}")
		case t.shape == asOff:
			branches = append(branches, "if not "+c.value(t.key)+" }}"+withValues(t))
		case c.Defaults.Str(t.key...) == "":
			branches = slices.Insert(branches, 0, "if "+c.value(t.key)+" }}"+withValues(t, t.candidate))
		default:
			always = append(always, t.candidate)
		}
	}
	if len(always) > 0 {
		together := c.try(always, asText)
		if together == nil {
			return ""
		}
		text = withValues(together, always...)
	}
	if len(branches) > 0 {
		text = "{{ " + strings.Join(branches, "{{ else ") + "{{ else }}" + text + "{{ end }}"
	}
	return `"` + text + `"`
}

// textFor returns template text that gives a string as the trials want it: one of texts, if that does.
func (c *checker) textFor(texts []string, trials []*trial, want func(*trial) *tree.Node) string {
	if text := c.firstThatGives(texts, trials, want); text != "" {
		return text
	}
	return c.derived(trials, want)
}
