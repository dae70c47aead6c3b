package chart_test

import (
	"encoding/base64"
	"errors"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chartpack/chartpack/pkg/chart"
)

// refused returns the findings that stop a build, and checks that they show none of the texts.
func refused(t *testing.T, err error, hidden ...string) *chart.FindingsError {
	t.Helper()
	stopped, ok := errors.AsType[*chart.FindingsError](err)
	if !ok {
		t.Fatalf("got %v, want findings", err)
	}
	shown := err.Error() + strings.Join(stopped.Result.Notes, "\n")
	for _, finding := range stopped.Result.Findings {
		shown += finding.Text + finding.Object
	}
	for _, text := range hidden {
		if strings.Contains(shown, text) {
			t.Errorf("%q shows in:\n%s", text, shown)
		}
	}
	return stopped
}

func wantConfig(t *testing.T, stopped *chart.FindingsError, lines ...string) {
	t.Helper()
	if !slices.Equal(stopped.Config, lines) {
		t.Errorf("want the lines %q, got: %v", lines, stopped)
	}
}

func accepting(code string, targets ...string) (all []chart.Acceptance) {
	for _, target := range targets {
		all = append(all, chart.Acceptance{Code: code, Target: target})
	}
	return all
}

// filesWith lists the chart's files that match a pattern.
func filesWith(result *chart.Result, pattern string) (paths []string) {
	for _, file := range result.Chart.Files {
		if regexp.MustCompile(pattern).Match(file.Data) {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

func fault(name string, path ...string) string {
	return filepath.Join(append([]string{"..", "..", "testdata", "faults", "safety", name}, path...)...)
}

func TestASecretWithoutAModeStopsTheBuild(t *testing.T) {
	t.Parallel()
	source := load(t, fault("secret-built-without-mode"), "")
	_, err := tryBuild(t, source, chart.Options{})
	wantConfig(t, refused(t, err, "Zq8v"), "secrets:", "  Secret/db: value")

	b := buildSet(t, source, chart.Options{Accept: accepting("secret-without-mode", "Secret/db")})
	b.expect("", fields{"Secret/db stringData.password": "Zq8vN2xLk4Rt7YwB"})
	wantText(t, b.file("Chart.yaml"), "chartpack/unruled-secrets: Secret/db")
}

func TestAllLeaksAreReportedAtOnce(t *testing.T) {
	t.Parallel()
	changes := map[string]string{
		"base/app.yaml":            "{apiVersion: v1, kind: ConfigMap, metadata: {name: env}, data: {password: correct-horse}}",
		"extra/kustomization.yaml": component("configMapGenerator: [{name: extra, literals: ['url=amqp://u:hunter2@mq']}]"),
		"starter/files/app.ini":    "[mail]\npassword = swordfish9\n",
	}
	opts := chart.Options{Aliases: []chart.Alias{{
		Key: "smtpPassword", Default: &chart.Data{Value: "plum-harbor-71"}, Changes: []chart.AliasChange{{
			Target: "ConfigMap/env", Path: "data.smtp", If: map[string]chart.Data{"features.extra.enabled": {Value: "never"}},
		}},
	}}}
	_, err := secretProject(t, changes, opts)
	wantConfig(t, refused(t, err, "horse", "staple", "hunter2", "swordfish", "plum"),
		"profileSecrets:", "  prod:", "    Secret/db: value", "secrets:", "  Secret/db: value", "accept:",
		"  - {code: credential-in-manifest, target: ConfigMap/extra}",
		"  - {code: credential-in-manifest, target: files/app.ini}",
		"  - {code: credential-in-manifest, target: values.yaml}",
		"  - {code: secret-copy, target: ConfigMap/env}")

	opts.Secrets = secretModes("Secret/db", chart.SecretValue)
	opts.ProfileSecrets = map[string][]chart.SecretRule{"prod": opts.Secrets}
	opts.Accept = append(accepting("credential-in-manifest", "ConfigMap/extra", "files/app.ini", "values.yaml"),
		accepting("secret-copy", "ConfigMap/env")...)
	result, err := secretProject(t, changes, opts)
	if err != nil {
		t.Fatal(err)
	}
	if files := filesWith(result, "plum-harbor"); slices.Contains(files, "README.md") {
		t.Errorf("the alias's default is in %s", files)
	}
}

func TestACredentialOutsideASecretStopsTheBuild(t *testing.T) {
	t.Parallel()
	source := load(t, fault("credential-outside-secret"), "")
	_, err := tryBuild(t, source, chart.Options{})
	wantConfig(t, refused(t, err, "Zq8v", "Hn5c", "TWFk"), "accept:",
		"  - {code: credential-in-manifest, target: ConfigMap/tls}", "  - {code: credential-in-manifest, target: Deployment/web}")
	wantError(t, err, "a password in Deployment/web", "env[name=DB_PASSWORD].value")

	b := buildSet(t, source, chart.Options{Accept: accepting("credential-in-manifest", "ConfigMap/tls", "Deployment/web")})
	if files := filesWith(b.Result, "Zq8v|Hn5c|TWFk"); !slices.Equal(files, []string{"templates/configmap-tls.yaml", "templates/deployment-web.yaml"}) {
		t.Errorf("the credentials are in %s", files)
	}
}

func TestAnAcceptedCredentialIsNotInTheREADME(t *testing.T) {
	t.Parallel()
	b := build(t, strings.Replace(deployment, "[--a]", "[--password, hunter2, '--token=${TOKEN:=plum-harbor-71}']", 1), chart.Options{
		Accept: accepting("credential-in-manifest", ""), Variables: map[string]chart.Variable{"TOKEN": {}},
	})
	if text := b.file("README.md") + strings.Join(regexp.MustCompile("#.*").FindAllString(b.file("values.yaml"), -1), "\n"); strings.Contains(text, "hunter2") ||
		strings.Contains(text, "plum") {
		t.Error(text)
	}
}

func TestACopyUnderAnInnocentKeyStopsTheBuild(t *testing.T) {
	t.Parallel()
	source, opts := load(t, fault("secret-copy-innocent-key"), ""), chart.Options{Secrets: secretModes("Secret/*", chart.SecretValue)}
	_, err := tryBuild(t, source, opts)
	wantConfig(t, refused(t, err, "Plum", "Tig3r"), "accept:",
		"  - {code: secret-copy, target: ConfigMap/seed}", "  - {code: secret-copy, target: Deployment/web}")

	opts.Accept = accepting("secret-copy", "ConfigMap/seed", "Deployment/web")
	if files := filesWith(buildSet(t, source, opts).Result, "Plum|Tig3r"); len(files) != 2 {
		t.Errorf("the copies are in %s", files)
	}
}

func TestNoHashOfWithheldDataShips(t *testing.T) {
	t.Parallel()
	// The package must be the same whatever the data is.
	with := func(mode chart.SecretMode, data string) built {
		result, err := secretProject(t, map[string]string{
			"base/kustomization.yaml": "{resources: [app.yaml], secretGenerator: [{name: db, literals: [password=base-" + data + "]}]," +
				"configMapGenerator: [{name: env, literals: [secret=$(DB)]}], vars: [{name: DB, objref: {apiVersion: v1, kind: Secret, name: db}}]}",
			"base/app.yaml": strings.NewReplacer("[--a]", "[--secret=$(DB)]\n        envFrom: [{secretRef: {name: db}}]", ", namespace: home", "",
				"tier: front}", "tier: front}, annotations: {checksum/secret: "+strings.Repeat(data, 8)+"}").Replace(deployment),
			"extra/kustomization.yaml": component("secretGenerator: [{name: db, behavior: merge, literals: [token=extra-" + data + "]}]"),
			"prod/kustomization.yaml":  "{namePrefix: prod-, resources: [../base], secretGenerator: [{name: db, behavior: merge, literals: [password=prod-" + data + "]}]}",
		}, chart.Options{Secrets: secretModes("Secret/db", mode)})
		if err != nil {
			t.Fatal(err)
		}
		return built{result, t}
	}
	for _, mode := range []chart.SecretMode{chart.SecretValue, chart.SecretOmit} {
		b, other := with(mode, "aaaa2025"), with(mode, "bbbb2026")
		for _, file := range b.Chart.Files {
			if string(file.Data) != other.file(file.Path) {
				t.Errorf("%s: %s depends on the data", mode, file.Path)
			}
		}
		given := map[chart.SecretMode]string{chart.SecretValue: "secrets: {db: {stringData: {password: a}}}"}[mode]
		b.expect(given, fields{"Deployment/web APP.envFrom[0].secretRef.name": "db", "Deployment/web APP.args": "[--secret=db]"})
		b.expect(b.file("values-prod.yaml")+given, fields{"Deployment/prod-web APP.envFrom[0].secretRef.name": "prod-db"})
	}
}

func TestAnUnhashedNameMustBeFree(t *testing.T) {
	t.Parallel()
	const secret = "---\n{apiVersion: v1, kind: Secret, stringData: {a: b}, metadata: {name: db"
	_, err := tryBuild(t, load(t, "-", secret+"}}\n"+secret+"-btm7745d85}}"), chart.Options{Secrets: secretModes("Secret/*", chart.SecretValue)})
	wantError(t, err, "loses the hash", "Secret/db exists already")
}

func TestPodsRestartWhenAnUnhashedSecretChanges(t *testing.T) {
	t.Parallel()
	b := buildSet(t, load(t, fault("secret-hash-in-name"), ""), chart.Options{Secrets: secretModes("Secret/db", chart.SecretValue)})
	if files := filesWith(b.Result, "btm7745d85"); len(files) > 0 {
		t.Errorf("the hash is in %s", files)
	}
	pods := map[string]bool{}
	for _, password := range []string{"a", "b"} {
		objects, err := b.render("secrets: {db: {stringData: {password: " + password + "}}}")
		if err != nil || objects["Secret/db"] == nil {
			t.Fatalf("got %v and %s", err, slices.Collect(maps.Keys(objects)))
		}
		pods[objects["Deployment/web"].Get("spec", "template").JSON()] = true
	}
	if len(pods) != 2 {
		t.Error("the pods stay as they are")
	}
}

func TestAStartersSecretNeedsTheModeKeep(t *testing.T) {
	t.Parallel()
	source, opts := load(t, fault("starter-secret-ships"), ""), chart.Options{Starter: fault("starter-secret-ships", "starter")}
	_, err := tryBuild(t, source, opts)
	wantConfig(t, refused(t, err, "Zq8v"), "secrets:", "  Secret/db: keep")
	opts.Secrets = secretModes("Secret/db", chart.SecretValue)
	_, err = tryBuild(t, source, opts)
	wantError(t, err, "no other applies to a starter")
	opts.Secrets = secretModes("Secret/bd", chart.SecretKeep)
	_, err = tryBuild(t, source, opts)
	wantError(t, err, "Secret/bd matches no object")
	opts.Secrets = secretModes("Secret/db", chart.SecretKeep)
	buildSet(t, source, opts).expect("", fields{"Secret/db stringData.password": "Zq8vN2xLk4Rt7YwB"})
}

func TestWhichOfAStartersSecretsHaveDataOfTheirOwn(t *testing.T) {
	t.Parallel()
	const (
		head    = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: {{ .Release.Name }}-db\n"
		values  = "extra: {enabled: false, seed: plum-71, blank: '', env: {A: plum-71}}\n"
		subFile = "charts/sub/templates/secret.yaml"
	)
	off := func(text string) string { return "{{- if .Values.extra.enabled }}\n" + head + text + "\n{{- end }}\n" }
	encoded := base64.StdEncoding.EncodeToString([]byte("plum-71"))
	for name, test := range map[string]struct {
		file, text string
		ships      bool
	}{
		"a value":             {text: head + "data:\n  a: {{ .Values.extra.seed | b64enc | quote }}", ships: true},
		"behind a switch":     {text: off("data:\n  a: " + encoded), ships: true},
		"a map of values":     {text: off("stringData: {{- toYaml .Values.extra.env | nindent 2 }}"), ships: true},
		"a loop":              {text: off("data:\n{{- range $k, $v := .Values.extra.env }}\n  {{ $k }}: {{ b64enc $v }}\n{{- end }}"), ships: true},
		"a fallback":          {text: off(`stringData: {a: {{ .Values.extra.blank | default "plum-71" | quote }}}`), ships: true},
		"a second branch":     {text: off("stringData:\n{{- if .Values.x }}\n  a: {{ randAlpha 9 }}\n{{- else }}\n  a: plum-71\n{{- end }}"), ships: true},
		"a helper":            {text: `{{- define "a" }}{{ with .seed }}{{ . }}{{ else }}{{ uuidv4 }}{{ end }}{{ end }}` + off("stringData:\n  a: {{ include \"a\" .Values.extra }}"), ships: true},
		"a file":              {text: off("data: {{- (.Files.Glob \"files/*\").AsSecrets | nindent 2 }}"), ships: true},
		"a login in the rest": {text: off("stringData:\n  a: pg://u:plum-71@{{ .Release.Name }}"), ships: true},
		"a subchart's value":  {file: subFile, text: off("stringData:\n  a: {{ .Values.extra.seed }}"), ships: true},

		"random":   {text: head + "data:\n  a: {{ .Values.extra.blank | default (randAlphaNum 16) | b64enc | quote }}"},
		"required": {text: off("stringData:\n  a: {{ required \"set it\" .Values.extra.blank | quote }}\n  b: pg://u:{{ .Values.pw }}@db")},
		"looked up": {text: `{{- $old := (lookup "v1" "Secret" .Release.Namespace "db").data | default dict }}` + "\n" +
			head + `data: {password: {{ get $old "password" | default (randAlphaNum 16 | b64enc) | quote }}}`},
		"generated":  {text: `{{- $ca := genCA "ca" 1 }}` + "\n" + off("data:\n  tls.key: {{ $ca.Key | b64enc }}")},
		"a checksum": {text: `{{- define "a" }}` + "\nkind: Secret\nmetadata: {name: a}\ndata: {a: YQ==}\n{{ end }}" + off("# {{ include \"a\" . | sha256sum }}")},
		"empty":      {text: head + "data:\n  tls.key: \"\""},
		"endless":    {text: `{{- define "a" }}{{ include "a" . }}{{ include "a" . }}{{ end }}` + "\n" + off("data:\n  a: {{ include \"a\" . }}")},
	} {
		if test.file == "" {
			test.file = "templates/secret.yaml"
		}
		opts := chart.Options{Starter: folder(t, map[string]string{
			"values.yaml": values, "files/a": "plum-71", test.file: test.text,
			"Chart.yaml":            "dependencies: [{name: sub, version: 1.0.0}]",
			"charts/sub/Chart.yaml": "{apiVersion: v2, name: sub, version: 1.0.0}", "charts/sub/values.yaml": values,
		})}
		source := load(t, "-", deployment)
		_, err := tryBuild(t, source, opts)
		if test.ships && err != nil {
			wantConfig(t, refused(t, err, "plum"), "secrets:", "  Secret/demo-db: keep")
			opts.Secrets = secretModes("Secret/demo-db", chart.SecretKeep)
			_, err = tryBuild(t, source, opts)
		} else if test.ships {
			t.Errorf("%s: the data ships", name)
		}
		if err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestABundleHasNoCopyOfWhatItsSubchartsWithhold(t *testing.T) {
	t.Parallel()
	const (
		secret = "{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {password: plum-harbor-71}}\n---\n"
		copied = "{apiVersion: v1, kind: ConfigMap, metadata: {name: boot}, data: {a: plum-harbor-71}}"
	)
	embedding := func(parts ...built) (opts chart.Options) {
		for _, part := range parts {
			opts.Dependencies = append(opts.Dependencies, chart.Dependency{Built: part.Result})
		}
		return opts
	}
	opts := chart.Options{Name: "db", Secrets: secretModes("Secret/db", chart.SecretValue)}
	db := build(t, secret+deployment, opts)
	inner := embedding(db)
	inner.Name = "inner"

	withStarter := embedding(buildSet(t, nil, inner))
	withStarter.Starter = folder(t, map[string]string{"templates/boot.yaml": copied})
	_, err := tryBuild(t, nil, withStarter)
	wantConfig(t, refused(t, err, "plum"), "accept:", "  - {code: secret-copy, target: templates/boot.yaml}")

	_, err = tryBuild(t, nil, embedding(db, build(t, copied, chart.Options{Name: "web"})))
	wantConfig(t, refused(t, err, "plum"), "accept:", "  - {code: secret-copy, target: charts/web-*.tgz}")

	// That holds too where the starter stands in for an object of the source.
	const plain = "{apiVersion: v1, kind: ConfigMap, metadata: {name: plain}}"
	withStandIn := embedding(db)
	withStandIn.Starter = folder(t, map[string]string{"templates/boot.yaml": copied, "templates/plain.yaml": plain})
	withStandIn.Drift, withStandIn.OnDrift = filepath.Join(t.TempDir(), "drift.yaml"), chart.UpdateDrift
	_, err = tryBuild(t, load(t, "-", plain), withStandIn)
	wantConfig(t, refused(t, err, "plum"), "accept:", "  - {code: secret-copy, target: templates/boot.yaml}")

	// A copy that the subchart has accepted is settled.
	opts.Accept = accepting("secret-copy", "ConfigMap/boot")
	buildSet(t, nil, embedding(build(t, secret+copied, opts)))
}

func TestKeepSettlesTheDataThatABundleGivesToASubchartsSecret(t *testing.T) {
	t.Parallel()
	db := build(t, "{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {seed: other-19}}",
		chart.Options{Name: "db", Secrets: secretModes("Secret/db", chart.SecretValue)})
	opts := chart.Options{
		Dependencies: []chart.Dependency{{Built: db.Result}},
		Starter:      folder(t, map[string]string{"values.yaml": "db: {secrets: {db: {stringData: {seed: plum-71}}}}"}),
	}
	_, err := tryBuild(t, nil, opts)
	wantConfig(t, refused(t, err, "plum"), "secrets:", "  Secret/db: keep")
	opts.Secrets = secretModes("Secret/db", chart.SecretKeep)
	if required := buildSet(t, nil, opts).RequiredValues; len(required) > 0 {
		t.Errorf("users must set %q, which the bundle sets", required)
	}
	opts.Secrets = secretModes("Secret/typo", chart.SecretKeep)
	_, err = tryBuild(t, nil, opts)
	wantError(t, err, "Secret/typo matches no object")
}
