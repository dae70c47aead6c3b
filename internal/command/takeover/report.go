package takeover

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/base/textfmt"
	"github.com/chartpack/chartpack/internal/command/change"
	"github.com/chartpack/chartpack/internal/command/parity"
	"github.com/chartpack/chartpack/internal/manifest/tree"
	"github.com/chartpack/chartpack/pkg/chart"
)

// Report says how the new chart relates to the old one and to the source.
type Report struct {
	// Differences are those of the allowed ones that occur between the old chart and the new.
	Differences []Difference `json:"differences"`
	Pairs       []Pair       `json:"pairs"`
	// Drift has the gravest first.
	Drift []Drift `json:"drift"`
	// OnlyInChart are the objects that the old chart has by default and the source lacks. OnlyInSource are excluded.
	OnlyInChart  []string `json:"onlyInChart"`
	OnlyInSource []string `json:"onlyInSource"`
	// ToCheck is what the maintainer may want to settle.
	ToCheck []string `json:"toCheck"`
	// Blockers say how the new chart differs from the old in ways that are not allowed.
	Blockers []string       `json:"blockers"`
	Parity   *parity.Report `json:"parity"`

	entries   []chart.Drift
	driftFile string
}

// Difference is something that an object gains, or that it now takes from the source.
type Difference struct {
	Object string `json:"object"`
	Detail string `json:"detail"`
}

// Pair is an object of the source, and the old chart's that does the same job.
type Pair struct {
	// Object is the source's, and Was the old chart's, which came from Template.
	Object        string `json:"object"`
	Was           string `json:"was"`
	Template      string `json:"template"`
	FollowsSource bool   `json:"followsSource"`
	// Reason says why the template stays.
	Reason string `json:"reason,omitempty"`
}

// Drift is how an object differs in the chart, which is a field's Old, from the source, which is its New.
type Drift struct {
	Object string `json:"object"`
	Was    string `json:"was"`
	// Rank is that of the first field, which is the gravest.
	Rank   string         `json:"rank"`
	Fields []change.Field `json:"fields"`
}

func (t *takeover) report(chosen *attempt, trials *parity.Report) *Report {
	r := &Report{
		Differences: []Difference{}, Pairs: []Pair{}, Drift: []Drift{}, OnlyInChart: []string{},
		OnlyInSource: append([]string{}, t.unpaired()...),
		ToCheck:      append([]string{}, t.toCheck...), Blockers: []string{}, Parity: trials, driftFile: t.Drift,
	}
	for _, allowed := range trials.Allowed {
		if !strings.HasPrefix(allowed.Object, "CustomResourceDefinition/") {
			r.Differences = append(r.Differences, Difference{anyRelease(allowed.Object), anyRelease(allowed.Detail)})
		}
	}
	for _, d := range trials.Disagreements {
		r.Blockers = append(r.Blockers, anyRelease(cmp.Or(d.Template, d.NewTemplate, "the chart")+", with "+d.Trial+": "+d.Detail))
	}
	for _, p := range t.pairs {
		r.Pairs = append(r.Pairs, Pair{p.target, p.old.label(), p.old.file(), follows(p), p.stays})
		if follows(p) && p.old.IsCRD() {
			r.Differences = append(r.Differences, Difference{p.target, crdDifference(p)})
		}
		if follows(p) && p.note != "" {
			r.ToCheck = append(r.ToCheck, p.target+": "+p.note)
		}
	}
	for _, o := range t.old {
		if o.view.isDefault && !t.isPaired(o) && !o.isTest() {
			label := o.label()
			if place := t.namespaceOf(o.Object); place != "" && place != t.home {
				label = place + "/" + label
			}
			r.OnlyInChart = append(r.OnlyInChart, label)
		}
	}
	r.entries = slices.DeleteFunc(slices.Clone(chosen.Drift), func(d chart.Drift) bool { return d.Path == "" })
	slices.SortStableFunc(r.entries, func(a, b chart.Drift) int { return cmp.Compare(a.Rank, b.Rank) })
	for _, entry := range r.entries {
		i := slices.IndexFunc(r.Drift, func(d Drift) bool { return d.Object == entry.Target })
		if i < 0 {
			i, r.Drift = len(r.Drift), append(r.Drift, Drift{Object: entry.Target, Rank: entry.Rank.String()})
			for _, p := range t.pairsWhere(func(p *pair) bool { return p.isTarget(entry.Target) }) {
				r.Drift[i].Was = p.old.label()
			}
		}
		r.Drift[i].Fields = append(r.Drift[i].Fields,
			change.Field{Path: entry.Path, Old: contentOf(entry.Chart), New: contentOf(entry.Source)})
	}
	return r
}

// anyRelease takes the name of the trials' release out of a message.
func anyRelease(text string) string { return strings.ReplaceAll(text, releaseMark, "RELEASE") }

func contentOf(value any) *tree.Node {
	if value == nil {
		return nil
	}
	content, _ := tree.FromValue(value) // It came from a tree.
	return content
}

// A section of the text has at most mostLines, of at most longestLine characters.
const mostLines, longestLine = 30, 200

// Text formats all but ToCheck and Blockers, which are for warnings.
func (r *Report) Text(colour bool) string {
	page := &change.Page{Colour: colour}
	list := func(heading string, style change.Style, lines []string) {
		if len(lines) > 0 {
			page.Heading(heading)
		}
		for _, line := range lines[:min(len(lines), mostLines)] {
			page.Linef(style, "  %s", shortened(line, longestLine))
		}
		if len(lines) > mostLines {
			page.Linef(change.Plain, "  and %d more, which --json lists", len(lines)-mostLines)
		}
	}
	var differences, following, staying grouped
	for _, d := range r.Differences {
		differences.add(d.Detail, d.Object)
	}
	generated := 0
	for _, p := range r.Pairs {
		if kind, name, _ := strings.Cut(p.Object, "/"); p.FollowsSource {
			following.add(kind, name)
			generated++
		} else {
			staying.add(p.Reason, p.Object)
		}
	}
	page.Linef(change.Bold, "%s in both: %d from the source, %d hand-written and held to it.",
		textfmt.Count(len(r.Pairs), "object"), generated, len(r.Pairs)-generated)
	list("What differs from the old chart", change.Green, differences.lines("%[2]s: %[1]s"))
	list("These follow the source", change.Plain, following.lines("%[1]s: %[2]s"))
	list("These keep their templates", change.Plain, staying.lines("%[2]s: %[1]s"))
	list("Drift from the source, the gravest first; "+r.driftFile+" has it all", change.Yellow, r.driftLines())
	list("Only in the source, and so excluded", change.Plain, r.OnlyInSource)
	list("Only in the old chart, and kept", change.Plain, r.OnlyInChart)
	return page.String()
}

// driftLines shows the first entries of each rank, so that many of one do not hide another. Labels are only counted.
func (r *Report) driftLines() (lines []string) {
	var ranks grouped
	for _, entry := range r.entries {
		// The drift file has the whole path.
		_, withinPod, isOfPod := strings.Cut(entry.Path, "template.spec.")
		if isOfPod {
			entry.Text = strings.Replace(entry.Text, entry.Path, withinPod, 1)
		}
		ranks.add(entry.Rank.String(), entry.Target+" "+entry.Text)
	}
	for i, rank := range ranks.keys {
		entries, most := ranks.members[rank], max(5-i, 1)
		if rank == "label" {
			lines = append(lines, fmt.Sprintf("%-10s  %s", rank, textfmt.Count(len(entries), "difference")))
			continue
		}
		for _, entry := range entries[:min(len(entries), most)] {
			lines = append(lines, fmt.Sprintf("%-10s  %s", rank, entry))
		}
		if len(entries) > most {
			lines = append(lines, fmt.Sprintf("%-10s  and %d more", "", len(entries)-most))
		}
	}
	return lines
}

// shortened leaves out the end of a text that is too long.
func shortened(text string, most int) string {
	if all := []rune(text); len(all) > most {
		return string(all[:most]) + "…"
	}
	return text
}

// grouped gathers what shares a key, in the order of the keys' first use.
type grouped struct {
	keys    []string
	members map[string][]string
}

func (g *grouped) add(key, member string) {
	if g.members == nil {
		g.members = map[string][]string{}
	}
	if g.members[key] == nil {
		g.keys = append(g.keys, key)
	}
	if !slices.Contains(g.members[key], member) {
		g.members[key] = append(g.members[key], member)
	}
}

// lines formats each key, and the first of its members.
func (g *grouped) lines(format string) (lines []string) {
	for _, key := range g.keys {
		line := fmt.Sprintf(format, key, textfmt.Brief(g.members[key], 2))
		if len(line) > longestLine*2/3 {
			line = fmt.Sprintf(format, key, textfmt.Brief(g.members[key], 1))
		}
		lines = append(lines, line)
	}
	return lines
}
