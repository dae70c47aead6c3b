//go:build e2e || corpus

package e2e

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chartpack/chartpack/internal/testenv"
)

// upgrader is one way to run `helm upgrade`.
type upgrader struct {
	helm  string
	flags []string
}

var (
	helm3ClientSide = upgrader{helm: "helm3"}
	helm4ByDefault  = upgrader{helm: "helm4"}
	helm4ClientSide = upgrader{"helm4", []string{"--server-side=false"}}
	helm4ServerSide = upgrader{"helm4", []string{"--server-side=true"}}
)

func (u upgrader) upgrade(env *testenv.Env, args ...string) {
	env.WithHelm(u.helm).Run("helm", slices.Concat([]string{"upgrade"}, args, u.flags)...)
}

// liveOperator is an operator as its users run it, with an object of its kind.
type liveOperator struct {
	chart                    testenv.Chart
	source, namespace        string
	instance                 string
	deployment, container    string
	workloadKey, removedName string
}

// proveAdoption installs by both kinds of `kubectl apply`, adopts, and upgrades. Each way
// of upgrading gets to be the first after an adoption, as it could fix things for the next.
func proveAdoption(t *testing.T, operator liveOperator) {
	for name, applyFlags := range map[string][]string{"client-side": nil, "server-side": {"--server-side"}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			env := testenv.New(t).WithCluster(testenv.StartCluster(t))
			manifest := testenv.WriteFile(t, env.Path("source.yaml"), env.Run("kustomize", "build", operator.source).Stdout)
			for i, u := range []upgrader{helm4ServerSide, helm3ClientSide, helm4ByDefault} {
				env.Run("kubectl", append([]string{"apply", "--filename", manifest}, applyFlags...)...)
				if i == 0 {
					env.AwaitCRDs()
					env.WithStdin(operator.instance).Run("kubectl", "create", "--filename=-", "--namespace", operator.namespace)
				}
				instance := testenv.WriteFile(t, env.Path("instance.yaml"), operator.instance)
				live := func() testenv.Objects {
					return env.Get("-f", manifest, "-f", instance, "--namespace", operator.namespace)
				}
				operator.adopt(t, env, live)
				operator.upgrade(t, env, u)
				operator.backToKubectl(t, env, manifest)
			}
		})
	}
}

func (o liveOperator) adopt(t *testing.T, env *testenv.Env, live func() testenv.Objects) {
	t.Helper()
	before := live()
	plan := env.Run("chartpack", "adopt", "ops", o.chart.Package(), "-n", o.namespace)
	expectText(t, plan.Stdout, "Deployment/"+o.deployment, "change fields of 0 objects, create 0 objects; no pod restarts")
	testenv.Equal(t, before, live())

	env.Run("chartpack", "adopt", "ops", o.chart.Package(), "-n", o.namespace, "--apply")
	testenv.Equal(t, essentials(before), essentials(live()))
}

// essentials keeps each object's UID and all but its metadata, pod templates included.
func essentials(objects testenv.Objects) testenv.Objects {
	objects = objects.Clone()
	for _, object := range objects {
		maps.DeleteFunc(object.Map("metadata"), func(key string, _ any) bool { return key != "name" && key != "namespace" && key != "uid" })
		delete(object, "status")
	}
	return objects
}

// upgrade moves to a chart with another image and without one env var.
func (o liveOperator) upgrade(t *testing.T, env *testenv.Env, u upgrader) {
	t.Helper()
	container := func() testenv.Object {
		return env.Get("deployment", o.deployment, "-n", o.namespace)[0].Map("spec", "template", "spec", "containers", o.container)
	}
	if container().Get("env", o.removedName) == nil {
		t.Fatalf("the source has no %s", o.removedName)
	}
	u.upgrade(env, "ops", o.chart.Dir, "-n", o.namespace, env.Values(
		"workloads: {"+o.workloadKey+": {containers: {"+o.container+": {image: {tag: next}, env: {"+o.removedName+": null}}}}}"))
	if after := container(); !strings.HasSuffix(after.Text("image"), ":next") || after.Get("env", o.removedName) != nil {
		t.Errorf("after an upgrade by %v: %s", u, testenv.JSON(after))
	}
}

// backToKubectl leaves the cluster as if only the CRDs and the user's object had survived an uninstall.
func (o liveOperator) backToKubectl(t *testing.T, env *testenv.Env, manifest string) {
	t.Helper()
	env.Run("helm", "uninstall", "ops", "-n", o.namespace)
	left := env.Get("-f", manifest, "--ignore-not-found")
	if kept := left.OfKind("Namespace", "CustomResourceDefinition"); len(kept) != len(left) {
		t.Errorf("uninstall left %v", left.IDs())
	}
	for _, crd := range left.OfKind("CustomResourceDefinition") {
		env.Run("kubectl", "patch", "crd", crd.Name(), "--type=merge", `--patch={"metadata": {"annotations": null, "labels": null, "managedFields": [{}]}}`)
	}
}

// writeChart writes a chart by hand, as a map from path to text.
func writeChart(t *testing.T, version string, files map[string]string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "app")
	testenv.WriteFile(t, filepath.Join(dir, "Chart.yaml"), "apiVersion: v2\nname: app\nversion: "+version+"\n")
	for path, text := range files {
		testenv.WriteFile(t, filepath.Join(dir, path), text)
	}
	return dir
}
