package takeover

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chartpack/chartpack/internal/command/config"
	"github.com/chartpack/chartpack/internal/command/project"
	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/pkg/chart"
)

// learn takes over, in place, a chart called shop that has one template.
func learn(t *testing.T, source, template string) (*Plan, config.Chart) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"app.yaml": source, "old/Chart.yaml": "{apiVersion: v2, name: shop, version: 1.0.0}", "old/templates/all.yaml": template,
	} {
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	p := must(project.Open(t.Context(), project.Options{Source: "app.yaml", Name: "shop", Version: "0.0.0", OnlyLook: true}))(t)
	plan := must(Learn(t.Context(), Options{
		Old: must(helm.FromPath("old"))(t), Folder: "old", InPlace: true, Built: must(p.Build(t.Context()))(t)[0],
		Starter: "old", Drift: "drift.yaml", Progress: func(string) {},
	}))(t)
	text := "apiVersion: chartpack/v1\ncharts:\n  - name: shop\n" + plan.Settings
	return plan, must(config.Parse(config.FileName, []byte(text)))(t).Charts[0]
}

func must[T any](result T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return result
	}
}

func manifest(kind, name, rest string) string {
	version := map[string]string{"Role": "rbac.authorization.k8s.io/v1", "RoleBinding": "rbac.authorization.k8s.io/v1",
		"Deployment": "apps/v1"}[kind]
	if version == "" {
		version = "v1"
	}
	return fmt.Sprintf("---\napiVersion: %s\nkind: %s\nmetadata:\n  name: %s\n%s\n", version, kind, name, rest)
}

func deployment(name, image, account string) string {
	return manifest("Deployment", name, fmt.Sprintf("spec: {selector: {matchLabels: {app: %s}}, "+
		"template: {metadata: {labels: {app: %[1]s}}, "+
		"spec: {serviceAccountName: %s, containers: [{name: %[1]s, image: %[3]q}]}}}", name, account, image))
}

func role(name, resource string) string {
	return manifest("Role", name, "rules: [{apiGroups: [''], resources: ["+resource+"], verbs: [get, list]}]")
}

func binding(name, role string) string {
	return manifest("RoleBinding", name, "roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: "+role+"}")
}

func TestOnlyWhatIsClearlyAlikeIsPaired(t *testing.T) {
	common := manifest("ConfigMap", "common", "data: {a: b}")
	for name, c := range map[string]struct{ source, old, want string }{
		"roles by their permissions, and bindings by their roles": {
			role("a", "pods") + role("b", "secrets") + binding("first", "a"), role("c", "secrets") +
				role("d", "pods") + binding("e", "c") + binding("f", "d"),
			"Role/a=d Role/b=c RoleBinding/first=f",
		},
		"a workload by its image, and an account by its workload": {
			deployment("web", "example.com/shop:1", "one") + manifest("ServiceAccount", "one", ""),
			deployment("front", "mirror.example.com/shop:2", "three") + manifest("ServiceAccount", "two", "") +
				manifest("ServiceAccount", "three", ""),
			"Deployment/web=front ServiceAccount/one=three",
		},
		"behind a switch":                  {role("a", "pods"), "{{ if .Values.rbac }}\n" + role("b", "pods") + "{{ end }}", "Role/a=b"},
		"not with the version in its name": {role("a", "pods"), role("a-{{ .Chart.Version }}", "pods"), ""},
		"not a tie":                        {role("a", "pods"), role("b", "pods") + role("c", "pods"), ""},
		"not the only workloads":           {deployment("cache", "redis:7", "one"), deployment("web", "example.com/shop:1", "two"), ""},
		"not Secrets of two types": {
			manifest("Secret", "login", "type: kubernetes.io/tls"), manifest("Secret", "shop-login", ""), "",
		},
		"not one object across namespaces": {
			role("a", "pods"), strings.Replace(role("a", "pods"), "  name:", "  namespace: other\n  name:", 1), "",
		},
	} {
		t.Run(name, func(t *testing.T) {
			plan, _ := learn(t, common+c.source, common+c.old)
			var got []string
			for _, p := range plan.Report.Pairs[1:] {
				got = append(got, p.Object+"="+filepath.Base(p.Was))
			}
			if strings.Join(got, " ") != c.want || len(plan.Report.Blockers) > 0 {
				t.Errorf("got %q, want %q; blockers: %q", got, c.want, plan.Report.Blockers)
			}
		})
	}
}

func TestNamesGetTheOldChartsPatterns(t *testing.T) {
	const helpers = `{{ define "full" }}{{ $name := .Values.nameOverride | default .Chart.Name }}
{{- .Values.fullnameOverride | default (ternary .Release.Name (print .Release.Name "-" $name) (contains $name .Release.Name)) | trunc 63 }}{{ end }}
`
	for _, c := range []struct{ template, fullname, pattern string }{
		{`{{ include "full" . }}-reader`, "", "{fullname}-reader"},
		{`{{ print (include "full" .) "-reader" | trunc 63 | trimSuffix "-" }}`, "", "{fullname}-reader | trunc 63"},
		{`{{ include "full" . | trunc 40 }}-reader`, "", "{fullname | trunc 40}-reader"},
		{`{{ .Release.Name }}-shop-reader`, "{release}-{name}", "{release}-shop-reader"},
		{`{{ .Release.Name }}-reader`, "{release}", "{release}-reader"},
		{`{{ .Release.Name | sha1sum | trunc 4 }}x`, "{name}", "5042x"},
		{`reader`, "{name}", ""},
	} {
		t.Run(c.template, func(t *testing.T) {
			_, settings := learn(t, role("reader", "pods"), helpers+role(c.template, "pods"))
			naming, pattern := settings.Naming, ""
			if len(naming.Names) > 0 {
				pattern = naming.Names[0].Value
			}
			if naming.Fullname != c.fullname || pattern != c.pattern || slices.Contains(naming.Fixed, "Role/reader") != (c.pattern == "") {
				t.Errorf("got %+v", naming)
			}
		})
	}
}

func TestAppVersionFollowsOnlyWhereItIsTheReleases(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, c := range []struct{ version, appVersion, want string }{
		{"1.2.0", "1.2.0", "{version}"}, {"1.2.0", "v1.2.0", "v{version}"}, {"v1.2.0", "1.2.0", "{version}"},
		{"3.1.0", "0.8.0", "0.8.0"}, {"0.1.0", "1.16.0", "1.16.0"}, {"0.1.0", "latest", "latest"}, {"0.1.0", "", ""},
	} {
		if got := appVersionSetting(t.Context(), &helm.Metadata{Version: c.version, AppVersion: c.appVersion}, ""); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestTemplateTextWithACredentialIsKnown(t *testing.T) {
	const variable = "spec.template.spec.containers[name=app].env[name=DB_PASSWORD].value"
	for _, c := range []struct {
		path, text string
		want       bool
	}{
		{variable, "Xk29dkfjQ83kdLw9", true},
		{variable, `{{ .Values.password | default "Xk29dkfjQ83kdLw9" | quote }}`, true},
		{variable, "{{ .Values.password | quote }}", false},
		{"spec.template.spec.containers[name=app].env",
			"{{- if .Values.db }}\n- name: DB_PASSWORD\n  value: Xk29dkfjQ83kdLw9\n{{- end }}\n", true},
		{"data.url", "postgres://app:Xk29dkfjQ83kdLw9@{{ .Values.host }}/db", true},
		{"spec.secretName", `{{ include "shop.fullname" . }}-webhook-cert`, false},
	} {
		if got := hasCredential(&chart.Template{Fields: []chart.TemplateText{{Path: c.path, Text: c.text}}}); got != c.want {
			t.Errorf("%s: got %t", c.text, got)
		}
	}
}
