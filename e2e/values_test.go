//go:build e2e

package e2e

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chartpack/chartpack/internal/testenv"
)

const (
	setManager   = "--set=workloads.controllerManager."
	setContainer = setManager + "containers.manager."
)

// valueCase gives flags to the example's chart, and says what then differs from the default objects.
type valueCase struct {
	name   string
	flags  []string
	values string
	change func(t *testing.T, objects testenv.Objects) testenv.Objects
}

// managerBecomes merges YAML into the manager's Deployment ("workload"), pod template ("pod") or container ("container").
func managerBecomes(part, patch string) func(*testing.T, testenv.Objects) testenv.Objects {
	return func(t *testing.T, objects testenv.Objects) testenv.Objects {
		workload := objects.Find(t, exampleManager)
		target := map[string]testenv.Object{"workload": workload, "pod": podTemplateOf(workload), "container": containersOf(workload)[0]}[part]
		for key, value := range testenv.ParseMap(t, patch) {
			mergeInto(target, key, value)
		}
		return objects
	}
}

func without(objects testenv.Objects, kinds ...string) testenv.Objects {
	return objects.Where(func(object testenv.Object) bool { return !slices.Contains(kinds, object.Kind()) })
}

var valueCases = []valueCase{
	{name: "zero replicas", flags: []string{setManager + "replicas=0"}, change: managerBecomes("workload", "spec: {replicas: 0}")},
	{name: "false", flags: []string{setManager + "podSecurityContext.runAsNonRoot=false"}, change: managerBecomes("pod", "spec: {securityContext: {runAsNonRoot: false}}")},
	{name: "empty registry", flags: []string{setContainer + "image.registry="}, change: managerBecomes("container", `image: "acme/web-operator:latest"`)},
	{name: "numeric tag", flags: []string{setContainer + "image.tag=20310405"}, change: managerBecomes("container", `image: "registry.example.com/acme/web-operator:20310405"`)},
	{name: "zero tag", flags: []string{setContainer + "image.tag=0"}, change: managerBecomes("container", `image: "registry.example.com/acme/web-operator:0"`)},
	{name: "null removes", flags: []string{setContainer + "resources.limits=null"}, change: managerBecomes("container", "resources: {limits: null}")},
	{
		name:   "the workload wins over global, and patches over both",
		values: "{global: {nodeSelector: {a: global, b: global, c: global}, priorityClassName: global, imagePullSecrets: [{name: global}]}, workloads: {controllerManager: {nodeSelector: {b: own, c: own}, priorityClassName: own, imagePullSecrets: [{name: own}]}}, patches: [{target: Deployment/*, replace: {spec.template.spec.nodeSelector.c: patch}}]}",
		change: managerBecomes("pod", "spec: {nodeSelector: {a: global, b: own, c: patch}, priorityClassName: own, imagePullSecrets: [{name: global}, {name: own}]}"),
	},
	{
		name:   "a merge patch finds named items",
		values: "patches: [{target: web-system/deployment.apps/web-operator-controller-manager, merge: {spec: {template: {spec: {containers: [{name: manager, command: [/other], livenessProbe: null}]}}}}}]",
		change: managerBecomes("container", "{command: [/other], livenessProbe: null}"),
	},
	{
		name:   "a replace patch selects list items",
		values: `patches: [{target: Deployment/*-manager, replace: {"spec.template.spec.containers[name=manager].readinessProbe.periodSeconds": 3000000}}]`,
		change: managerBecomes("container", "readinessProbe: {periodSeconds: 3000000}"),
	},
	{
		name:   "a delete patch, with the generator's hash left out",
		values: "patches: [{target: ConfigMap/web-operator-manager-config, delete: true}, {target: Service/*, delete: true}]",
		change: func(_ *testing.T, objects testenv.Objects) testenv.Objects {
			return without(objects, "ConfigMap", "Service")
		},
	},
	{
		name:   "extra objects: a map is literal and a string is a template",
		values: `extraObjects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: map}, data: {a: "{{ .Release.Name }}"}}, "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ .Release.Name }}"]`,
		change: func(t *testing.T, objects testenv.Objects) testenv.Objects {
			return append(objects,
				testenv.ParseMap(t, `{apiVersion: v1, kind: ConfigMap, metadata: {name: map}, data: {a: "{{ .Release.Name }}"}}`),
				testenv.ParseMap(t, "{apiVersion: v1, kind: ConfigMap, metadata: {name: release}}"))
		},
	},
	{
		name:   "an existing ServiceAccount",
		values: "serviceAccounts: {controllerManager: {create: false, name: mine}}",
		change: func(t *testing.T, objects testenv.Objects) testenv.Objects {
			for _, binding := range objects.OfKind("RoleBinding", "ClusterRoleBinding") {
				binding.Map("subjects", 0)["name"] = "mine"
			}
			return managerBecomes("pod", "spec: {serviceAccountName: mine}")(t, without(objects, "ServiceAccount"))
		},
	},
	{
		name:  "--set removes a variable and empties another",
		flags: []string{setContainer + "env.POD_NAMESPACE=null", setContainer + "env.LOG_LEVEL="},
		change: func(t *testing.T, objects testenv.Objects) testenv.Objects {
			container := containerOf(t, objects, exampleManager, "manager")
			container["env"] = container.List("env")[1:]
			container.Map("env", "LOG_LEVEL")["value"] = ""
			return objects
		},
	},
}

func TestValues(t *testing.T) {
	t.Parallel()
	chart := plainExample(t)
	testenv.EachHelm(t, func(t *testing.T, env *testenv.Env) {
		defaults := env.Render(chart, exampleHome)
		for _, c := range valueCases {
			t.Run(c.name, func(t *testing.T) {
				env := env.For(t)
				testenv.Equal(t, c.change(t, defaults.Clone()), env.Render(chart, exampleHome, append([]string{env.Values(c.values)}, c.flags...)...))
			})
		}

		t.Run("podLabels cannot break a selector", func(t *testing.T) {
			for _, flag := range []string{setManager + "podLabels.control-plane=other", setManager + "podLabels.control-plane=null", "--set=global.podLabels.control-plane=other"} {
				// Refusing the value would do too, as long as it names the label.
				if result := env.For(t).Try("helm", "template", "release", chart.Dir, "--namespace", exampleHome, flag); result.Code == 0 {
					testenv.Equal(t, defaults, testenv.Parse(t, result.Stdout))
				} else {
					expectText(t, result.Stderr, "control-plane")
				}
			}
		})

		t.Run("a ConfigMap's data decides its pods' restarts", func(t *testing.T) {
			pods := func(text string) string {
				objects := env.For(t).Render(chart, exampleHome, "--set=configMaps.managerConfig.data.mode="+text)
				return testenv.JSON(podTemplateOf(objects.Find(t, exampleManager)))
			}
			if one, same, other := pods("a"), pods("a"), pods("b"); one != same || one == other {
				t.Errorf("the pod templates for the data a, a and b are\n%s\n%s\n%s", one, same, other)
			}
		})

		t.Run("refusals", func(t *testing.T) {
			for values, mention := range map[string]string{
				"patches: [{target: Deployment/absent, delete: true}]": "Deployment/absent",
				"patches: [{target: Deployment/*, marge: {}}]":         "marge",
				"workload: {}":                                                           "workload",
				"workloads: {manager: {replicas: 2}}":                                    "manager",
				"workloads: {controllerManager: {replica: 2}}":                           "replica",
				"workloads: {controllerManager: {replicas: many}}":                       "replicas",
				"workloads: {controllerManager: {containers: {manager: {args: text}}}}":  "args",
				"workloads: {controllerManager: {containers: {manager: {image: text}}}}": "image",
				"crds: {enabled: 'false'}":                                               "enabled",
			} {
				env.For(t).Fail(mention, "helm", "template", chart.Dir, env.Values(values))
			}
		})
	})
}

func TestSchemaWorksOfflineAndInASubchart(t *testing.T) {
	t.Parallel()
	chart := plainExample(t)
	for _, after := range strings.Split(testenv.ReadFile(t, chart.File("values.schema.json")), `"$ref"`)[1:] {
		if !strings.HasPrefix(strings.TrimLeft(after, ": "), `"#`) {
			t.Fatalf("the schema refers outside itself: %.80s", after)
		}
	}
	parent := t.TempDir()
	testenv.WriteFile(t, filepath.Join(parent, "Chart.yaml"), `{apiVersion: v2, name: parent, version: 1.0.0, dependencies: [{name: web-operator, version: "*", alias: web, condition: web.enabled}]}`)
	testenv.WriteFile(t, filepath.Join(parent, "values.yaml"), "{global: {domain: example.com, imageRegistry: mirror.example.com}, web: {enabled: true, workloads: {controllerManager: {replicas: 4}}}}")
	testenv.WriteFile(t, filepath.Join(parent, "charts", filepath.Base(chart.Package())), testenv.ReadFile(t, chart.Package()))
	testenv.EachHelm(t, func(t *testing.T, env *testenv.Env) {
		env.Run("helm", "lint", parent)
		got := env.Template(parent, awayNamespace)
		expectData(t, got.IDs(), testenv.JSON(env.Render(chart, awayNamespace).IDs()))
		expectData(t, got.Find(t, exampleManager).Get("spec", "replicas"), "4")
		expectData(t, containerOf(t, got, exampleManager, "manager")["image"], "mirror.example.com/acme/web-operator:latest")
		expectData(t, env.Template(parent, awayNamespace, "--set=web.enabled=false").IDs(), "[]")
		expectData(t, env.Template(parent, awayNamespace, "--set=web.crds.enabled=false").OfKind("CustomResourceDefinition").IDs(), "[]")
		env.Fail("replica", "helm", "template", parent, "--set=web.workloads.controllerManager.replica=2")
	})
}

func TestChartDocumentsItself(t *testing.T) {
	t.Parallel()
	chart := plainExample(t)
	expectText(t, testenv.ReadFile(t, chart.File("README.md")), "helm ", "install", "| `workloads.controllerManager.replicas` |", "| `global.imageRegistry` |")
	images := testenv.ParseMap(t, testenv.ReadFile(t, chart.File("Chart.yaml"))).Text("annotations", "artifacthub.io/images")
	var listed []string
	for _, image := range testenv.ParseMap(t, "images:\n"+images).Maps("images") {
		listed = append(listed, image.Text("image"))
	}
	expectData(t, slices.Sorted(slices.Values(listed)), `["docker.io/library/nginx:1.27.3", "registry.example.com/acme/web-operator:latest"]`)
}

func TestKeysSurviveARenameAndANewObject(t *testing.T) {
	t.Parallel()
	env, source := testenv.New(t), filepath.Join(testenv.Copy(t, testenv.Example()), "config", "default")
	env.AppendToKustomization(source, "configMapGenerator", map[string]any{"name": "a-new-one", "literals": []string{"a=b"}})
	before, after := defaultValues(t, plainExample(t)), defaultValues(t, env.Build("controller", source, "--name=controller"))
	expectData(t, slices.Sorted(maps.Keys(after.Map("configMaps"))), "[aNewOne, managerConfig]")
	delete(after.Map("configMaps"), "aNewOne")
	after["chartpackDefaults"] = before["chartpackDefaults"]
	testenv.Equal(t, testenv.Objects{before}, testenv.Objects{after})
}

func TestExposeTakesTypeAndDescriptionFromTheCRD(t *testing.T) {
	t.Parallel()
	env, source := testenv.New(t), filepath.Join(testenv.Copy(t, testenv.Example()), "config", "default")
	env.AppendToKustomization(source, "resources", "../samples")
	chart := env.Build("web-operator", env.Config(fmt.Sprintf(`
- source: %q
  accept: [{code: webhook-refuses-object}]
  expose:
  - {value: site.servers, target: Website/*, path: spec.replicas}
  - {value: site.notFound, target: Website/*, path: spec.notFoundPage}`, source)))
	expectText(t, testenv.ReadFile(t, chart.File("values.yaml")), "How many web servers to run.", "The body of a 404 response.")
	testenv.EachHelm(t, func(t *testing.T, env *testenv.Env) {
		want := env.Render(chart, exampleHome)
		testenv.Faithful(t, env.Kustomize(source), want, exampleHome)
		mergeInto(want.Find(t, "Website/web-operator-handbook"), "spec", yamlData(t, `{replicas: 0, notFoundPage: "No {{ .Path }}\n"}`))
		testenv.Equal(t, want, env.Render(chart, exampleHome, env.Values(`site: {servers: 0, notFound: "No {{ .Path }}\n"}`)))
		env.Fail("notFound", "helm", "template", chart.Dir, "--set=site.notFound=404")
	})
}
