package chart_test

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chartpack/chartpack/pkg/chart"
)

func secretModes(target string, mode chart.SecretMode) []chart.SecretRule {
	return []chart.SecretRule{{Target: target, Mode: mode}}
}

// secretProject has a base with the Secret db, the feature extra, the profile prod and a starter.
func secretProject(t *testing.T, changes map[string]string, opts chart.Options) (*chart.Result, error) {
	t.Helper()
	files := map[string]string{
		"base/kustomization.yaml":  "{resources: [app.yaml], secretGenerator: [{name: db, literals: [user=admin, password=correct-horse]}]}",
		"base/app.yaml":            "{apiVersion: v1, kind: ConfigMap, metadata: {name: env}, data: {role: admin, user: x}}",
		"extra/kustomization.yaml": component("configMapGenerator: [{name: extra}]"),
		"prod/kustomization.yaml":  "{namePrefix: prod-, resources: [../base], secretGenerator: [{name: db, behavior: merge, literals: [password=battery-staple]}]}",
		"starter/README.md":        "Log in as admin.",
	}
	maps.Copy(files, changes)
	dir := folder(t, files)
	opts.Features, opts.Starter = featuresIn(dir, "extra"), filepath.Join(dir, "starter")
	opts.Profiles = []chart.Profile{{Name: "prod", Overlay: load(t, filepath.Join(dir, "prod"), "")}}
	return tryBuild(t, load(t, filepath.Join(dir, "base"), ""), opts)
}

func TestACopyOfWithheldDataFailsTheBuild(t *testing.T) {
	subchart := build(t, "{apiVersion: v1, kind: ConfigMap, metadata: {name: sub}, data: {a: correct-horse}}", chart.Options{Name: "sub"})
	for place, test := range map[string]struct {
		file, text string
		opts       chart.Options
	}{
		"password of Secret/db must not ship, but has a copy in ConfigMap/env data.url": {
			file: "base/app.yaml", text: "{apiVersion: v1, kind: ConfigMap, metadata: {name: env}, data: {url: 'x://a:correct%2Dhorse@db'}}",
		},
		"with the feature extra, the key password": {file: "extra/kustomization.yaml", text: component("configMapGenerator: [{name: extra, literals: [a=correct-horse]}]")},
		"with the feature extra, the key user": {file: "extra/kustomization.yaml", text: component(
			"replacements: [{source: {kind: Secret, name: db, fieldPath: data.user}, targets: [{select: {name: env}, fieldPaths: [data.user]}]}]")},
		"with the profile prod, the key password": {file: "prod/kustomization.yaml", text: "{resources: [../base], configMapGenerator: [{name: more, literals: [a=correct-horse]}]}"},
		"CustomResourceDefinition/widgets.example.com spec.versions": {
			file: "base/app.yaml", text: strings.Replace(widgetCRD, "How large it is.", "correct-horse", 1), opts: chart.Options{CRDs: chart.CRDsChart},
		},
		"Secret/db in the profile prod must not ship": {file: "starter/README.md", text: "Use battery-staple."},
		"in demo/Chart.yaml":                          {file: "unused", opts: chart.Options{Metadata: chart.Metadata{Description: "correct-horse"}}},
		"sub-1.2.3.tgz (in sub/":                      {file: "unused", opts: chart.Options{Dependencies: []chart.Dependency{{Built: subchart.Result}}}},
	} {
		for _, mode := range []chart.SecretMode{chart.SecretValue, chart.SecretOmit} {
			test.opts.Secrets = secretModes("Secret/db", mode)
			_, err := secretProject(t, map[string]string{test.file: test.text}, test.opts)
			wantError(t, err, place, "secretKeyRef")
			if strings.Contains(err.Error(), "horse") || strings.Contains(err.Error(), "staple") {
				t.Errorf("the error shows the data: %v", err)
			}
		}
	}
}

func TestCommonTextIsNotACopy(t *testing.T) {
	opts := chart.Options{Secrets: secretModes("Secret/db", chart.SecretValue)}
	for _, changes := range []map[string]string{nil, {
		"base/kustomization.yaml": "{resources: [app.yaml], secretGenerator: [{name: db, literals: [password=changeme]}]}",
		"starter/values.yaml":     "cachePassword: changeme",
	}} {
		if _, err := secretProject(t, changes, opts); err != nil {
			t.Error(err)
		}
	}
}

func TestAnOverlaysDataNeedsAModeOfItsOwn(t *testing.T) {
	changes := map[string]string{
		"extra/kustomization.yaml": component("secretGenerator: [{name: mail, literals: [token=of-a-feature]}]"),
		"prod/kustomization.yaml": `{resources: [../base], components: [../extra], generatorOptions: {disableNameSuffixHash: true},
			secretGenerator: [{name: db, behavior: merge, literals: [password=battery-staple]}, {name: new, literals: [token=only-in-prod]}]}`,
	}
	with := func(source chart.SecretMode, profiles map[string][]chart.SecretRule) (built, error) {
		result, err := secretProject(t, changes, chart.Options{Secrets: secretModes("Secret/*", source), ProfileSecrets: profiles})
		return built{result, t}, err
	}
	must := func(source, profile chart.SecretMode) built {
		b, err := with(source, map[string][]chart.SecretRule{"prod": secretModes("Secret/*", profile)})
		if err != nil || len(b.UnruledSecrets) > 0 {
			t.Fatalf("%s and %s: %v, %+v", source, profile, err, b.Result)
		}
		return b
	}
	_, err := with(chart.SecretKeep, nil)
	stopped := refused(t, err, "staple", "only-in-prod")
	wantConfig(t, stopped, "profileSecrets:", "  prod:", "    Secret/db: value", "    Secret/new: value")
	wantText(t, strings.Join(stopped.Result.Notes, "\n"), "features bring: Secret/mail (extra)", "[feature-secret-kept]")

	b := must(chart.SecretKeep, chart.SecretValue)
	b.expect("", fields{"Secret/new": "absent"})
	b.expectRefusal(b.file("values-prod.yaml"), "is required")
	b.expect(b.file("values-prod.yaml")+"secrets: {db: {stringData: {password: a}}, new: {stringData: {token: b}}}", fields{
		"Secret/db stringData.password": "a", "Secret/db data.user": "YWRtaW4=", "Secret/new stringData.token": "b",
	})
	b = must(chart.SecretKeep, chart.SecretOmit)
	b.expect(b.file("values-prod.yaml"), fields{"Secret/db": "absent", "Secret/new": "absent"})
	must(chart.SecretValue, chart.SecretKeep)
	must(chart.SecretOmit, chart.SecretKeep)

	_, err = with(chart.SecretKeep, map[string][]chart.SecretRule{"prd": nil})
	wantError(t, err, "profileSecrets names prd", "use prod")
	_, err = with(chart.SecretKeep, map[string][]chart.SecretRule{"prod": secretModes("Secret/nwe", chart.SecretKeep)})
	wantError(t, err, "profileSecrets.prod", "Secret/nwe")
}

func TestTextThatAnotherSecretKeepsIsACopy(t *testing.T) {
	const secrets = `resources: [app.yaml]
secretGenerator: [{name: db, literals: [password=correct-horse]}, {name: session, literals: [key=%s]}]
`
	with := func(kustomization string, session ...chart.SecretRule) (*chart.Result, error) {
		return secretProject(t, map[string]string{"base/kustomization.yaml": kustomization},
			chart.Options{Secrets: append(secretModes("Secret/db", chart.SecretValue), session...)})
	}
	same, keep := fmt.Sprintf(secrets, "correct-horse"), chart.SecretRule{Target: "Secret/session", Mode: chart.SecretKeep}
	_, err := with(same, keep)
	wantConfig(t, refused(t, err, "horse"), "accept:", "  - {code: secret-copy, target: Secret/session}")
	if _, err = with(same, chart.SecretRule{Target: "Secret/session", Mode: chart.SecretOmit}); err != nil {
		t.Errorf("withheld in both: %v", err)
	}
	_, err = with(same)
	wantConfig(t, refused(t, err, "horse"), "secrets:", "  Secret/session: value")
	_, err = with(fmt.Sprintf(secrets, "other")+
		"replacements: [{source: {kind: Secret, name: db, fieldPath: data.password}, targets: [{select: {name: session}, fieldPaths: [data.key]}]}]", keep)
	wantError(t, err, "the key password of Secret/db", "copy in Secret/session data.key")
}

func TestAKeyThatOnlySomeVariantsRequireOverridesTheOthers(t *testing.T) {
	const own = "secrets: {db: {stringData: {password: mine}}}"
	changes := map[string]string{
		"base/kustomization.yaml": "{resources: [app.yaml], secretGenerator: [{name: db, literals: [password=correct-horse], options: {disableNameSuffixHash: true}}]}",
		"prod/kustomization.yaml": "{resources: [../base], secretGenerator: [{name: db, behavior: merge, literals: [password=battery-staple]}]}",
	}
	for _, modes := range [][2]chart.SecretMode{{chart.SecretKeep, chart.SecretValue}, {chart.SecretValue, chart.SecretKeep}} {
		result, err := secretProject(t, changes, chart.Options{
			Secrets: secretModes("Secret/db", modes[0]), ProfileSecrets: map[string][]chart.SecretRule{"prod": secretModes("Secret/db", modes[1])},
		})
		if err != nil {
			t.Fatal(err)
		}
		b := built{result, t}
		for i, values := range []string{"", b.file("values-prod.yaml")} {
			b.expect(values+own, fields{"Secret/db stringData.password": "mine"})
			if modes[i] == chart.SecretValue {
				b.expectRefusal(values, "secrets.db.stringData.password is required")
			} else {
				b.expect(values, fields{"Secret/db stringData": "absent", "Secret/db data.password": []string{"Y29ycmVjdC1ob3JzZQ==", "YmF0dGVyeS1zdGFwbGU="}[i]})
			}
		}
	}
}

func TestASecretThatAnInnerOverlayRenamesKeepsItsMode(t *testing.T) {
	changes := map[string]string{
		"inner/kustomization.yaml": "{namePrefix: prod-, resources: [../base]}",
		"prod/kustomization.yaml":  "{namespace: eu, nameSuffix: -eu, resources: [../inner]}",
	}
	for _, mode := range []chart.SecretMode{chart.SecretKeep, chart.SecretValue, chart.SecretOmit} {
		result, err := secretProject(t, changes, chart.Options{Secrets: secretModes("Secret/db", mode)})
		if err != nil || len(result.UnruledSecrets) > 0 {
			t.Fatalf("%s: got %v and %+v", mode, err, result)
		}
		ships := slices.ContainsFunc(result.Chart.Files, func(f chart.File) bool { return strings.Contains(string(f.Data), "Y29ycmVjdC1ob3JzZQ") })
		if ships != (mode == chart.SecretKeep) {
			t.Errorf("%s: the data ships: %v", mode, ships)
		}
	}
}
