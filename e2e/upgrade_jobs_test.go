//go:build e2e

package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/chartpack/chartpack/internal/testenv"
)

// buildManifests builds the chart "demo" from manifests, with further fields of its config.
func buildManifests(t *testing.T, manifests, config string) testenv.Chart {
	t.Helper()
	env := testenv.New(t)
	source := testenv.WriteFile(t, env.Path("source.yaml"), manifests)
	return env.Build("demo", env.Config("- {name: demo, homeNamespace: demo, source: "+source+", "+config+"}"))
}

const twoJobs = `
{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {level: info}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: migrate}
spec: {template: {spec: {restartPolicy: Never, containers: [{name: job, image: "job:1", envFrom: [{configMapRef: {name: settings}}]}]}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: seed}
spec: {template: {spec: {restartPolicy: Never, containers: [{name: job, image: "job:1", envFrom: [{configMapRef: {name: settings}}]}]}}}
`

func testJobModes(t *testing.T, cluster *testenv.Cluster) {
	const modes, noModes = "jobs: {Job/migrate: rerun, Job/seed: once}", "accept: [{code: job-blocks-upgrade}]"
	first, next := buildManifests(t, twoJobs, modes).Package(), buildManifests(t, strings.ReplaceAll(twoJobs, "job:1", "job:2"), modes).Package()
	plain := buildManifests(t, twoJobs, noModes).Package()

	env := testenv.New(t).WithCluster(cluster)
	for _, old := range []string{first, plain} {
		expectText(t, env.Run("chartpack", "diff", old, next, "--fail-on=breaking").Stdout, "runs again", "runs only at install")
	}
	env.Fail("immutable field", "chartpack", "diff", first, buildManifests(t, strings.ReplaceAll(twoJobs, "job:1", "job:2"), noModes).Package(), "--fail-on=breaking")

	env.Run("kubectl", "create", "namespace", "adopted-jobs")
	env.WithStdin("---"+twoJobs).Run("kubectl", "apply", "--namespace=adopted-jobs", "--filename=-")
	plan := env.Run("chartpack", "adopt", "release", next, "--namespace=adopted-jobs", "--apply", "--accept=job-would-run")
	expectText(t, plan.Output(), "change fields of 0 objects, create 1 object", "so it would run")
	env.Run("helm", "upgrade", "release", next, "--namespace=adopted-jobs", "--server-side=true")

	testenv.EachHelm(t, func(t *testing.T, env *testenv.Env) {
		r := installRelease(t, env.WithCluster(cluster), "jobs", first)
		seen := map[string]bool{}
		// expect lists each Job's image, and whether the Job is new.
		expect := func(want string) {
			t.Helper()
			var got []string
			for _, job := range r.get("jobs") {
				name, _, _ := strings.Cut(job.Name(), "-")
				state := name + " " + containersOf(job)[0].Text("image")
				if uid := job.Text("metadata", "uid"); !seen[uid] {
					seen[uid], state = true, state+" new"
				}
				got = append(got, state)
			}
			if slices.Sort(got); strings.Join(got, ", ") != want {
				t.Errorf("the Jobs are %q, want %s", got, want)
			}
		}
		expect("migrate job:1 new, seed job:1 new")
		r.helm("upgrade", first)
		expect("migrate job:1, seed job:1")
		r.helm("upgrade", next)
		expect("migrate job:2 new, seed job:1")
		r.helm("upgrade", next, "--set=configMaps.settings.data.level=debug")
		expect("migrate job:2 new, seed job:1")
		r.helm("rollback", "1")
		expect("migrate job:1 new, seed job:1")

		r.Run("kubectl", "delete", "job/seed", "--namespace="+r.namespace)
		r.helm("upgrade", next)
		expect("migrate job:2 new")
		// A revision that carried the live Job must be one that the API server can create.
		r.helm("rollback", "3")
		expect("migrate job:2, seed job:1 new")
	})
}
