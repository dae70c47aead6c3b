//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"github.com/chartpack/chartpack/internal/testenv"
)

// expectLimit runs chartpack with 3 GB of address space, in which an unchecked input ends it with "out of memory".
func expectLimit(t *testing.T, env *testenv.Env, arguments, want string) {
	t.Helper()
	result := env.Try("sh", "-c", "ulimit -v 3000000; chartpack --quiet "+arguments+"; echo exit $?")
	if !strings.HasSuffix(result.Stdout, "exit 1\n") || !strings.Contains(result.Stderr, want) ||
		!strings.Contains(result.Stderr, " the limit of ") || len(result.Output()) > 500 {
		t.Errorf("chartpack %s: want a short refusal with %q, got %.1000s", arguments, want, result.Output())
	}
}

func limitsProject(t *testing.T) *testenv.Env {
	env := inCopyOfSafetyInput(t, "no-limit-outside-source")
	env.Run("chartpack", "build", "app.yaml", "--name=c", "--version=1.0.0")
	return env
}

const buildWithStarter = "build app.yaml --name=c --version=1.0.0 --output=other --starter="

func TestEveryReaderKeepsTheLimits(t *testing.T) {
	t.Parallel()
	for name, text := range map[string]string{
		"aliases": "s: &s " + strings.Repeat("x", 500_000) + "\nl: [" + strings.Repeat("*s,", 4000) + "]\n",
		"nesting": "a: " + strings.Repeat("[", 9000) + strings.Repeat("]", 9000) + "\n",
		"size":    strings.Repeat("- [1,1,1,1]\n", 1<<20),
	} {
		t.Run(name, func(t *testing.T) {
			env := limitsProject(t)
			for _, file := range []string{"big.yaml", "old/values.yaml", "lock/Chart.lock", "parent/charts/old/values.yaml"} {
				testenv.WriteFile(t, env.Path(file), text)
			}
			env.Shell("cp old/Chart.yaml parent/charts/old && tar -czf old.tgz old && mkdir -p packed/charts && cp old.tgz packed/charts")
			for arguments, want := range map[string]string{
				"build --config big.yaml":                          "big.yaml",
				"slice --config big.yaml -f app.yaml --stdout":     "big.yaml",
				"diff dist/c dist/c -f big.yaml":                   "big.yaml",
				"adopt c dist/c --namespace c -f big.yaml":         "big.yaml",
				"gitops flux dist/c-1.0.0.tgz -f big.yaml" + inOCI: "big.yaml",
				buildWithStarter + "old":                           "old/values.yaml",
				buildWithStarter + "lock":                          "lock/Chart.lock",
				buildWithStarter + "parent":                        "parent/charts/old/values.yaml",
				buildWithStarter + "packed":                        "packed/charts/old.tgz/values.yaml",
				"init app.yaml --from-chart old":                   "old/values.yaml",
				"diff old.tgz dist/c":                              "values.yaml",
				"gitops flux old.tgz" + inOCI:                      "values.yaml",
				"publish old.tgz --to oci://127.0.0.1:1/charts":    "values.yaml",
			} {
				expectLimit(t, env, arguments, want)
			}
		})
	}
}

const inOCI = " --repo oci://127.0.0.1:1/charts"

func TestATemplateThatEatsMemoryIsRefusedByEveryCommand(t *testing.T) {
	t.Parallel()
	for name, text := range map[string]string{
		"tpl":      `{{ tpl .Values.t . }}`,
		"repeat":   `{{ repeat 100000000000 "x" }}`,
		"doubling": `{{ $s := "xx" }}{{ range until 40 }}{{ $s = print $s $s }}{{ end }}`,
		"include":  `{{ define "a" }}{{ include "a" . }}{{ end }}{{ include "a" . }}`,
		"template": `{{ define "a" }}{{ template "a" . }}{{ end }}{{ template "a" . }}`,
	} {
		t.Run(name, func(t *testing.T) {
			env := limitsProject(t)
			testenv.WriteFile(t, env.Path("old", "templates", "all.yaml"), text)
			commands := []string{buildWithStarter + "old"}
			if name == "repeat" || name == "include" {
				env.Shell("tar -czf old.tgz old && mkdir -p parent/charts && cp -r old parent/charts/sub && " +
					"sed -i 's/name: c/name: sub/' parent/charts/sub/Chart.yaml")
				commands = append(commands, buildWithStarter+"parent", "init app.yaml --from-chart old", "diff old dist/c",
					"diff old dist/c --values-parity", "gitops flux old.tgz"+inOCI)
			}
			for _, arguments := range commands {
				expectLimit(t, env, arguments, "/templates/all.yaml")
			}
		})
	}
}

func TestATemplateThatNeverEndsIsRefused(t *testing.T) {
	t.Parallel()
	env := limitsProject(t)
	testenv.WriteFile(t, env.Path("old", "templates", "all.yaml"), "{{ range until 100000 }}{{ range until 100000 }}{{ end }}{{ end }}")
	expectLimit(t, env, "init app.yaml --from-chart old", "c/templates/all.yaml passes the limit of 10s of processor time")
}
