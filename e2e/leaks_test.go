//go:build e2e

package e2e

import (
	"regexp"
	"strings"
	"testing"

	"github.com/chartpack/chartpack/internal/testenv"
)

// The released charts, like kustomize, end the name of the Secret db with a hash of its data.
func TestALiveSecretWithAHashedNameIsNotLeftBehind(t *testing.T) {
	t.Parallel()
	const hashed, password = "db-btm7745d85", "--set=secrets.db.stringData.password="
	source := testenv.Root("testdata", "faults", "safety", "secret-hash-in-name")
	next := map[string]string{}
	for _, mode := range []string{"value", "omit"} {
		next[mode] = testenv.New(t).Build(mode, source, "--name="+mode, "--secret=Secret/db="+mode).Package()
	}
	cluster := testenv.StartCluster(t)
	testenv.EachHelm(t, func(t *testing.T, env *testenv.Env) {
		env = env.WithCluster(cluster)
		var namespace string
		install := func(name, mode string, flags ...string) {
			namespace = "--namespace=" + env.Helm + "-" + name
			env.Run("helm", append([]string{"install", "demo", releasedFile("hashed", mode+"-1.0.0.tgz"), namespace, "--create-namespace"}, flags...)...)
		}
		upgrade := func(mode string, flags ...string) []string {
			return append([]string{"upgrade", "demo", next[mode], namespace, "--reuse-values"}, flags...)
		}
		createOwn := func() {
			env.Run("kubectl", "create", "secret", "generic", hashed, namespace, "--from-literal=password=live")
		}
		expectPodsRead := func(name, data string) {
			t.Helper()
			pod := env.Get(namespace, "deployment/web")[0].Map("spec", "template", "spec", "containers", 0)
			expectData(t, pod.Get("envFrom", 0, "secretRef", "name"), name)
			expectData(t, env.Get(namespace, "secret/"+name)[0].Get("data"), data)
		}

		t.Log("The chart's own Secret moves, but not without a key that someone has added")
		install("value", "value", password+"live")
		env.Run("kubectl", "patch", "secret/"+hashed, namespace, `--patch={"stringData": {"added": "a"}}`)
		env.Fail("other data for added", "helm", upgrade("value")...)
		env.Run("helm", upgrade("value", "--set=secrets.db.stringData.added=a")...)
		expectPodsRead("db", "{password: bGl2ZQ==, added: YQ==}")
		env.Run("helm", "rollback", "demo", "1", namespace)
		expectPodsRead(hashed, "{password: bGl2ZQ==}")

		t.Log("The user's own Secret stays in use")
		install("own", "value", "--set=secrets.db.create=false")
		createOwn()
		env.Fail("secrets.db.name="+hashed, "helm", upgrade("value")...)
		env.Run("helm", upgrade("value", "--set=secrets.db.name="+hashed)...)
		expectPodsRead(hashed, "{password: bGl2ZQ==}")

		t.Log("One that the chart leaves out is copied by the printed command")
		install("omit", "omit")
		createOwn()
		env.Shell(regexp.MustCompile(`kubectl .* -f -`).FindString(env.Fail("no longer "+hashed, "helm", upgrade("omit")...).Stderr))
		env.Run("helm", upgrade("omit")...)
		expectPodsRead("db", "{password: bGl2ZQ==}")
	})

	t.Run("adopt", func(t *testing.T) {
		env, namespace := testenv.New(t).WithCluster(cluster), "--namespace=demo-system"
		env.Run("kubectl", "create", "namespace", "demo-system")
		env.Run("kubectl", "apply", "--kustomize="+source)
		adopt := []string{"adopt", "demo", next["value"], namespace, "--apply"}
		if failed := env.Fail("other data for password", "chartpack", append(adopt, password+"guessed")...); strings.Contains(failed.Output(), "summer") {
			t.Errorf("the data shows: %s", failed)
		}
		env.Fail("no longer "+hashed, "chartpack", "adopt", "demo", next["omit"], namespace, "--apply")
		env.Run("chartpack", append(adopt, password+"summer2026")...)
		for _, secret := range env.Get(namespace, "secret/db", "secret/"+hashed) {
			expectData(t, secret.Get("data"), "{password: c3VtbWVyMjAyNg==}")
		}
	})
}

func TestDiffHidesCredentials(t *testing.T) {
	t.Parallel()
	env, source := testenv.New(t), testenv.Root("testdata", "faults", "safety", "credential-outside-secret")
	changed := testenv.Copy(t, source)
	objects := changed + "/objects.yaml"
	testenv.WriteFile(t, objects, strings.NewReplacer("Zq8v", "AAAA", "Hn5c", "BBBB", "TWFk", "CCCC").Replace(testenv.ReadFile(t, objects)))
	for _, format := range []string{"--markdown=false", "--markdown", "--json"} {
		result := env.Try("chartpack", "diff", source, changed, "--name=demo", "--version=1.0.0", format)
		if regexp.MustCompile("N2xLk4|W9pQz3|ZSB1cCBm").MatchString(result.Output()) {
			t.Error(result)
		}
		expectText(t, result.Stdout, "DB_PASSWORD", "postgres://app:(hidden)@db")
	}
}
