package handover

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chartpack/chartpack/internal/command/config"
	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/manifest/permission"
	"github.com/chartpack/chartpack/internal/manifest/tree"
	"github.com/chartpack/chartpack/internal/testenv/helm3"
	"github.com/chartpack/chartpack/internal/testenv/treetest"
	"github.com/chartpack/chartpack/pkg/chart"
	"github.com/chartpack/chartpack/pkg/slice"
)

const helpers = `{{- define "name" -}}
{{ .Values.fullnameOverride | default .Release.Name }}
{{- end }}
{{- define "labels" -}}
app: {{ include "name" . }}
{{- with .Values.team }}
team: {{ . | quote }}
{{- end }}
{{- end }}
{{- define "indented" }}
    app: {{ include "name" . }}
{{- end }}
`

const defaults = `{enabled: true, extra: false, port: 80, labels: {}, list: [], group: {"on": true, size: 1}}`

// takeover is an old chart, and what the reader makes of it.
type takeover struct {
	*testing.T
	old *helm.Chart
	// source is the default render, unless a test edits it.
	source string
	// oneHelm is for files with empty documents, which the two engines cut differently.
	oneHelm bool
	Result
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// takeOver pairs the objects by name. Edits are pairs of texts that turn the default render into the source.
func takeOver(t *testing.T, texts map[string]string, edits ...string) *takeover {
	t.Helper()
	all := map[string]string{
		"Chart.yaml": "{apiVersion: v2, name: shop, version: 1.0.0, " +
			"appVersion: v1}", "values.yaml": defaults, "templates/_helpers.tpl": helpers,
	}
	maps.Copy(all, texts)
	in := Input{Home: "home"}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		in.Files = append(in.Files, helm.File{Path: name, Data: []byte(all[name])})
	}
	o := &takeover{T: t, old: must(helm.FromFiles(in.Files))}
	in.Rendered = must(helm.ParseForeign(must(o.old.Render(helm.RenderOptions{Release: "shop", Namespace: "home"})).Documents))
	for _, old := range in.Rendered {
		text := strings.NewReplacer(edits...).Replace(tree.YAML(old.Tree))
		source := must(helm.ParseForeign([]helm.Document{{Text: text}}))[0].Object
		o.source, in.Source = o.source+"---\n"+text, append(in.Source, source)
		in.Pairs = append(in.Pairs, Pair{source.Kind + "/" + source.Name, source, old})
	}
	o.Result = Read(in)
	return o
}

// build makes the new chart from the config's text.
func (o *takeover) build(source string) *helm.Chart {
	o.Helper()
	dir := o.TempDir()
	for _, file := range o.Files {
		name := filepath.Join(dir, file.Path)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, file.Data, 0o600)); err != nil {
			o.Fatal(err)
		}
	}
	text := "apiVersion: chartpack/v1\ncharts:\n- name: shop\n  " + strings.ReplaceAll(Config(o.Templates()), "\n", "\n  ")
	parsed, err := config.Parse("chartpack.yaml", []byte(text))
	if err != nil {
		o.Fatalf("%v in\n%s", err, text)
	}
	set := must(slice.Load(o.Context(), "-", slice.Options{Stdin: strings.NewReader(source)}))
	result, err := chart.Build(o.Context(), set, chart.Options{
		Name: "shop", Version: "1.0.0", AppVersion: "v1", Starter: dir, HomeNamespace: "home", CRDs: "templates",
		Values: chart.Values{NoBuiltIn: true}, OnDrift: chart.UpdateDrift, Drift: filepath.Join(o.TempDir(), "drift.yaml"),
		Naming: &chart.Naming{Release: "shop", NoInstanceLabel: true}, Templates: parsed.Charts[0].TemplateOptions(),
	})
	if stopped, ok := errors.AsType[*chart.FindingsError](err); ok {
		result = stopped.Result // These sources are too sparse for a cluster.
	} else if err != nil {
		o.Fatalf("%v\nwith\n%s", err, text)
	}
	return must(helm.FromPackage(result.Chart.Package))
}

// render returns the objects by Kind/name under both Helms, or nil if the chart refuses the values.
func (o *takeover) render(c *helm.Chart, values string) map[string]*tree.Node {
	o.Helper()
	opts := helm.RenderOptions{Release: "blue", Namespace: "away", Values: helm.AsValues(treetest.Parse(o.T, values))}
	output, err := c.Render(opts)
	if !o.oneHelm {
		output, err = helm3.RenderBoth(o, c, opts)
	}
	if err != nil {
		return nil
	}
	manifests, err := helm.ParseForeign(output.Documents)
	if err != nil {
		return nil
	}
	objects := map[string]*tree.Node{}
	for _, m := range manifests {
		objects[m.Kind+"/"+m.Name] = m.Tree
	}
	return objects
}

// grants lists a role's permissions as "verb resource name".
func grants(role *tree.Node) []string {
	var all []string
	for _, p := range permission.Of(role.List("rules")...) {
		all = append(all, strings.TrimSpace(p.Verb+" "+p.Resource+p.URL+" "+p.Name))
	}
	slices.Sort(all)
	return all
}

func normal(root *tree.Node) *tree.Node {
	if root.Str("kind") == "CustomResourceDefinition" {
		if root = root.With(nil, "metadata", "annotations", "helm.sh/chart"); !hasChildren(root.Get("metadata", "annotations")) {
			root = root.With(nil, "metadata", "annotations")
		}
	}
	if root.Get("rules") != nil {
		return root.With(tree.NewString(strings.Join(grants(root), ", ")), "rules")
	}
	return root
}

// expectEqual compares whole renders of the two charts.
func (o *takeover) expectEqual(values ...string) {
	o.Helper()
	built := o.build(o.source)
	for _, set := range append(values, "{}") {
		want, got := o.render(o.old, set), o.render(built, set)
		if len(want) != len(got) {
			o.Errorf("with %s, the objects were %v and are %v", set, slices.Sorted(maps.Keys(want)), slices.Sorted(maps.Keys(got)))
			continue
		}
		for name, root := range want {
			for _, change := range tree.Diff(normal(root), normal(got[name])) {
				o.Errorf("with %s, %s has %s at %s, and had %s", set, name, change.New.JSON(), change.Path, change.Old.JSON())
			}
		}
	}
}

func (o *takeover) expectHandedOver() {
	o.Helper()
	for _, d := range o.Decisions {
		if d.Template == nil {
			o.Fatalf("%s stays, as %s", d.Target, d.Reason)
		}
	}
}

func (o *takeover) file(name string) string {
	if i := slices.IndexFunc(o.Files, func(f helm.File) bool { return f.Path == name }); i >= 0 {
		return string(o.Files[i].Data)
	}
	return "absent"
}
