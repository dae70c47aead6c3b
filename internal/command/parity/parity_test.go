package parity

import (
	"context"
	"encoding/json"
	"maps"
	"strings"
	"testing"

	"github.com/chartpack/chartpack/internal/helm"
)

const oldValues = `replicas: 1
level: info
name: ""
mode: plain
extras: {on: false, size: 1}
secret: hunter2-password
unused: 1
zones:
`

const oldTemplate = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}-web
  annotations: {made: {{ randAlphaNum 8 | quote }}}
spec:
  replicas: {{ .Values.replicas }}
  selector: {matchLabels: {app: {{ .Release.Name }}}}
  template:
    spec:
      containers:
        - name: web
          image: example.com/web:1
          args:
            - --level={{ .Values.level }}
            {{- with .Values.name }}
            - --name={{ . }}
            {{- end }}
            {{- $level := .Values.level }}
            {{- if eq $level "trace" }}
            - --profile
            {{- end }}
            {{- if ge (int .Values.replicas) 3 }}
            - --quorum
            {{- end }}
            {{- if hasPrefix "dev-" .Values.name }}
            - --dev
            {{- end }}
            {{- with .Values.tuning }}
            - --threads={{ .threads }}
            {{- end }}
            - --zones={{ join "," .Values.zones }}
            {{- if eq .Values.mode "strict" }}
            - --strict
            {{- end }}
      volumes:
        {{- with .Values.name }}
        - {name: named, emptyDir: {}}
        {{- end }}
{{- if index .Values.extras "on" }}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: extras}
data: {size: "{{ .Values.extras.size }}"}
{{- end }}
---
apiVersion: v1
kind: Secret
metadata: {name: login}
data: {password: {{ b64enc .Values.secret }}}
`

func chartOf(t *testing.T, template, schema string) *helm.Chart {
	t.Helper()
	files := []helm.File{
		{Path: "Chart.yaml", Data: []byte("{apiVersion: v2, name: web, version: 1.0.0}")},
		{Path: "values.yaml", Data: []byte(strings.Replace(oldValues, "on:", `"on":`, 1))}, {Path: "templates/all.yaml", Data: []byte(template)},
	}
	if schema != "" {
		files = append(files, helm.File{Path: "values.schema.json", Data: []byte(schema)})
	}
	chart, err := helm.FromFiles(files)
	if err != nil {
		t.Fatal(err)
	}
	return chart
}

// compareWith judges a copy of the old chart with some of its text replaced.
func compareWith(t *testing.T, schema string, replacements ...string) *Report {
	t.Helper()
	changed := strings.NewReplacer(replacements...).Replace(oldTemplate)
	if changed == oldTemplate && len(replacements) > 0 {
		t.Fatalf("the template has no %q", replacements[0])
	}
	report, err := Compare(context.Background(), chartOf(t, oldTemplate, ""), chartOf(t, changed, schema), Release{Name: "trial", Namespace: "trials"}, func(string) {})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestVerdicts(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		replacements []string
		want         map[string]Status
	}{
		"the same chart":           {},
		"another spelling":         {[]string{"- --level={{ .Values.level }}", "- -level\n            - {{ quote .Values.level }}"}, nil},
		"another container's name": {[]string{"- name: web", "- name: main"}, nil},
		"drift":                    {[]string{"example.com/web:1", "example.com/web:2\n          workingDir: /tmp"}, nil},
		"an ignored value":         {[]string{"{{ .Values.replicas }}", "1"}, map[string]Status{"replicas": Differs}},
		"another field":            {[]string{"--name=", "--title="}, map[string]Status{"name": Differs}},
		"a further change":         {[]string{"- --name={{ . }}", "- --name={{ . }}\n            - --named"}, map[string]Status{"name": Differs}},
		"an ignored choice":        {[]string{`"strict"`, `"other"`}, map[string]Status{"mode": Differs}},
		"a choice in a variable":   {[]string{`"trace"`, `"other"`}, map[string]Status{"level": Differs}},
		"a list taken for text":    {[]string{`join "," .Values.zones`, `.Values.zones`}, map[string]Status{"zones": Differs}},
		"an item added twice":      {[]string{"        - {name: named", "        - {name: named, emptyDir: {}}\n        - {name: named"}, map[string]Status{"name": Differs}},
		"another threshold":        {[]string{"replicas) 3", "replicas) 2"}, map[string]Status{"replicas": Differs}},
		"another prefix":           {[]string{`hasPrefix "dev-" .Values.name`, `eq "dev-" .Values.name`}, map[string]Status{"name": Differs}},
		"ignored behind a switch":  {[]string{"{{ .Values.extras.size }}", "1"}, map[string]Status{"extras.size": Differs}},
		"a missing object":         {[]string{`if index .Values.extras "on"`, "if false"}, map[string]Status{"extras.on": Differs, "extras.size": Differs}},
		"a refusal":                {[]string{"- --name={{ . }}", `{{ fail "name is gone" }}`}, map[string]Status{"name": Refused}},
		"a failure":                {[]string{"- --name={{ . }}", `{{ fail "something broke" }}`}, map[string]Status{"name": Differs}},
		"a refusal of some": {
			[]string{"{{ .Values.level }}", `{{ .Values.level }}{{ if eq .Values.mode "strict" }}{{ fail "mode cannot be strict" }}{{ end }}`},
			map[string]Status{"mode": Refused},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			want := map[string]Status{
				"replicas": Kept, "level": Kept, "name": Kept, "mode": Kept, "extras.on": Kept, "extras.size": Kept, "secret": Kept, "tuning.threads": Kept, "zones": Kept, "unused": Idle,
			}
			maps.Copy(want, c.want)
			report, got, breaks := compareWith(t, "", c.replacements...), map[string]Status{}, false
			for _, v := range report.Values {
				got[v.Key], breaks = v.Status, breaks || want[v.Key] == Differs
			}
			if !maps.Equal(got, want) || report.Counted != 8 || report.Kept != 8-len(c.want) || report.Breaking != breaks || report.Changed != (len(c.want) > 0) {
				t.Errorf("want %v, got:\n%s", want, report.Text(false))
			}
		})
	}
}

func TestWhatKeepsAReleaseFromUpgrading(t *testing.T) {
	t.Parallel()
	for want, report := range map[string]*Report{
		"the new chart has no Deployment/trial-web":          compareWith(t, "", "-web\n", "-site\n"),
		"as the release long-long-long-long-long-long-name,": compareWith(t, "", "name: {{ .Release.Name }}", "name: {{ trunc 20 .Release.Name }}"),
		`its selector is {"matchLabels": {"run": "trial"}}`:  compareWith(t, "", "{app:", "{run:"),
		"a copy of the old values.yaml":                      compareWith(t, `{"properties": {"unused": false}}`),
	} {
		if text := report.Text(false); !report.Breaking || !strings.Contains(text, want) {
			t.Errorf("%q is not in:\n%s", want, text)
		}
	}
}

func TestReportsHideSecretsAndKeepTextAsText(t *testing.T) {
	t.Parallel()
	report := compareWith(t, "", "b64enc .Values.secret", `b64enc "hunter2-password"`, "--name={{ . }}", "--name=@team<b>`")
	asJSON, err := json.Marshal(report)
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{report.Text(false), report.Markdown(), string(asJSON)} {
		if strings.Contains(text, "hunter2") || !strings.Contains(text, "stringData.password differs") {
			t.Errorf("the Secret's data is shown, or its difference is not:\n%s", text)
		}
	}
	if text := report.Markdown(); !strings.Contains(text, "``Deployment/trial-web: ") && !strings.Contains(text, "`` Deployment/trial-web: ") {
		t.Errorf("the chart's text is not code:\n%s", text)
	}
}

func TestAReportShowsNoCredential(t *testing.T) {
	t.Parallel()
	report := compareWith(t, "", "- --strict", "- --admin-password=plum-harbor-71")
	text, err := json.Marshal(report)
	if err != nil || strings.Contains(string(text), "plum") || !strings.Contains(string(text), "admin-password") {
		t.Errorf("got %v and %s", err, text)
	}
}
