package chart_test

import (
	"path/filepath"
	"testing"

	"github.com/chartpack/chartpack/pkg/chart"
)

const plainService = `apiVersion: v1
kind: Service
metadata: {name: web, namespace: home}
spec:
  externalName: web.home.svc
  sessionAffinity: None
  ports: [{name: http, port: 80}, {name: admin, port: 81}]
`

type texts = []chart.TemplateText

func withTemplate(t *testing.T, template chart.Template) chart.Options {
	t.Helper()
	template.Target, template.Config, template.Line = "Service/web", "chartpack.yaml", 7
	return chart.Options{
		Values: chart.Values{NoBuiltIn: true}, Templates: []chart.Template{template},
		Drift: filepath.Join(t.TempDir(), "drift.yaml"), OnDrift: chart.UpdateDrift,
		Starter: folder(t, map[string]string{"values.yaml": "web: {enabled: true, port: 80, selector: {app: web, tier: front}}"}),
	}
}

func TestTemplateTextReadsLikeAHandWrittenTemplate(t *testing.T) {
	b := build(t, plainService, withTemplate(t, chart.Template{
		File: "web/service.yaml", If: ".Values.web.enabled", Prelude: "{{- with .Values.web -}}",
		Fields: texts{
			{Path: "metadata", Text: "name: web\n"}, {Path: "spec.ports[name=http].port", Text: "{{ .port }}"},
			{Path: "spec.selector", Text: "{{ toYaml .selector }}"},
		},
		Additions: texts{{Path: "spec", Text: "{{- with .affinity }}\nsessionAffinity: {{ . }}\n{{- end }}\n"}},
		Omit:      []string{"spec.ports[name=admin]", "spec.gone"},
	}))
	const want = `{{- if .Values.web.enabled }}
{{- with .Values.web }}
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  selector:
    {{- toYaml .selector | nindent 4 }}
  ports:
  - name: http
    port: {{ .port }}
  externalName: "web.{{ $.Release.Namespace }}.svc"
  {{- with .affinity }}
  sessionAffinity: {{ . }}
  {{- end }}
{{- end }}
{{- end }}
`
	if got := b.file("templates/web/service.yaml"); got != want {
		t.Errorf("the template is:\n%s", got)
	}
	b.expect("web: {port: 8}", fields{"Service/web spec": "{selector: {app: web, tier: front}, ports: [{name: http, port: 8}], externalName: web.away.svc}"})
	b.expect("web: {enabled: false}", fields{"Service/web": "absent"})
}

func TestAnObjectThatIsOffByDefaultIsStillProven(t *testing.T) {
	opts := withTemplate(t, chart.Template{If: ".Values.other", Fields: texts{{Path: "spec.ports[*].port", Text: "{{ .Values.other.port }}"}}})
	opts.Naming = &chart.Naming{Release: "web"}
	build(t, plainService, opts).expect("other: {port: 1}", fields{"Service/release-name-demo spec.ports[1].port": "1"})
}

func TestBadTemplateTextNamesItsPlace(t *testing.T) {
	field := func(path, text string) chart.Template {
		return chart.Template{Fields: texts{{Path: path, Text: text, Line: 9}}}
	}
	for want, template := range map[[2]string]chart.Template{
		{":9", "has no spec.ports[name=gone]"}:      field("spec.ports[name=gone].port", "1"),
		{":9", "has no status"}:                     field("status.phase", "a"),
		{":9", "an action has no closing braces"}:   field("spec.type", "{{ .Values.a"),
		{":9", "a block has no {{ end }}"}:          field("spec.type", "{{ if .Values.a }}"),
		{":9", `undefined variable "$a"`}:           field("spec.type", "{{ $a }}"),
		{":9", "another document"}:                  field("spec.type", "a\n---\nb"),
		{":9", "the whole object"}:                  field(".", "a"),
		{":7", `function "nothing" not defined`}:    field("spec.type", "{{ nothing }}"),
		{":7", "differs from the source at spec.a"}: field("spec.type", `ClusterIP{{ "\n  a: b" }}`),
		{":7", "if does not parse"}:                 {If: "{{ .Values.a }}"},
		{":7", "leaves a range open"}:               {Prelude: "{{ range .Values.a }}"},
		{":7", "give a path below templates/"}:      {File: "../values.yaml"},
		{":7", "already covers it"}:                 {Omit: []string{"spec", "spec.ports"}},
		{":7", "takes no rules"}:                    {OmitRules: []chart.Rule{{NonResourceURLs: []string{"/"}, Verbs: []string{"get"}}}},
	} {
		_, err := tryBuild(t, load(t, "-", plainService), withTemplate(t, template))
		wantError(t, err, "chartpack.yaml"+want[0], "Service/web", want[1])
	}
}

func TestTemplateTextIsRefusedWhereValuesWouldMissIt(t *testing.T) {
	set := load(t, "-", plainService)
	for want, change := range map[string]func(*chart.Options){
		"builtIn: false": func(o *chart.Options) { o.Values.NoBuiltIn = false },
		"the profiles":   func(o *chart.Options) { o.Profiles = []chart.Profile{{Name: "prod", Overlay: set}} },
		"the aliases":    func(o *chart.Options) { o.Aliases = []chart.Alias{{Key: "a", Removed: "Gone."}} },
		"expose and jobs": func(o *chart.Options) {
			o.Expose = []chart.Expose{{Value: "a", Target: "Service/web", Path: "spec.type"}}
		},
		"join the two": func(o *chart.Options) { o.Templates = append(o.Templates, o.Templates[0]) },
	} {
		opts := withTemplate(t, chart.Template{If: "true"})
		change(&opts)
		_, err := tryBuild(t, set, opts)
		wantError(t, err, "chartpack.yaml:7", want)
	}
}

func TestAFeatureMayChangeOnlyOtherObjects(t *testing.T) {
	const start = "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\n"
	dir := folder(t, map[string]string{
		"base/kustomization.yaml": "resources: [service.yaml]", "base/service.yaml": plainService,
		"adds/kustomization.yaml":    start + "configMapGenerator: [{name: extra, options: {disableNameSuffixHash: true}}]",
		"changes/kustomization.yaml": start + "commonAnnotations: {a: b}",
	})
	set, opts := load(t, filepath.Join(dir, "base"), ""), withTemplate(t, chart.Template{If: ".Values.web.enabled"})
	opts.Features = featuresIn(dir, "adds")
	buildSet(t, set, opts).expect(on("adds"), fields{"ConfigMap/extra kind": "ConfigMap", "Service/web spec.ports[0].port": "80"})
	opts.Features = featuresIn(dir, "changes")
	_, err := tryBuild(t, set, opts)
	wantError(t, err, "chartpack.yaml:7", "a feature adds or changes this object")
}
