package diff

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func allForms(t *testing.T, report *Report) string {
	t.Helper()
	data, err := json.Marshal(report)
	if err != nil {
		t.Fatal(err)
	}
	return report.Text(false) + report.Markdown() + string(data)
}

func TestSecretDataNeverShows(t *testing.T) {
	chart := func(word, pin, unused string) files {
		f := manifests(
			`{apiVersion: v1, kind: Secret, metadata: {name: db}, data: {word: "{{ b64enc .Values.db.word }}"},
  stringData: {pin: "{{ .Values.pin }}", config: "user: app\nword: {{ .Values.inner }}"}}`,
			deployment("web", `{containers: [{name: web, args: ["--db=postgres://app:{{ .Values.db.word }}@db"], env: [{name: PIN, value: "{{ .Values.pin }}"}]}]}`))
		f["values.yaml"] = fmt.Sprintf("{db: {word: %s}, pin: %s, inner: in-%[3]s, smtp: {password: %[3]s}, extra: [{kind: Secret, data: {a: x%[3]s}}], replicas: %d}",
			word, pin, unused, len(word))
		return f
	}
	output := allForms(t, upgradeOf(t, chart("correct-horse", "4711", "tr0ub4dor"), chart("battery-staple", "8150", "hunter22")))
	output += allForms(t, upgradeOf(t, manifests(), chart("battery-staple", "8150", "hunter22")))
	for _, secret := range []string{"correct-horse", "battery-staple", "4711", "8150", "tr0ub4dor", "hunter22"} {
		if strings.Contains(output, secret) || strings.Contains(output, base64.StdEncoding.EncodeToString([]byte(secret))) {
			t.Errorf("%s shows in:\n%s", secret, output)
		}
	}
	expectText(t, output, "data.word: (hidden) → (hidden)", "db.word: (hidden) → (hidden)", "postgres://app:(hidden)@db", "replicas: 13 → 14")
}

func TestAChartsTextStaysText(t *testing.T) {
	const name = `name: "a` + "`b" + `\e[31m\n# @team <img>"`
	report := upgradeOf(t,
		manifests(configMap(name, ""), configMap("name: page", `x: "one\n"`+", z: a")),
		manifests(configMap("name: page", `x: "one\n`+"```"+`\n</details>\e[2J\n"`+", z: a")))
	markdown := report.Markdown()
	expectText(t, markdown, "- `` ConfigMap/a`b\\x1b[31m\\n# @team <img> ``: object deleted.", "\n````diff\n", "\n+       ```\n", "\n````\n")
	if strings.ContainsRune(markdown+report.Text(false), '\x1b') {
		t.Error("an escape code got through")
	}
	expectText(t, report.Text(true), "\x1b[31m  ConfigMap/a`b\\x1b[31m", "\x1b[32m      +")
}

func TestMarkdownFitsAComment(t *testing.T) {
	var many []string
	for i := range 1500 {
		many = append(many, configMap(fmt.Sprintf("name: settings-of-site-%d", i), ""))
	}
	markdown := upgradeOf(t, manifests(many...), manifests()).Markdown()
	if len(markdown) > 65536 {
		t.Errorf("%d bytes", len(markdown))
	}
	expectText(t, markdown, "1500 breaking changes", "more did not fit")
}

func TestJSONTellsAbsentFromNull(t *testing.T) {
	report := upgradeOf(t, files{"values.yaml": "a: 1"}, files{"values.yaml": "{a: null, b: false}"})
	expectText(t, allForms(t, report), `"breaking":[],"widerAccess":[],"objects":[],"values":[{"path":"a","old":1,"new":null},{"path":"b","new":false}]`)
}
