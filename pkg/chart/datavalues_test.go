package chart_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/chartpack/chartpack/pkg/chart"
)

func TestFilesMergeIntoText(t *testing.T) {
	t.Parallel()
	const text = "# Why.\nbig: 12345678901234567890\nlist: [1.10, yes, \"7\"]\nmode: 0644\non:\n  404: a\n  gone: 1\nscript: |\n  a: 1\n  - no\n"
	b := build(t, deployment+`---
apiVersion: v1
kind: ConfigMap
metadata: {name: config, namespace: home}
data:
  a.yaml: `+strconv.Quote(text)+`
  b.json: '{"big": 9007199254740993, "f": 1.0, "s": "<1> \" 2", "l": [{"name": "a"}]}'
  list.yaml: "- a"
  two.yaml: "a: 1\n---\nb: 2\n"
  tag.yaml: "a: !env HOME\n"
  plain: a=b
`, chart.Options{})
	const file, checksum = `ConfigMap/config data["a.yaml"]`, `Deployment/web spec.template.metadata.annotations`
	for _, unchanged := range []string{"{}", "{on: {}}"} {
		b.expect(`configMaps: {config: {files: {a.yaml: `+strings.ReplaceAll(unchanged, "on", `"on"`)+`}}}`, fields{file: strconv.Quote(text), checksum: "absent"})
	}
	const changes = `configMaps: {config: {files: {a.yaml: {"on": {"404": "{{ b }}", gone: null}, version: "1.10", wait: 10000000}, b.json: {l: [{name: b}]}}}}`
	b.expect(changes, fields{
		file: strconv.Quote("big: 12345678901234567890\non:\n  404: '{{ b }}'\nlist:\n- 1.10\n- yes\n- \"7\"\nmode: 0644\n" +
			"script: |\n  a: 1\n  - no\nversion: \"1.10\"\nwait: 10000000\n"),
		`ConfigMap/config data["b.json"]`: `'{"big":9007199254740993,"f":1.0,"l":[{"name":"b"}],"s":"<1> \" 2"}'`,
	})
	if objects, _ := b.render(changes); objects["Deployment/web"].Str("spec", "template", "metadata", "annotations", "checksum/config") == "" {
		t.Error("the pods do not restart")
	}
	for name, problem := range map[string]string{"absent": "no such key", "list.yaml": "not a YAML or JSON map", "plain": "not a YAML or JSON map", "two.yaml": "several", "tag.yaml": "tags"} {
		b.expectRefusal(`configMaps: {config: {files: {`+name+`: {x: 1}}}}`, "configMaps.config.files", name, problem)
	}
}

func TestAnExistingSecretByName(t *testing.T) {
	t.Parallel()
	b := buildSet(t, load(t, "../../testdata/faults/values/existing-secret", ""), chart.Options{Secrets: secretModes("Secret/db", "keep")})
	b.expect(`secrets: {db: {create: false, name: mine}}`, fields{
		"Secret/mine": "absent", "Deployment/api POD.containers[0].envFrom": "[{secretRef: {name: mine}}]", "Deployment/api spec.template.metadata.annotations": "absent",
	})
	// The new name has no hash, so a checksum restarts the pods when the data changes.
	objects, err := b.render(`secrets: {db: {name: mine}}`)
	if err != nil || objects["Secret/mine"] == nil || len(objects["Deployment/api"].Entries("spec", "template", "metadata", "annotations")) != 1 {
		t.Errorf("got %s, %v", objects["Deployment/api"].JSON(), err)
	}
}

func TestFlagsAndVariablesFollowASecretsName(t *testing.T) {
	t.Parallel()
	b := build(t, `
{apiVersion: v1, kind: Secret, metadata: {name: db, namespace: home}, immutable: true}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: home}
spec:
  template:
    spec:
      containers:
      - name: app
        image: web
        command: [sh, -c, "run --secret db --name db"]
        args: [--secret-name=db, --tls-secret, db, --host=db, --secret=db-2, --secret-namespace=db, "--secrets=other/db,db"]
        env: [{name: DB_SECRET, value: home/db}, {name: HOST, value: db}]
      volumes: [{name: db, secret: {secretName: db}}]
`, chart.Options{Secrets: secretModes("Secret/db", "keep")})
	b.expect(`secrets: {db: {name: mine}}`, fields{
		"Secret/mine immutable": "true", "Deployment/web POD.volumes": "[{name: db, secret: {secretName: mine}}]",
		"Deployment/web APP.command[2]": "run --secret mine --name db",
		"Deployment/web APP.args":       `[--secret-name=mine, --tls-secret, mine, --host=db, --secret=db-2, --secret-namespace=db, "--secrets=other/db,mine"]`,
		"Deployment/web APP.env":        "[{name: DB_SECRET, value: away/mine}, {name: HOST, value: db}]",
	})
	objects, err := b.render(`secrets: {db: {name: mine, stringData: {a: b}}}`)
	if err != nil {
		t.Fatal(err)
	}
	pod := objects["Deployment/web"].Get("spec", "template", "spec")
	name := pod.List("volumes")[0].Str("secret", "secretName")
	if !strings.HasPrefix(name, "mine-") || objects["Secret/"+name] == nil || pod.List("containers")[0].List("args")[2].Text != name {
		t.Errorf("the changed immutable Secret is not followed: %s", pod.JSON())
	}
}
