package drift

import (
	"path"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/manifest/credential"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// text compares two strings: a file of YAML or JSON by key, other text by line.
func (w *walk) text(p place, source, chart string) {
	// Helm trims the last line break of a document.
	isLines := strings.Contains(source+chart, "\n")
	if w.follows(source, chart) || isLines && strings.TrimSuffix(source, "\n") == strings.TrimSuffix(chart, "\n") {
		return
	}
	switch inSource, inChart := w.parsed(p, source), w.parsed(p, chart); {
	case inSource != nil && inChart != nil:
		p.isCustom = true
		w.node(p, inSource, inChart)
	case isLines && source != "" && chart != "":
		w.lines(p, source, chart)
	default:
		w.report(p, tree.NewString(source), tree.NewString(chart))
	}
}

// parsed returns the data of a file whose name says that it is YAML or JSON, if that is one map.
func (w *walk) parsed(p place, text string) *tree.Node {
	if !slices.Contains([]string{".yaml", ".yml", ".json"}, path.Ext(p.path.KeyAt(0))) || strings.Contains(text, "\n---") {
		return nil
	}
	if root, err := helm.ParseYAML([]byte(text)); err == nil && root.Is(tree.Map) {
		w.Known.Learn(root)
		return root
	}
	return nil
}

// lines reports each line that one side lacks, by the common line before it, so that its place counts too.
func (w *walk) lines(p place, source, chart string) {
	const headerLines, longestAnchor = 3, 40
	split := func(text string) []string {
		// One line does not show that it is a part of a private key.
		for _, m := range credential.InText(p.path.KeyAt(0), text) {
			w.Known.Add(strings.Split(text[m.Start:m.End], "\n")...)
		}
		return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	}
	join := func(lines []string) []byte { return []byte(strings.Join(lines, "\n") + "\n") }
	inChart := split(chart)
	unified := strings.Split(string(diff.Diff("", join(w.aligned(split(source), inChart)), "", join(inChart))), "\n")
	at := p
	for _, line := range unified[min(headerLines, len(unified)):] {
		switch {
		case strings.HasPrefix(line, " ") && strings.TrimSpace(line) != "":
			anchor := []rune(w.shown(p, tree.NewString(strings.TrimSpace(line)), anyChecksum).Text)
			at.path = p.item(where("after", string(anchor[:min(len(anchor), longestAnchor)])), nil).path
		case strings.HasPrefix(line, "-"):
			w.reportAs(at, tree.NewString(line[1:]), nil, tree.NewString(line[1:]+"\n"))
		case strings.HasPrefix(line, "+"):
			w.report(at, nil, tree.NewString(line[1:]))
		}
	}
}
