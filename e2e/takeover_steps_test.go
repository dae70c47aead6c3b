//go:build e2e || corpus

package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chartpack/chartpack/internal/testenv"
)

// takeover is a hand-written chart, and the chart that init --from-chart and build made to replace it.
type takeover struct {
	// project is where init ran.
	project *testenv.Env
	old     string
	chart   testenv.Chart
	version string
	// required are the flags without which Helm does not render the old chart. Init is not given them.
	required []string
	report   takeoverReport
	// processorTime is what init used, with its worker.
	processorTime time.Duration
}

type takeoverReport struct {
	Pairs                               []takeoverPair
	OnlyInChart, OnlyInSource, Blockers []string
}

type takeoverPair struct {
	Object, Was   string
	FollowsSource bool
}

func decodeJSON(t *testing.T, text string, into any) {
	t.Helper()
	testenv.Must(t, json.Unmarshal([]byte(text), into))
}

// takeOver runs init in a new folder, and builds the chart under the old one's version.
func takeOver(t *testing.T, old string, initArgs ...string) takeover {
	t.Helper()
	return takeOverIn(t, testenv.New(t), old, initArgs...)
}

func takeOverIn(t *testing.T, project *testenv.Env, old string, initArgs ...string) takeover {
	t.Helper()
	metadata := testenv.ParseMap(t, testenv.ReadFile(t, filepath.Join(old, "Chart.yaml")))
	o := takeover{project: project, old: old, version: metadata.Text("version")}
	var stderr strings.Builder
	command := o.project.Command("chartpack", append([]string{"init", "--json", "--from-chart", old}, initArgs...)...)
	command.Stderr = &stderr
	stdout, err := command.Output()
	if err != nil {
		t.Fatalf("init: %v\n%s%s", err, stdout, &stderr)
	}
	o.processorTime = command.ProcessState.UserTime() + command.ProcessState.SystemTime()
	var result struct{ FromChart takeoverReport }
	decodeJSON(t, string(stdout), &result)
	if o.report = result.FromChart; len(o.report.Blockers) > 0 {
		t.Errorf("init names blockers: %q", o.report.Blockers)
	}
	o.chart = o.project.Build(metadata.Text("name"), "--version", o.version)
	return o
}

// followers lists the source's objects that the chart generates.
func (o takeover) followers() (targets []string) {
	for _, pair := range o.report.Pairs {
		if pair.FollowsSource {
			targets = append(targets, pair.Object)
		}
	}
	return targets
}

// expectUpgrade installs the old chart, upgrades to the new one with the same values, and rolls back.
// Each object must stay the one that it was. Then it removes them all.
func (o takeover) expectUpgrade(t *testing.T, env *testenv.Env, values ...string) {
	t.Helper()
	release, values := "blue-"+env.Helm, slices.Concat(o.required, values)
	namespace := "--namespace=" + o.chart.Name + "-" + env.Helm
	// No pod runs here, so a hook would never end.
	flags := append([]string{namespace, "--no-hooks"}, values...)
	objects, err := renderLeniently(env, o.old, oldUse{release, values})
	testenv.Must(t, err)
	crds := objects.OfKind("CustomResourceDefinition")
	if foreign := objects.Where(func(o testenv.Object) bool { return needsOtherCRD(o, crds) }); len(foreign) > 0 {
		env.DefineKinds(foreign)
	}
	env.Run("helm", append([]string{"install", release, o.old, "--create-namespace"}, flags...)...)
	defer func() {
		env.Run("helm", "uninstall", release, namespace, "--no-hooks")
		if len(crds) > 0 {
			env.Run("kubectl", append([]string{"delete", "--ignore-not-found"},
				slices.Compact(slices.Sorted(slices.Values(crds.IDs())))...)...)
		}
	}()
	identities := func() map[string]string {
		uids := map[string]string{}
		const kinds = "deployments,daemonsets,statefulsets,cronjobs,services,serviceaccounts,roles,rolebindings,configmaps,crds"
		for _, live := range env.Get(kinds, namespace) {
			if live.Kind() != "CustomResourceDefinition" || slices.Contains(crds.IDs(), live.ID()) {
				uids[live.ID()] = live.Text("metadata", "uid") + testenv.JSON(live.Get("spec", "template"))
			}
		}
		return uids
	}
	before := identities()
	for _, step := range [][]string{
		append([]string{"upgrade", release, o.chart.Dir + "-" + o.version + ".tgz"}, flags...),
		{"rollback", release, "1", namespace, "--no-hooks"},
	} {
		env.Run("helm", step...)
		now := identities()
		for id, was := range before {
			if now[id] != was {
				t.Errorf("after the %s, %s is gone, is another object or has other pods", step[0], id)
			}
		}
	}
}

func needsOtherCRD(o testenv.Object, crds testenv.Objects) bool {
	group, _, _ := strings.Cut(o.Text("apiVersion"), "/")
	isBuiltIn := !strings.Contains(group, ".") || strings.HasSuffix(group, ".k8s.io") && group != "gateway.networking.k8s.io"
	return !isBuiltIn && !slices.ContainsFunc(crds, func(crd testenv.Object) bool { return crd.Text("spec", "group") == group })
}

// textsIn joins the files in a folder, less its packages.
func textsIn(t *testing.T, dir string) string {
	t.Helper()
	var all strings.Builder
	testenv.Must(t, filepath.WalkDir(dir, func(path string, entry os.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && filepath.Ext(path) != ".tgz" {
			all.WriteString(testenv.ReadFile(t, path))
		}
		return err
	}))
	return all.String()
}
