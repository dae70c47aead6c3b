package drift

import (
	"regexp"
	"strings"

	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// Steady returns what two renders of an object have in common, with Varies for the rest.
func Steady(a, b *tree.Node) *tree.Node {
	switch {
	case tree.Equal(a, b):
		return a
	case a.Is(tree.String) && b.Is(tree.String):
		return tree.NewString(steadyText(a.Text, b.Text))
	case a.Is(tree.Map) && b.Is(tree.Map):
		var fields []tree.Field
		for _, field := range a.Fields {
			if other := b.Get(field.Key); other != nil {
				fields = append(fields, tree.Field{Key: field.Key, Value: Steady(field.Value, other)})
			}
		}
		return tree.NewMap(fields...)
	case a.Is(tree.List) && b.Is(tree.List) && len(a.Items) == len(b.Items):
		items := make([]*tree.Node, len(a.Items))
		for i := range items {
			items[i] = Steady(a.Items[i], b.Items[i])
		}
		return tree.NewList(items...)
	}
	return tree.NewString(Varies)
}

// steadyText keeps each line up to the word in which it first differs.
func steadyText(a, b string) string {
	lines, others := strings.Split(a, "\n"), strings.Split(b, "\n")
	if len(lines) != len(others) {
		return Varies
	}
	for i, line := range lines {
		same := 0
		for same < min(len(line), len(others[i])) && line[same] == others[i][same] {
			same++
		}
		if line != others[i] {
			lines[i] = line[:strings.LastIndexAny(line[:same], `=:-" `)+1] + Varies
		}
	}
	return strings.Join(lines, "\n")
}

// prerelease has only what releases put after their numbers. Any other suffix, such as -alpine, names another image.
const prerelease = `(?:-(?i:alpha|beta|rc|pre|dev|snapshot)(?:[.-]?\d+)*\b)?(?:-\d+-g[0-9a-f]{7,})?`

var (
	placeholder = regexp.MustCompile(`v?\{(?:version|appVersion)\}`)
	// versionPlace is a version, or the placeholder for one.
	versionPlace = regexp.MustCompile(placeholder.String() + `|(?:\bv)?\d+\.\d+\.\d+` + prerelease)
)

// versionsOf returns a pattern for what the source may have where the chart has a placeholder.
func (c Comparer) versionsOf(mark string) string {
	exactly := func(version string) string { return `v?` + regexp.QuoteMeta(strings.TrimPrefix(version, "v")) }
	versions := exactly(c.AppVersion) + `|v?\d+\.\d+(?:\.\d+)?` + prerelease
	// A flag does not count then, so that one drift file fits the builds with it and those without.
	if c.FixedAppVersion != "" && strings.HasSuffix(mark, AppVersion) {
		versions = exactly(c.FixedAppVersion)
	}
	return "(?:" + versions + "|" + placeholder.String() + ")"
}

// follows reports whether the chart's text is the source's, but for the version that each release fills in.
func (c Comparer) follows(source, chart string) bool {
	if !strings.Contains(chart, "ersion}") {
		return false
	}
	var pattern strings.Builder
	done := 0
	for _, at := range placeholder.FindAllStringIndex(chart, -1) {
		pattern.WriteString(regexp.QuoteMeta(chart[done:at[0]]) + c.versionsOf(chart[at[0]:at[1]]))
		done = at[1]
	}
	pattern.WriteString(regexp.QuoteMeta(chart[done:]))
	matched, _ := regexp.MatchString("^"+pattern.String()+"$", source) // Too long is no match.
	return matched
}

// withPlaceholdersOf puts the chart's placeholders into the source's text, if the two have as many versions.
// The source's version would otherwise outdate an entry at each release.
func (c Comparer) withPlaceholdersOf(chart, source string) string {
	places := versionPlace.FindAllString(chart, -1)
	if len(places) != len(versionPlace.FindAllString(source, -1)) {
		return source
	}
	return versionPlace.ReplaceAllStringFunc(source, func(version string) string {
		place := places[0]
		if places = places[1:]; c.follows(version, place) {
			return place
		}
		return version
	})
}

// aligned gives each of the source's texts the spelling of the chart's that follows it.
func (c Comparer) aligned(source, chart []string) []string {
	aligned := append([]string{}, source...)
	for _, text := range chart {
		for i := 0; i < len(source) && strings.Contains(text, "ersion}"); i++ {
			if c.follows(source[i], text) {
				aligned[i] = text
			}
		}
	}
	return aligned
}
