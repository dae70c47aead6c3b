package chartdir

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/chartpack/chartpack/internal/base/textfmt"
	"github.com/chartpack/chartpack/internal/generate/bind"
	"github.com/chartpack/chartpack/internal/generate/values"
	"github.com/chartpack/chartpack/internal/helm/chartmeta"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
)

// guardsFile is rendered last, as Helm ends with the first name in templates/. So it can render the others again.
const guardsFile = "templates/0-guards.yaml"

// SkipChecks is the value that switches guards off, by the names below.
var SkipChecks = values.Key{"global", "skipChecks"}

// The guards that a user can skip.
const (
	SkipCRDs       = "crds"
	SkipData       = "data"
	SkipNamespaces = "namespaces"
)

// Guards says what a chart checks on a real cluster before Helm changes anything.
type Guards struct {
	// Home is the name of the source's Namespace object, if it has one, and HomeKeys are those of its labels and annotations.
	Home     string
	HomeKeys []string
	// CRDs are the names of the source's. ReadsCRDs is true where the installer is known to have the right to read them.
	CRDs      []string
	ReadsCRDs bool
	// IsCRDChart marks a chart whose objects name no others.
	IsCRDChart bool
	// Unmanaged is set if the release does not upgrade some CRDs.
	Unmanaged *UnmanagedCRDs
	// Operates reports whether the release has the operator of a kind, given as Kind.group.
	Operates func(groupKind string) bool
}

// UnmanagedCRDs are those of a crds/ folder or a CRD chart.
type UnmanagedCRDs struct {
	// Checksums is by name. It has "" for a CRD that values change.
	Checksums map[string]string
	// CRDChart is empty for a crds/ folder.
	CRDChart, Version string
}

// AddGuards writes the template that refuses an upgrade which would lose data or run on stale CRDs. It returns the
// custom resources that an uninstall keeps. The folder must have its Chart.yaml, its objects and its subcharts.
func (f *Folder) AddGuards(g Guards) KeptResources {
	parts := f.parts()
	var text strings.Builder
	text.WriteString("{{- /* Checks a real cluster before Helm changes it. Helm renders this last. */}}\n")
	text.WriteString("{{- if .Capabilities.APIVersions.Has \"v1/Secret\" }}\n")
	fmt.Fprintf(&text, "  {{- $skip := (.Values.global).%s | default dict }}\n", SkipChecks[1])
	if g.Unmanaged != nil {
		f.writeCRDCheck(&text, *g.Unmanaged)
	}
	f.writeUpgradeGuards(&text, g, parts)
	text.WriteString("{{- end }}\n")
	f.Add(guardsFile, []byte(text.String()), "the checks of a cluster")

	kept := findKeptResources(parts, g.Operates)
	f.tellSubcharts(parts, kept.operated)
	return kept
}

// guard runs a helper unless the user skips it. The helper's name says how, as the error of a forbidden lookup shows it.
func (f *Folder) guard(helper, skippedBy string, arguments ...bind.Expr) string {
	name := fmt.Sprintf("%s, which %s=true skips", helper, SkipChecks.Child(skippedBy))
	return fmt.Sprintf("{{- if not $skip.%s }}{{ %s }}{{ end }}\n", skippedBy, bind.Helpers(f.name).Include(name, arguments...))
}

func (f *Folder) writeCRDCheck(text *strings.Builder, u UnmanagedCRDs) {
	chart, remedy := u.CRDChart, "upgrade the release of that chart first, with --wait."
	if chart == "" {
		chart, remedy = f.name, "run:\n  "+strings.Join(applyCRDs(f.name, u.Version, crdsDir+"crds"), "\n  ")
		text.WriteString("  {{- if not .Values.crds.enabled }}{{ $skip = set (omit $skip \"\") \"crds\" true }}{{ end }}\n")
	}
	text.WriteString("  {{- $crds := dict")
	for _, name := range slices.Sorted(maps.Keys(u.Checksums)) {
		fmt.Fprintf(text, "\n    %s %s", bind.Quote(name), bind.Quote(u.Checksums[name]))
	}
	text.WriteString(" }}\n  " + f.guard("checkCRDs", SkipCRDs, bind.Dict(
		bind.Argument{Name: "root", Value: bind.Root}, bind.Argument{Name: "crds", Value: "$crds"},
		bind.Argument{Name: "chart", Value: bind.Quote(chart)}, bind.Argument{Name: "version", Value: bind.Quote(u.Version)},
		bind.Argument{Name: "isCRDChart", Value: bind.Expr(strconv.FormatBool(u.CRDChart != ""))},
		bind.Argument{Name: "remedy", Value: bind.Quote(remedy)},
	)))
}

// applyCRDs returns the commands that upgrade the crds/ folder of a published chart. Each version has a folder of
// its own, as Helm does not unpack over an earlier one.
func applyCRDs(name, version, crds string) []string {
	folder := name + "-" + version
	return []string{
		textfmt.ShellCommand("helm", "pull", "REPOSITORY/"+name, "--version", version, "--untar", "--untardir", folder),
		chartmeta.ApplyCRDs(folder + "/" + name + "/" + crds),
	}
}

func (f *Folder) writeUpgradeGuards(text *strings.Builder, g Guards, parts []part) {
	const upgrade = "$upgrade"
	helpers, has := bind.Helpers(f.name), kindsIn(parts)
	among := func(wanted ...string) []string {
		return slices.DeleteFunc(wanted, func(kind string) bool { return !has[kind] })
	}
	// A bundle guards its subcharts, as only it sees the whole release.
	when := bind.Not(helpers.Include("bundle", `""`))
	// An install matters only where an uninstall has kept claims.
	if !has["PersistentVolumeClaim"] {
		when = bind.And(".Release.IsUpgrade", when)
	}
	fmt.Fprintf(text, "  {{- if %s }}\n", when)
	fmt.Fprintf(text, "    {{- %s := dict \"root\" $ \"skip\" $skip \"parts\" %s }}\n", upgrade, spellParts(parts))
	fmt.Fprintf(text, "    {{- %s }}\n", helpers.Include("surveyUpgrade", upgrade))
	text.WriteString("    {{- if .Release.IsUpgrade }}\n")
	text.WriteString("      " + f.guard("keepNamespaces", SkipNamespaces, upgrade, bind.Quote(g.Home), bind.List(g.HomeKeys...)))
	if !g.IsCRDChart {
		named := append(among("ConfigMap", "PersistentVolumeClaim", "PriorityClass", "ServiceAccount"), "Secret")
		text.WriteString("      " + f.guard("guardInUse", SkipData, upgrade, bind.List(named...)))
	}
	text.WriteString("    {{- end }}\n")
	holders := among("PersistentVolume", "PersistentVolumeClaim", "StatefulSet")
	crds := bind.List(g.CRDs...)
	if len(g.CRDs) > 0 && !g.ReadsCRDs {
		mayRead := bind.Or(upgrade+".clusterWide", bind.Not(".Values.crds.keep"))
		crds = bind.Call("ternary", crds, "list", mayRead)
	}
	// Every chart needs this one, as the chart before it may have had claims or CRDs.
	text.WriteString("    " + f.guard("guardData", SkipData, upgrade, bind.List(holders...), crds, bind.Quote(kinds.StoragePattern())))
	if has[kinds.Secret] {
		text.WriteString("    " + f.guard("guardFilled", SkipData, upgrade))
	}
	text.WriteString(refusal + "  {{- end }}\n")
}

const refusal = `    {{- with $upgrade.problems }}
      {{- fail (print "the chart refuses to lose data.\n" (uniq . | join "\n") "\n") }}
    {{- end }}
`

var kindField = regexp.MustCompile(`kind"?: *["']?(\w+)`)

// kindsIn returns the kinds that the templates may render, going by their text.
func kindsIn(parts []part) map[string]bool {
	has := map[string]bool{}
	for _, p := range parts {
		for _, text := range p.files {
			for _, match := range kindField.FindAllSubmatch(text, -1) {
				has[string(match[1])] = true
			}
		}
	}
	return has
}

// tellSubcharts defines the helper "bundle" of each subchart of chartpack's. Helm reads a parent's definition last, so it wins.
func (f *Folder) tellSubcharts(parts []part, operated []string) {
	definitions := map[string]bool{}
	for _, p := range parts {
		if len(p.below) > 0 && p.isGenerated {
			words := bind.Quote(strings.Join(append([]string{"bundle"}, operated...), " "))
			definitions[fmt.Sprintf("{{- define %s }}{{ %s }}{{ end }}\n", bind.Helpers(p.name).Name("bundle"), words)] = true
		}
	}
	if len(definitions) > 0 {
		const comment = "{{- /* Tells the subcharts that this chart guards their upgrades, " +
			"and which kinds have their operator in it. */}}\n"
		f.Add(HelpersDir+"_subcharts.tpl", []byte(comment+strings.Join(slices.Sorted(maps.Keys(definitions)), "")), "the subcharts")
	}
}
