package handover

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chartpack/chartpack/internal/manifest/tree"
)

type files = map[string]string

func one(text string) files { return files{"templates/a.yaml": text} }

func head(apiVersion, kind, suffix string) string {
	return "apiVersion: " + apiVersion + "\nkind: " + kind + "\nmetadata:\n  name: {{ include \"name\" $ }}" + suffix +
		"\n  labels:\n    {{- include \"labels\" $ | nindent 4 }}\n"
}

func twin(name string) string {
	return "apiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: {{ .Values." + name + "Name | default \"" + name + "\" }}\n"
}

var (
	account = head("v1", "ServiceAccount", "")
	role    = head("rbac.authorization.k8s.io/v1", "ClusterRole", "")
	service = head("v1", "Service", "") + `spec:
  type: ClusterIP
  {{- with .Values.ip }}
  loadBalancerIP: {{ . }}
  {{- end }}
  ports:
    - name: http
      port: {{ .Values.port }}
      targetPort: http
    {{- if .Values.extra }}
    - name: extra
      port: 81
    {{- end }}
    - {name: metrics, port: 9090}
  selector: {{- include "labels" . | nindent 4 }}
`
	deployment = head("apps/v1", "Deployment", "") + `spec:
  {{- if not .Values.extra }}
  replicas: {{ .Values.group.size }}
  {{- end }}
  selector:
    matchLabels:
      {{- include "labels" . | nindent 6 }}
  template:
    metadata:
      labels:
{{ include "labels" . | indent 8 }}
    spec:
      containers:
        - name: {{ .Chart.Name }}
          image: "example.com/shop:{{ .Values.tag | default .Chart.AppVersion }}"
          args:
            - serve
            - --port={{ .Values.port }}
            - --quiet
            {{- range .Values.list }}
            - {{ . | quote }}
            {{- end }}
          {{- with .Values.labels }}
          resources:
            {{- toYaml . | nindent 12 }}
          {{- end }}
`
	webhooks = head("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "") + `webhooks:
- name: a.example.com
  clientConfig:
    service:
      name: {{ include "name" . }}-hooks
      namespace: {{ .Release.Namespace }}
      path: /a
  failurePolicy: {{ .Values.policy | default "Fail" }}
`
	crd = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: toys.example.com
  annotations:
    controller-gen.kubebuilder.io/version: v0.1.0
%s
spec:
%s
  group: example.com
  names: {kind: Toy, plural: toys}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema: {type: object, description: old}
`
)

const rules = `rules:
- apiGroups: [""]
  resources: [pods, nodes]
  verbs: [get, list]
{{- if .Values.enabled }}
- apiGroups: [""]
  resources: [nodes]
  verbs: [patch]
{{- end }}
- apiGroups: [""]
  resources: [secrets]
  resourceNames:
  - {{ .Values.secret | default "login" }}
  verbs: [get]
`

var everyValue = []string{
	"{enabled: false}", "{extra: true, port: 0, team: 12, ip: 10.0.0.1}", "{list: [a, 1], labels: {a: b, c: d}, fullnameOverride: x}",
	"{group: {\"on\": false, size: 0}, secret: mine, policy: Ignore, tag: v2}", "{group: null}",
	"{enabled: false, rules: [{apiGroups: [apps], resources: [jobs], verbs: [list]}]}",
}

func TestHandedOverObjectsRenderAsBefore(t *testing.T) {
	for name, texts := range map[string]files{
		"service":    one(service),
		"deployment": one(deployment),
		"webhooks":   one(webhooks),
		"role":       one(role + rules),
		"CRLF":       one(strings.ReplaceAll("{{- if .Values.enabled -}}\n"+service+"{{- end -}}\n", "\n", "\r\n")),
		"binding": one(head("rbac.authorization.k8s.io/v1", "ClusterRoleBinding", "") +
			"roleRef: {kind: ClusterRole, name: view}\nsubjects:\n- kind: ServiceAccount\n  name: shop\n  namespace: home\n---\n" + account),
		"variables": one("{{- $port := .Values.port -}}\n{{- if .Values.extra }}{{ $port = 1 }}{{ end }}\n{{ if $port }}\n" +
			strings.Replace(service, ".Values.port", "$port", 1) + "{{ end }}"),
		"with": one("{{- with .Values.group }}\n{{- if .on }}\n" + account +
			"automountServiceAccountToken: {{ eq (int .size) 1 }}\n{{- end }}\n{{- end }}"),
		"else":       one("{{ if .Values.extra }}\n" + service + "{{ else }}\n" + account + "{{ end }}"),
		"own indent": one("apiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: a\n  labels:\n{{- template \"indented\" . }}\n"),
		"either kind": one(strings.Replace(role, "kind: ClusterRole\n",
			"{{- if .Values.extra }}\nkind: Role\n{{- else }}\nkind: ClusterRole\n{{- end }}\n", 1) +
			rules),
		"checks": one("{{- if .Values.extra -}}\n  {{ required \"no\" nil }}\n{{- end }}\n{{- if .Values.enabled -}}\n" +
			account + "{{- end }}"),
		"twins":        one("{{- if .Values.extra }}\n" + twin("gc") + "{{- end }}\n---\n" + twin("worker")),
		"required":     one(strings.Replace(service, ".Values.port", `required "a port" .Values.group.size`, 1)),
		"tpl, alone":   one(strings.Replace(service, ".Values.port", `tpl "{{ len .Template.Name }}" .`, 1)),
		"capabilities": one(account + "{{- if .Capabilities.APIVersions.Has \"v1\" }}\nautomountServiceAccountToken: false\n{{- end }}"),
		"rules that values decide": one(role +
			"rules:\n{{- if .Values.enabled }}\n- {apiGroups: [''], resources: [pods], verbs: [get]}\n{{- end }}\n" +
			"{{- with .Values.rules }}\n{{- toYaml . | nindent 0 }}\n{{- end }}"),
		"a file of the same name": {"templates/a.yaml": account, "templates/NOTES.txt": `{{ .Files.Get "files/a.yaml" }}`},
		"rules in a definition": {
			"templates/a.yaml":     role + `{{ include "rules" (dict "Values" .Values) }}`,
			"templates/_rules.tpl": `{{- define "rules" -}}` + "\n" + rules + "{{- end }}",
		},
		"CRD": one("{{- if .Values.enabled }}\n" + fmt.Sprintf(crd,
			"    {{- if .Values.extra }}\n    helm.sh/resource-policy: keep\n    {{- end }}",
			"  {{- if .Values.extra }}\n  conversion: {strategy: None}\n  {{- end }}") + "{{- end }}"),
		"CRD files": {
			"templates/a.yaml": "{{- if .Values.enabled }}\n{{- range $path, " +
				"$_ := .Files.Glob \"files/*.yaml\" }}\n---\n{{ $.Files.Get $path }}\n{{- end }}\n{{- end }}",
			"files/toys.yaml": fmt.Sprintf(crd, "", ""),
			"files/cars.yaml": strings.NewReplacer("toy", "car", "Toy", "Car").Replace(fmt.Sprintf(crd, "    note: '{{ text }}'", "")),
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			o := takeOver(t, texts)
			o.expectHandedOver()
			o.expectEqual(everyValue...)
		})
	}
}

func TestTemplatesThatStay(t *testing.T) {
	token := func(text string) string { return account + "automountServiceAccountToken: " + text + "\n" }
	other := "---\n" + head("v1", "ServiceAccount", "-b")
	for reason, texts := range map[string]files{
		"it calls lookup": one(token(`{{ empty (lookup "v1" "Secret" "a" "b") }}`)),
		"it calls randInt": {
			"templates/a.yaml": token(`{{ include "dice" . }}`), "templates/_b.tpl": `{{ define "dice" }}{{ randInt 1 2 }}{{ end }}`,
		},
		"it reads .Template":    one(token("{{ empty $.Template.Name }}")),
		"it reads .Files":       one(token(`{{ empty (.Files.Get "a") }}`)),
		"all the values":        one(token("{{ toJson .Values | empty }}")),
		"it changes the values": one(token(`{{ set .Values.group "a" 1 | empty }}`)),
		"another template changes": {
			"templates/a.yaml": token("{{ .Values.group.on }}") + other, "templates/b.yaml": `{{ $_ := set .Values.group "on" false }}`,
		},
		"as a template": one(token(`{{ tpl "true" . }}`) + other),
		"under another name": one("{{- $a := dict }}{{ $b := $a }}{{ if .Values.extra }}{{ $_ := set $b \"on\" true }}{{ end }}\n" +
			token("{{ empty $a }}")),
		"may be changed": {
			"templates/a.yaml": "{{- $a := dict }}{{ $_ := include \"fill\" $a }}\n" + token("{{ empty $a }}"),
			"templates/_b.tpl": `{{ define "fill" }}{{ $_ := set . "on" true }}{{ end }}`,
		},
		"another template includes": {
			"templates/a.yaml": account, "templates/NOTES.txt": `{{ include (print .Chart.Name ".sum") . }}`,
			"templates/_b.tpl": `{{ define "shop.sum" }}{{ include (print .Template.BasePath "/a.yaml") . | sha256sum }}{{ end }}`,
		},
		"in a loop": one("{{- range list 1 }}\n---\n" + account + "{{- end }}"),
		"includes its file": {
			"templates/a.yaml": account, "templates/NOTES.txt": `{{ include (print .Template.BasePath "/a.yaml") . | sha256sum }}`,
		},
		"it is a Secret":       one(head("v1", "Secret", "")),
		"starts or ends":       one(account + "{{- if .Values.extra }}\nsecrets: []\n" + other + "{{- end }}"),
		"whole lines":          one(account + "automountServiceAccountToken: {{ if true }}true\nsecrets: {{ end }}[]"),
		"changes a variable":   one("{{ $a := 1 }}\n" + token("{{ $a }}") + "{{- $a = 2 }}\nsecrets: [{name: {{ $a }}}]"),
		"depends on its lines": one(account + "{{- $a := true }}\nsecrets: []\n---\n" + head("v1", "Secret", "") + "immutable: {{ $a }}"),
		"its ports could not":  one(head("v1", "Service", "") + "spec:\n  ports:\n  {{- list (dict \"port\" 1) | toYaml | nindent 2 }}"),
		"its rules could not":  one(role + "rules: {{ toYaml .Values.list | nindent 2 }}"),
		"block of text":        one(head("v1", "ConfigMap", "") + "data:\n  a: |\n    {{ .Values.port }}\n"),
		"word for word": one(head("v1", "ConfigMap", "") +
			"data:\n  a: |\n    b\n    {{- if .Values.extra }}\n    # c\n    {{- end }}\n  d: e"),
		"not the source's":         one(head("v1", "ConfigMap", "") + "data:\n  a: |+\n    b\n  d: e"),
		"anchors":                  one(account + "secrets: &a []\nimagePullSecrets: *a"),
		"a part of its definition": one(strings.Replace(fmt.Sprintf(crd, "", ""), "served: true", "served: {{ .Values.enabled }}", 1)),
		"differ from the source":   one(head("v1", "ConfigMap", "") + "data: {a: old, b: old, c: old, d: old}"),
	} {
		t.Run(reason, func(t *testing.T) {
			t.Parallel()
			o := takeOver(t, texts, "old", "new")
			if d := o.Decisions[0]; d.Template != nil || !strings.Contains(d.Reason, reason) {
				t.Errorf("the reason is %q:\n%s", d.Reason, Config(o.Templates()))
			}
			if len(o.Decisions) == 1 && o.file("templates/a.yaml") != texts["templates/a.yaml"] {
				t.Errorf("the file became:\n%s", o.file("templates/a.yaml"))
			}
		})
	}
}

func TestTheRestOfAFileStaysAsItWas(t *testing.T) {
	const top, definition = "# A licence.\n{{- $on := .Values.enabled }}\n", "{{- define \"own\" }}x{{ end }}\n"
	secret := head("v1", "Secret", "") + "stringData: {a: {{ $on | quote }}}\n"
	o := takeOver(t, one(top+"{{- if $on }}\n"+account+"{{- end }}\n---\n"+secret+"---\n"+service+definition))
	if got := o.file("templates/a.yaml"); len(o.Templates()) != 2 || got != top+"---\n"+secret+definition {
		t.Errorf("the file became:\n%s", got)
	}
	o.expectEqual(everyValue...)
}

func TestSmallDifferencesKeepTheOldContent(t *testing.T) {
	o := takeOver(t, one(service+"---\n"+deployment), "9090", "9091", "- --quiet\n", "- --loud\n",
		"ClusterIP\n", "ClusterIP\n  clusterIP: None\n")
	o.expectHandedOver()
	o.expectEqual(everyValue...)
}

func TestAUsersLinesKeepTheirColumn(t *testing.T) {
	o := takeOver(t, one(head("v1", "ConfigMap", "")+"data:\n    a: b\n    {{ .Values.text }}"))
	o.expectHandedOver()
	o.expectEqual(`{text: "c: d\n    e: f"}`)
}

func TestRenamedWebhooksKeepTheirNames(t *testing.T) {
	_, first, _ := strings.Cut(webhooks, "webhooks:\n")
	o := takeOver(t, one(webhooks+strings.NewReplacer("a.example", "b.example", "/a", "/b").Replace(first)), ".example.com", ".kb.io")
	if o.expectHandedOver(); len(o.Templates()[0].Omit) > 0 {
		t.Errorf("a webhook does not come from the source:\n%s", Config(o.Templates()))
	}
	o.expectEqual(everyValue...)
}

func TestARoleFollowsTheSourceBothWays(t *testing.T) {
	// The source lacks the list of nodes, and grants in one rule what the chart has a switch for.
	o := takeOver(t, one(role+rules), "  - pods\n  - nodes\n", "  - pods\n", "  - patch\n", "  - patch\n  - get\n  - watch\n")
	o.expectHandedOver()
	expect := func(source, values string, want ...string) {
		t.Helper()
		if got := grants(o.render(o.build(source), values)["ClusterRole/blue"]); !slices.Equal(got, want) {
			t.Errorf("with %s it grants %q, want %q", values, got, want)
		}
	}
	expect(o.source, "{}", "get nodes", "get pods", "get secrets login", "list nodes", "list pods", "patch nodes", "watch nodes")
	changed := strings.NewReplacer("  - pods\n", "  - events\n", "  - watch\n", "").Replace(o.source)
	expect(changed, "{enabled: false, secret: mine}", "get events", "get nodes", "get secrets mine", "list events", "list nodes")
}

func TestWhatTheSourceGainsFlowsIn(t *testing.T) {
	o := takeOver(t, one(service+"---\n"+deployment+"---\n"+webhooks+"---\n"+fmt.Sprintf(crd, "", "")))
	o.expectHandedOver()
	got := o.render(o.build(strings.NewReplacer(
		"  ports:\n", "  ports:\n  - {name: new, "+
			"port: 1}\n", "        - serve\n", "        - serve\n        - --new\n", "description: old", "description: new",
		"webhooks:\n", "webhooks:\n- {name: b.example.com, clientConfig: {service: {name: shop-hooks, "+
			"namespace: home}}}\n", "v0.1.0", "v0.2.0",
	).Replace(o.source)), "{port: 8}")
	for place, want := range map[string]string{
		"Service/blue spec.ports":                                                                       `[{"name":"new","port":1},{"name":"http","port":8,"targetPort":"http"},{"name":"metrics","port":9090}]`,
		"Deployment/blue spec.template.spec.containers[0].args":                                         `["serve","--new","--port=8","--quiet"]`,
		"ValidatingWebhookConfiguration/blue webhooks[0].clientConfig.service":                          `{"name":"blue-hooks","namespace":"away"}`,
		"CustomResourceDefinition/toys.example.com spec.versions[0].schema.openAPIV3Schema.description": `"new"`,
	} {
		name, path, _ := strings.Cut(place, " ")
		if text := got[name].At(must(tree.ParsePath(path))).JSON(); text != want {
			t.Errorf("%s is %s", place, text)
		}
	}
}
