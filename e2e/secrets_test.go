//go:build e2e

package e2e

import (
	"compress/gzip"
	"encoding/base64"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/chartpack/chartpack/internal/testenv"
)

const (
	sampleSecretText     = "only-a-sample"
	secretsKustomization = `
namespace: shop
secretGenerator:
- {name: db-password, literals: [password=` + sampleSecretText + `]}
- {name: placeholder, options: {disableNameSuffixHash: true}}
`
)

func TestSecretModes(t *testing.T) {
	t.Parallel()
	env := testenv.New(t)
	testenv.WriteFile(t, env.Path("kustomization.yaml"), secretsKustomization)
	source := env.Kustomize(".")
	placeholder := testenv.Objects{source.Find(t, "Secret/placeholder")}
	build := func(mode string) testenv.Chart {
		return env.Build("shop", ".", "--name=shop", "--strict", "--secret=Secret/db-password="+mode)
	}
	kept, asValue, omitted := build("keep"), build("value"), build("omit")
	withoutMode := env.Build("shop", ".", "--name=shop", "--accept=secret-without-mode")

	refused := env.Fail("Secret/db-password: value", "chartpack", "build", ".", "--name=shop", "--version=1.0.0")
	if _, err := os.Stat(env.Path("dist")); err == nil || strings.Contains(refused.Stderr, "Secret/placeholder") {
		t.Errorf("something is written, or an empty Secret is named: %s", refused)
	}

	encoded := base64.StdEncoding.EncodeToString([]byte(sampleSecretText))
	for chart, want := range map[testenv.Chart]bool{kept: true, asValue: false, omitted: false} {
		content := unzipped(t, chart.Package())
		if got := strings.Contains(content, encoded) || strings.Contains(content, sampleSecretText); got != want {
			t.Errorf("the Secret's data is in the package: %v, after %s", got, chart.Build.Command)
		}
	}

	testenv.EachHelm(t, func(t *testing.T, env *testenv.Env) {
		testenv.Faithful(t, source, env.Render(withoutMode, "shop"), "shop")
		testenv.Faithful(t, source, env.Render(kept, "shop"), "shop")
		testenv.Faithful(t, placeholder, env.Render(omitted, "shop"), "shop")

		env.Run("helm", "lint", asValue.Dir)
		env.Fail("secrets.dbPassword", "helm", "template", asValue.Dir)
		testenv.Faithful(t, placeholder, env.Render(asValue, "shop", "--set=secrets.dbPassword.create=false"), "shop")
		// The API server merges stringData into data.
		for chart, password := range map[testenv.Chart]string{asValue: "a \"b\" {{ c }}\n", kept: "0123"} {
			values := env.Values("secrets: {dbPassword: {stringData: {password: " + testenv.JSON(password) + "}}}")
			secret := env.Render(chart, "shop", values).Where(func(o testenv.Object) bool { return o.Name() != "placeholder" })[0]
			if secret.Text("stringData", "password") != password && secret.Text("data", "password") != base64.StdEncoding.EncodeToString([]byte(password)) {
				t.Errorf("%s does not contain %q", testenv.JSON(secret), password)
			}
		}
	})
}

func unzipped(t *testing.T, path string) string {
	t.Helper()
	reader, err := gzip.NewReader(strings.NewReader(testenv.ReadFile(t, path)))
	testenv.Must(t, err)
	content, err := io.ReadAll(reader)
	testenv.Must(t, err)
	return string(content)
}

func TestACopyOfASecretsDataDoesNotShip(t *testing.T) {
	t.Parallel()
	env := testenv.New(t)
	source := testenv.Root("testdata", "faults", "proof", "secret-copy-ships")
	failed := env.Fail("ConfigMap/env data.DB_PASSWORD", "chartpack", "build", source, "--name=shop", "--version=1.0.0", "--secret=Secret/db=value")
	if strings.Contains(failed.Stdout+failed.Stderr, "correct-horse") {
		t.Errorf("the error shows the password: %s", failed)
	}
}

func TestKeepDoesNotCoverAnOverlaysData(t *testing.T) {
	t.Parallel()
	registry := testenv.StartRegistry(t)
	env := testenv.New(t).With("SSL_CERT_FILE=" + registry.CAFile)
	env.HelmLogin(registry)
	testenv.Must(t, os.CopyFS(env.Path("."), os.DirFS(testenv.Root("testdata", "faults", "proof", "keep-covers-overlay"))))
	publish := []string{"publish", "--to", "oci://" + registry.Host + "/charts", "--ca-file", registry.CAFile}

	const setting = "profileSecrets: {prod: {Secret/db: value}}"
	env.Fail("Secret/db in the profile prod", "chartpack", "build")
	env.Fail("profileSecrets:", "chartpack", publish...)

	config := testenv.ReadFile(t, env.Path("chartpack.yaml"))
	testenv.WriteFile(t, env.Path("chartpack.yaml"), strings.Replace(config, "secrets:", setting+", secrets:", 1))
	env.Run("chartpack", "build")
	env.Run("chartpack", publish...)
	content := unzipped(t, env.Path("dist", "demo-1.0.0.tgz"))
	for password, want := range map[string]bool{"BASEPASSWORD111": true, "PRODPASSWORD444": false} {
		if got := strings.Contains(content, password) || strings.Contains(content, base64.StdEncoding.EncodeToString([]byte(password))); got != want {
			t.Errorf("%s is in the package: %v", password, got)
		}
	}
	chart, profile := env.Path("dist", "demo"), "--values="+env.Path("dist", "demo", "values-prod.yaml")
	testenv.EachHelm(t, func(t *testing.T, env *testenv.Env) {
		env.Run("helm", "template", chart)
		env.Fail("secrets.db.stringData.password is required", "helm", "template", chart, profile)
		expectText(t, env.Run("helm", "template", chart, profile, "--set=secrets.db.stringData.password=given").Stdout, "given")
	})
}
