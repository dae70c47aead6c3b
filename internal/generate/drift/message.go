package drift

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/generate/bind"
	"github.com/chartpack/chartpack/internal/manifest/credential"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// Describe says what each side has, on one line.
func (e Entry) Describe() string {
	switch {
	case e.Path == "":
		return "only the chart has this object"
	case e.Chart == nil && e.Source.Str() == granted:
		return e.Path + ": only the source grants it"
	case e.Source == nil && e.Chart.Str() == granted:
		return e.Path + ": only the chart grants it"
	case e.Chart == nil:
		return fmt.Sprintf("%s: only the source has %s", e.Path, brief(e.Source))
	case e.Source == nil:
		return fmt.Sprintf("%s: only the chart has %s", e.Path, brief(e.Chart))
	case e.Source.Is(tree.String) && tree.Equal(e.Source, e.Chart):
		return fmt.Sprintf("%s: the two differ in %s", e.Path, brief(e.Source))
	}
	return fmt.Sprintf("%s: the source has %s, the chart %s", e.Path, brief(e.Source), brief(e.Chart))
}

func brief(n *tree.Node) string {
	const longest = 120
	text := []rune(tree.Flow(n))
	if len(text) > longest {
		return string(text[:longest]) + "..."
	}
	return string(text)
}

// Explain lists differences by object, each with its template and the YAML that this lacks, and then the entries that
// no longer match. The differences must be sorted.
func Explain(unknown []Difference, stale []Entry, file string) string {
	var text strings.Builder
	var lacks *tree.Node
	for i, d := range unknown {
		if i == 0 || unknown[i-1].Target != d.Target {
			fmt.Fprintf(&text, "\n%s, in %s:\n", d.Target, d.File)
		}
		fmt.Fprintf(&text, "  - %s\n", d.Describe())
		if d.Path == "" {
			text.WriteString("    If the source has renamed it, pair the two under naming.names. If it is gone, delete the template.\n")
		}
		if lacks = merged(lacks, d.lacks); lacks != nil && (i+1 == len(unknown) || unknown[i+1].Target != d.Target) {
			writeLacks(&text, lacks, d.File)
			lacks = nil
		}
	}
	if len(stale) > 0 {
		fmt.Fprintf(&text, "\nThese entries of %s no longer match:\n", file)
	}
	for _, e := range stale {
		fmt.Fprintf(&text, "  - %s %s\n", e.Target, e.Describe())
	}
	return text.String()
}

var asTemplateText = strings.NewReplacer(
	AppVersion, "{{ .Chart.AppVersion }}", Version, "{{ .Chart.Version }}", releaseNamespace, "{{ .Release.Namespace }}")

// writeLacks writes a part of a manifest as it can be pasted into file.
func writeLacks(text *strings.Builder, lacks *tree.Node, file string) {
	part := tree.YAML(lacks)
	if folders := strings.Split(filepath.ToSlash(file), "/"); slices.Contains(folders, "templates") || !slices.Contains(folders, "crds") {
		part = asTemplateText.Replace(bind.Escape(part))
	}
	text.WriteString("  The template lacks:\n")
	for line := range strings.Lines(part) {
		if !strings.HasPrefix(line, "#") {
			text.WriteString("    " + line)
		}
	}
	if strings.Contains(part, credential.Hidden) || strings.Contains(part, checksum) {
		fmt.Fprintf(text, "  Copy a %s from the source, and take what is %s from a value or a Secret.\n", checksum, credential.Hidden)
	}
}

// merged joins two parts of one manifest.
func merged(a, b *tree.Node) *tree.Node {
	switch {
	case a.Is(tree.Map) && b.Is(tree.Map):
		for _, field := range b.Fields {
			a = a.With(merged(a.Get(field.Key), field.Value), field.Key)
		}
		return a
	case a.Is(tree.List) && b.Is(tree.List):
		items := slices.Clone(a.Items)
		for _, item := range b.Items {
			if i := slices.IndexFunc(items, func(other *tree.Node) bool { return isSameItem(item, other) }); i < 0 {
				items = append(items, item)
			} else if item.Get("verbs") != nil {
				items[i] = item.With(merged(items[i].Get("verbs"), item.Get("verbs")), "verbs")
			} else {
				items[i] = merged(items[i], item)
			}
		}
		return tree.NewList(items...)
	case strings.HasSuffix(a.Str(), "\n") && b.Is(tree.String):
		return tree.NewString(a.Text + b.Text)
	}
	return cmp.Or(a, b)
}

func isSameItem(a, b *tree.Node) bool {
	if a.Get("verbs") != nil {
		return tree.Equal(a.With(nil, "verbs"), b.With(nil, "verbs"))
	}
	return a.Get("name") != nil && tree.Equal(a.Get("name"), b.Get("name")) && tree.Equal(a.Get("mountPath"), b.Get("mountPath"))
}
