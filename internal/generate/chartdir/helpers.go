package chartdir

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/base/textfile"
	"github.com/chartpack/chartpack/internal/generate/bind"
	"github.com/chartpack/chartpack/internal/generate/values"
	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/starter"
)

// AddHelpers adds the files of helper templates that the folder's templates need, directly or not.
func (f *Folder) AddHelpers() {
	texts, fileOf := map[string][]byte{}, map[string]string{}
	entries, err := fs.ReadDir(starter.Helpers(), ".")
	f.fail(err)
	for _, entry := range entries {
		if file := entry.Name(); strings.HasPrefix(file, "_") {
			texts[file] = f.helperText(file)
			for _, name := range f.helpersAfter(`define "`, texts[file]) {
				fileOf[name] = file
			}
		}
	}
	var need func(text []byte)
	need = func(text []byte) {
		for _, name := range f.helpersAfter(`"`, text) {
			if file := fileOf[name]; file != "" && !f.Has(HelpersDir+file) {
				f.Add(HelpersDir+file, texts[file], "the chart's helpers")
				need(texts[file])
			}
		}
	}
	for _, text := range slices.Collect(maps.Values(f.files)) {
		need(text)
	}
	for _, name := range slices.Sorted(maps.Keys(f.defined)) {
		if strings.HasPrefix(name, f.name+".chartpack.") {
			f.claimName(name, HelpersDir)
		}
	}
}

const extraObjectsFile = "extra-objects.yaml"

// AddExtraObjects adds the template that renders the extraObjects value.
func (f *Folder) AddExtraObjects() {
	f.Add(HelpersDir+extraObjectsFile, f.helperText(extraObjectsFile), "the chart's helpers")
}

func (f *Folder) helperText(file string) []byte {
	text, err := fs.ReadFile(starter.Helpers(), file)
	f.fail(err)
	// A Windows checkout may have changed the line ends.
	return bytes.ReplaceAll(textfile.Decode(text), []byte(namePlaceholder), []byte(f.name))
}

// helpersAfter returns the helpers that text names right after lead.
func (f *Folder) helpersAfter(lead string, text []byte) []string {
	var names []string
	for _, rest := range bytes.Split(text, []byte(lead+f.name+".chartpack."))[1:] {
		name, _, _ := bytes.Cut(rest, []byte(`"`))
		names = append(names, string(name))
	}
	return names
}

// preparationFile is rendered before the others, as Helm starts with the deepest path.
const preparationFile = HelpersDir + "rendered/first/prepare.yaml"

// helmCheck refuses a Helm that evaluates every argument of "and", as those built before Go 1.18 do.
const helmCheck = `{{- $_ := and false (fail "this chart needs Helm 3.10 or later") }}` + "\n"

const (
	preparationHead = "{{- /* Helm renders this first, as its path is the deepest. It prints nothing. */}}\n" + helmCheck
	// A step may give the templates another namespace or release name than the one that Helm marks objects with.
	ownReleaseStep = "{{- $_ := set $ \"OwnRelease\" .Release }}\n"
)

// keptValuesNote ends NOTES.txt. The reuseValues helper sets KeptValues.
const keptValuesNote = `{{ with .KeptValues }}
--reuse-values kept these values as yours, but some may be the defaults of an earlier chart:
{{ range . }}
  {{ . }}
{{- end }}

To keep just the values that you set, upgrade once with --reset-then-reuse-values.
{{ end -}}
`

// Subchart is an embedded chart of chartpack's, by its name and the key of its values.
type Subchart struct{ Name, Key string }

// AddPreparation writes the template that brings reused values up to date, and then runs steps.
func (f *Folder) AddPreparation(record *values.Record, subcharts []Subchart, steps []bind.Expr) {
	helpers := bind.Helpers(f.name)
	var text strings.Builder
	text.WriteString(preparationHead + ownReleaseStep)
	fmt.Fprintf(&text, "{{- define %s }}\n  {{- %s }}\n{{- end }}\n", helpers.Name("defaults"), bind.Quote(record.Defaults.JSON()))
	arguments := []bind.Argument{
		{Name: "root", Value: bind.Root}, {Name: "fingerprint", Value: bind.Quote(record.Fingerprint)},
		{Name: "collections", Value: bind.List(record.Collections...)}, {Name: "defaults", Value: helpers.Include("defaults", bind.Root)},
		{Name: "programs", Value: bind.List(record.Programs...)},
	}
	if len(record.Leading) > 0 {
		arguments = append(arguments, bind.Argument{Name: "aliases", Value: bind.List(record.Leading...)})
	}
	fmt.Fprintf(&text, "{{- define %s }}\n  {{- %s }}\n{{- end }}\n", helpers.Name("updateReusedValues"),
		helpers.Include("reuseValues", bind.Dict(arguments...)))
	fmt.Fprintf(&text, "{{- if %s }}\n", record.IsOutdated())
	for _, s := range subcharts {
		// A parent that left no record cannot tell its subcharts that their defaults are outdated.
		fmt.Fprintf(&text, "  {{- with %s }}{{ %s }}{{ end }}\n",
			bind.And(bind.Not(bind.Value([]string{helm.DefaultsRecord})), bind.Call("index", ".Subcharts", bind.Quote(s.Key))),
			bind.Helpers(s.Name).Include("updateReusedValues", "."))
	}
	fmt.Fprintf(&text, "  {{- %s }}\n{{- end }}\n", helpers.Include("updateReusedValues", bind.Root))
	for _, step := range steps {
		fmt.Fprintf(&text, "{{- %s }}\n", step)
	}
	f.Add(preparationFile, []byte(text.String()), "the chart's preparation")
}
