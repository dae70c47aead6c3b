//go:build e2e || long

package e2e

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chartpack/chartpack/internal/testenv"
)

// printedChart is what `chartpack build --json` says of a chart.
type printedChart struct {
	Name, Dir, HomeNamespace string
	CRDChart                 *struct{ Name string }
	Install, Upgrade         []string
	Findings, Accepted       []struct{ Code, Object, Text string }

	// objects are what it installs, less hooks.
	objects testenv.Objects
}

func buildPrinted(t *testing.T, env *testenv.Env, version string, args ...string) *printedChart {
	t.Helper()
	var result struct{ Charts []*printedChart }
	args = append([]string{"build", "--json", "--version", version, "--output", t.TempDir()}, args...)
	printed := env.Try("chartpack", args...)
	// The errors are let through, to see that they foretell what happens.
	if printed.Code != 0 {
		for _, code := range regexp.MustCompile(`(?m) \[([a-z0-9-]+)\]$`).FindAllStringSubmatch(printed.Stderr, -1) {
			args = append(args, "--accept="+code[1])
		}
		printed = env.Run("chartpack", args...)
	}
	testenv.Must(t, json.Unmarshal([]byte(printed.Stdout), &result))
	chart := result.Charts[0]
	chart.Findings = append(chart.Findings, chart.Accepted...)
	chart.objects = env.Template(chart.Dir, chart.HomeNamespace, "--no-hooks")
	return chart
}

// withNewTag returns the flag that gives the first image of the source another tag, if it has any.
func withNewTag(source testenv.Objects) []string {
	for _, workload := range source.OfKind(workloadKinds...) {
		name := regexp.MustCompile(`(:[^/@]*)?(@.*)?$`).ReplaceAllString(containersOf(workload)[0].Text("image"), "")
		return []string{"--image=" + name + "=" + name + ":next"}
	}
	return nil
}

// objectsWith lists the objects that have a finding with that code.
func (c *printedChart) objectsWith(code string) (ids []string) {
	for _, finding := range c.Findings {
		if finding.Code == code {
			ids = append(ids, finding.Object)
		}
	}
	return ids
}

// life takes one chart through the life of a release, by the commands that its build printed.
type life struct {
	t           *testing.T
	env         *testenv.Env
	cluster     *testenv.Cluster
	source      testenv.Objects
	first, next *printedChart
	// mayRefuseReuse admits that --reuse-values is refused, as a default has changed.
	mayRefuseReuse bool
	// check, if set, runs after each step that leaves a release of that chart.
	check func(chart *printedChart)

	writes []controllerWrite
	// flags go to each install and upgrade, and failures has the code that foretold each failed step.
	flags, failures []string
}

func (l *life) live() {
	l.prepareCluster()
	l.install("install")
	// An install that fails leaves a revision too.
	revision := strconv.Itoa(2 + len(l.failures))
	l.writeAsControllers()
	l.upgrade("upgrade to itself", l.first)
	l.upgrade("upgrade with --reuse-values", l.next, "--reuse-values")
	l.step("rollback", []string{"helm rollback " + l.first.Name + " " + revision + " --namespace " + l.first.HomeNamespace}, l.first, nil)
	l.upgrade("upgrade", l.next)
	l.uninstall()
	l.install("second install")
}

var definingKinds sync.Mutex

// prepareCluster does what the findings say must be done first.
func (l *life) prepareCluster() {
	if ids := l.first.objectsWith("missing-crd"); len(ids) > 0 {
		definingKinds.Lock()
		defer definingKinds.Unlock()
		l.env.DefineKinds(l.source.Where(func(o testenv.Object) bool { return slices.Contains(ids, o.ID()) }))
	}
	for _, id := range l.first.objectsWith("missing-namespace") {
		namespace, _, _ := strings.Cut(id, "/")
		l.env.Shell("kubectl get namespace " + namespace + " || kubectl create namespace " + namespace)
	}
}

func (l *life) install(step string) {
	var flags []string
	if len(l.first.objectsWith("hook-needs-object")) > 0 {
		flags = []string{"--timeout=2s"}
	}
	// An upgrade finishes an install that failed, and installs if that left no release.
	l.step(step, l.withFlags(l.first.Install, flags), l.first, func() []string { return l.withFlags(l.first.Upgrade, []string{"--install"}) })
	l.readyWebhooks()
}

func (l *life) upgrade(step string, chart *printedChart, flags ...string) {
	l.step(step, l.withFlags(chart.Upgrade, flags), chart, nil)
}

func (l *life) withFlags(commands, flags []string) []string {
	commands = slices.Clone(commands)
	for i, command := range commands {
		if strings.HasPrefix(command, "helm ") {
			commands[i] = strings.Join(slices.Concat([]string{command}, l.flags, flags), " ")
		}
	}
	return commands
}

func (l *life) try(commands []string) testenv.Result {
	return l.env.Try("bash", "-euo", "pipefail", "-c", strings.Join(commands, "\n"))
}

// step runs commands that must leave a release of chart. If they fail as foretold, it follows the advice and runs them again, or else those of retry.
func (l *life) step(name string, commands []string, chart *printedChart, retry func() []string) {
	l.t.Helper()
	result := l.try(commands)
	if result.Code != 0 && l.mayRefuseReuse && strings.Contains(result.Stderr, "--reset-then-reuse-values") {
		l.expectRelease(name+", refused", l.first)
		commands = strings.Split(strings.ReplaceAll(strings.Join(commands, "\n"), " --reuse-values", " --reset-then-reuse-values"), "\n")
		result = l.try(commands)
	}
	if result.Code != 0 {
		code := l.followAdvice(result.Stderr)
		if code == "" {
			l.t.Fatalf("%s failed, and no finding foretold it: %s", name, result)
		}
		l.t.Logf("%s failed as %s foretold", name, code)
		if l.failures = append(l.failures, name+": "+code); retry != nil {
			commands = retry()
		}
		if result = l.try(commands); result.Code != 0 {
			l.t.Fatalf("%s failed even with the advice for %s: %s", name, code, result)
		}
	}
	l.expectRelease(name, chart)
}

// followAdvice returns the code of the finding that foretold a failure, or "", and does what the chart's README advises.
func (l *life) followAdvice(failure string) string {
	foretold := func(symptom string, codes ...string) (string, []string) {
		for _, code := range codes {
			if ids := l.first.objectsWith(code); len(ids) > 0 && strings.Contains(failure, symptom) {
				return code, ids
			}
		}
		return "", nil
	}
	if code, jobs := foretold("field is immutable", "job-blocks-upgrade", "job-may-block-upgrade"); code != "" {
		for _, job := range l.source.Where(func(o testenv.Object) bool { return slices.Contains(jobs, o.ID()) }) {
			l.env.Run("kubectl", "delete", "job", job.Name(), "--namespace", l.namespaceOf(job))
		}
		return code
	}
	if code, _ := foretold("pre-install", "hook-needs-object"); code != "" {
		// No hook finishes here, so only the Job's events show that it hung for the foretold reason.
		l.env.Await("the hook's Job to miss an object", func(events testenv.Objects) bool { return strings.Contains(testenv.JSON(events), "not found") },
			"events", "--namespace", l.first.HomeNamespace, "--field-selector=reason=FailedCreate")
		l.flags = append(l.flags, "--no-hooks")
		return code
	}
	if code, _ := foretold("failed calling webhook", "webhook-refuses-object", "webhook-may-refuse-object"); code != "" {
		l.readyWebhooks()
		return code
	}
	if code, _ := foretold("denied request", "policy-may-refuse-object"); code != "" {
		l.env.Run("kubectl", "delete", "validatingadmissionpolicybindings", "--all")
		time.Sleep(3 * time.Second) // The API server reloads its policies once a second, and tells nobody.
		return code
	}
	if code, roles := foretold("invalid ownership metadata", "aggregated-role-returns"); code != "" {
		l.env.Run("kubectl", append([]string{"delete", "--ignore-not-found"}, roles...)...)
		return code
	}
	if code, _ := foretold("null", "null-field"); code != "" {
		l.flags = append(l.flags, clientSide(l.env)...)
		return code
	}
	return ""
}

func (l *life) namespaceOf(o testenv.Object) string {
	return cmp.Or(o.Namespace(), l.first.HomeNamespace)
}

// get returns those of objects that are live.
func (l *life) get(objects testenv.Objects) testenv.Objects {
	var names strings.Builder
	for _, o := range objects {
		metadata := map[string]string{"name": o.Name(), "namespace": l.namespaceOf(o)}
		names.WriteString("---\n" + testenv.JSON(map[string]any{"apiVersion": o["apiVersion"], "kind": o.Kind(), "metadata": metadata}) + "\n")
	}
	if names.Len() == 0 {
		return nil
	}
	return l.env.WithStdin(names.String()).Get("--ignore-not-found", "--filename=-")
}

// managed lists the objects that either version installs, and that Helm deletes with it. CRDs are large, and stay.
func (l *life) managed() testenv.Objects {
	seen := map[string]bool{}
	return slices.Concat(l.first.objects, l.next.objects).Where(func(o testenv.Object) bool {
		repeated := seen[o.ID()]
		seen[o.ID()] = true
		return !repeated && o.Kind() != "CustomResourceDefinition"
	})
}

// expectRelease requires the cluster to have just the objects of chart, with its containers, and all that controllers wrote.
func (l *life) expectRelease(step string, chart *printedChart) {
	l.t.Helper()
	describe := func(objects testenv.Objects) []string {
		var lines []string
		for _, o := range objects.Where(func(o testenv.Object) bool { return o.Kind() != "CustomResourceDefinition" }) {
			line := o.Kind() + "/" + o.Name()
			if slices.Contains(workloadKinds, o.Kind()) {
				for _, container := range containersOf(o) {
					line += " " + testenv.JSON([]any{container["name"], container["image"], append([]any{}, container.List("args")...)})
				}
			}
			lines = append(lines, line)
		}
		return slices.Sorted(slices.Values(lines))
	}
	if got, want := describe(l.get(l.managed())), describe(chart.objects); !slices.Equal(got, want) {
		l.t.Fatalf("after the %s the cluster has\n%s\nwant\n%s", step, strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	l.expectWrites(step)
	if l.check != nil {
		l.check(chart)
	}
}

func (l *life) uninstall() {
	l.env.Run("helm", "uninstall", l.first.Name, "--namespace", l.first.HomeNamespace, "--no-hooks")
	if l.first.CRDChart != nil {
		l.env.Run("helm", "uninstall", l.first.CRDChart.Name, "--namespace", l.first.HomeNamespace)
	}
	l.writes = nil
	for _, o := range l.get(l.managed()) {
		annotations := o.Map("metadata", "annotations")
		// The cluster makes a new default account, which no release owns.
		if annotations["helm.sh/resource-policy"] != "keep" && annotations["meta.helm.sh/release-name"] != nil && o.Get("metadata", "deletionTimestamp") == nil {
			l.t.Errorf("the uninstall left %s", o.ID())
		}
	}
}

// installIn runs the printed install commands with another namespace.
func (l *life) installIn(namespace string, flags ...string) testenv.Result {
	home := regexp.MustCompile(`(namespace[ =])` + l.first.HomeNamespace + `\b`)
	return l.try([]string{home.ReplaceAllString(strings.Join(l.withFlags(l.first.Install, flags), "\n"), "${1}"+namespace)})
}
