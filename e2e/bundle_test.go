//go:build e2e

package e2e

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chartpack/chartpack/internal/testenv"
)

const bundleConfig = `apiVersion: chartpack/v1
charts:
- name: platform
  starter: glue
  dependencies:
  - {chart: web-operator}
  - {chart: web-store, condition: web-store.enabled}
  - {name: jobs, alias: chores, version: 1.2.3, repository: %q, digest: "sha256:%x", condition: chores.enabled}
- {name: web-operator, source: %q}
- {name: web-store, source: %q}
`

func TestBundleIsPublishedPulledAndInstalled(t *testing.T) {
	t.Parallel()
	registry := testenv.StartRegistry(t)
	env := testenv.New(t).With("SSL_CERT_FILE=" + registry.CAFile)
	env.HelmLogin(registry)
	theirs, ours := "oci://"+registry.Host+"/theirs", "oci://"+registry.Host+"/ours"

	jobsSource, storeSource := testenv.Root("testdata", "cases", "cronjob-and-job"), testenv.Root("testdata", "cases", "selector-labels")
	jobs := env.Build("jobs", jobsSource, "--name=jobs", "--accept=job-blocks-upgrade")
	env.Run("helm", "push", jobs.Package(), theirs, "--ca-file", registry.CAFile)
	digest := sha256.Sum256([]byte(testenv.ReadFile(t, jobs.Package())))

	const glue = "{apiVersion: v1, kind: ConfigMap, metadata: {name: glue}, data: {store: demo-web}}"
	testenv.WriteFile(t, env.Path("glue", "templates", "glue.yaml"), glue)
	testenv.WriteFile(t, env.Path("chartpack.yaml"), fmt.Sprintf(bundleConfig, theirs, sha256.Sum256(nil), exampleSource(), storeSource))
	env.Fail(fmt.Sprintf("%x", digest), "chartpack", "build", "--version=2.0.0")
	testenv.WriteFile(t, env.Path("chartpack.yaml"), fmt.Sprintf(bundleConfig, theirs, digest, exampleSource(), storeSource))
	env.Run("chartpack", "publish", "--version=2.0.0", "--to", ours, "--ca-file", registry.CAFile, "--accept=floating-image")

	// The other two sources are at home in another namespace, and have no reference to it but their own.
	inOneNamespace := func(source string) testenv.Objects {
		return testenv.Parse(t, strings.ReplaceAll(env.Run("kustomize", "build", source).Stdout, caseNamespace, exampleHome))
	}
	store := inOneNamespace(storeSource)
	others := slices.Concat(env.Kustomize(exampleSource()), inOneNamespace(jobsSource), testenv.Parse(t, glue))

	oneHelmOnCluster(t, "helm3", func(t *testing.T, env *testenv.Env) {
		env.HelmLogin(registry)
		for _, name := range []string{"platform", "web-operator", "web-store"} {
			env.Run("helm", "pull", ours+"/"+name, "--version=2.0.0", "--ca-file", registry.CAFile)
		}
		const bundle, storeOff = "platform-2.0.0.tgz", "--set=web-store.enabled=false"
		env.Run("helm", "lint", bundle)
		testenv.Faithful(t, slices.Concat(others, store), env.Template(bundle, exampleHome), exampleHome)
		rendered := env.Template(bundle, exampleHome, storeOff)
		testenv.Faithful(t, others, rendered, exampleHome)

		env.Run("helm", "install", "platform", bundle, "--namespace", exampleHome, "--create-namespace", storeOff,
			"--set=chores.workloads.demoSweep.suspend=true", "--set=global.priorityClassName=shared")
		expectInstalled(t, env, rendered, exampleHome)
		live := env.Get("deployments,cronjobs", "--namespace", exampleHome)
		expectData(t, live.IDs(), "[web-system/CronJob/demo-sweep, web-system/"+exampleManager+"]")
		expectData(t, live.Find(t, "CronJob/demo-sweep").Get("spec", "suspend"), "true")
		for _, workload := range live {
			expectData(t, podSpecOf(workload)["priorityClassName"], "shared")
		}
	})
}
