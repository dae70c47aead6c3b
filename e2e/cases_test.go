//go:build e2e

package e2e

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chartpack/chartpack/internal/testenv"
)

const caseNamespace = "demo-system"

// hardCase is one folder of testdata/cases, built, and rendered by one Helm.
type hardCase struct {
	*testenv.Env
	source       string
	chart        testenv.Chart
	atHome, away testenv.Objects
}

func (c hardCase) with(flags ...string) testenv.Objects {
	return c.Render(c.chart, caseNamespace, flags...)
}

func TestCases(t *testing.T) {
	t.Parallel()
	folders, err := os.ReadDir(testenv.Root("testdata", "cases"))
	testenv.Must(t, err)
	if len(folders) != len(caseExpectations) {
		t.Errorf("there are %d cases but %d expectations", len(folders), len(caseExpectations))
	}
	for name, expect := range caseExpectations {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			env, dir := testenv.New(t), testenv.Root("testdata", "cases", name)
			chart, source := env.Build("demo", dir, "--name=demo", "--accept=*"), env.Kustomize(dir)
			testenv.EachHelm(t, func(t *testing.T, env *testenv.Env) {
				c := hardCase{Env: env, source: dir, chart: chart}
				c.atHome, c.away = proveChart(t, env, chart, source, caseNamespace)
				expect(t, c)
			})
		})
	}
}

// caseExpectations is each case's EXPECT.md, beyond the equality with kustomize that all cases share.
var caseExpectations = map[string]func(*testing.T, hardCase){
	"binary-data": func(t *testing.T, c hardCase) {
		expectData(t, c.atHome.Find(t, "ConfigMap/demo-assets")["binaryData"], "{icon.bin: AP/+gAoNAHt7yA==}")
		secret := c.atHome.Find(t, "Secret/demo-sample")
		expectData(t, []any{secret.Get("data", ".sample.bin"), secret["type"], secret["immutable"]}, "[AP/+gAoNAHt7yA==, example.com/sample, true]")
	},
	"braces-in-configmap": func(t *testing.T, c hardCase) {
		data := c.away.Find(t, "ConfigMap/demo-messages").Map("data")
		expectData(t, []any{data["looks-like-release"], data["comment"]}, `["{{ .Release.Name }}", "before {{/* still here */}} after"]`)
	},
	"braces-in-crd-description": func(t *testing.T, c hardCase) {
		for _, layout := range []string{"templates", "chart", "dir"} {
			chart := c.Build("demo", c.source, "--name=demo", "--crds", layout)
			testenv.Faithful(t, c.Kustomize(c.source), c.Render(chart, caseNamespace), caseNamespace)
		}
	},
	"colliding-value-keys": func(t *testing.T, c hardCase) {
		for _, name := range []string{"log-shipper", "2fa-gate", "cache-1", "cache1"} {
			want := c.atHome.Clone()
			container := containerOf(t, want, "Deployment/demo-edge", name)
			container["image"] = strings.Split(container.Text("image"), ":")[0] + ":new"
			testenv.Equal(t, want, c.with("--set=workloads.demoEdge.containers."+name+".image.tag=new"))
		}
		got := c.with(c.Values(`{configMaps: {demoLimits: {data: {max.size: new}}}, workloads: {demoEdge: {containers: {log-shipper: {env: {http_proxy: new}}}}}}`))
		expectData(t, got.Find(t, "ConfigMap/demo-limits")["data"], "{max-size: dash, max_size: underscore, max.size: new}")
		expectData(t, containerOf(t, got, "Deployment/demo-edge", "log-shipper")["env"],
			`[{name: HTTP_PROXY, value: "http://upper.example.com"}, {name: http_proxy, value: new}]`)
	},
	"colon-and-long-names": func(t *testing.T, c hardCase) {
		files, err := os.ReadDir(c.chart.File("templates"))
		testenv.Must(t, err)
		for _, file := range files {
			if strings.Contains(file.Name(), ":") || len(file.Name()) > 255 {
				t.Errorf("the file name %s is not portable", file.Name())
			}
		}
		testenv.Equal(t, c.atHome, c.Template(c.chart.Package(), caseNamespace))
	},
	"cronjob-and-job": func(t *testing.T, c hardCase) {
		const override = "{image: {tag: new}, args: [--new], resources: {limits: {memory: 1Gi}}}"
		want := c.atHome.Clone()
		for _, workload := range want {
			container := containersOf(workload)[0]
			container["image"] = strings.Replace(container.Text("image"), "1.0.0", "new", 1)
			container["args"], container["resources"] = yamlData(t, "[--new]"), yamlData(t, "{limits: {memory: 1Gi}}")
		}
		testenv.Equal(t, want, c.with(c.Values("workloads: {demoSweep: {containers: {sweep: "+override+"}}, demoSeed: {containers: {seed: "+override+"}}}")))
	},
	"env-order-and-duplicates": func(t *testing.T, c hardCase) {
		want := c.atHome.Clone()
		containerOf(t, want, "Deployment/demo-env", "app").Map("env", "ZONE")["value"] = "south"
		testenv.Equal(t, want, c.with("--set=workloads.demoEnv.containers.app.env.ZONE=south"))

		env := containerOf(t, c.with("--set=workloads.demoEnv.containers.app.env.MODE=mine"), "Deployment/demo-env", "app").Maps("env")
		modes := env.Where(func(entry testenv.Object) bool { return entry["name"] == "MODE" })
		expectData(t, modes[len(modes)-1]["value"], "mine")
	},
	"generator-hashes": func(t *testing.T, c hardCase) {
		edited := testenv.Copy(t, c.source)
		testenv.WriteFile(t, filepath.Join(edited, "page.txt"), "another page\n")
		chart := c.Build("demo", edited, "--name=demo")
		rendered := c.Render(chart, caseNamespace)
		testenv.Faithful(t, c.Kustomize(edited), rendered, caseNamespace)
		if len(testenv.Diff(c.atHome.OfKind("Deployment"), rendered.OfKind("Deployment"))) == 0 {
			t.Error("a new page left the pods as they were")
		}
		for _, chart := range []testenv.Chart{c.chart, chart} {
			expectData(t, slices.Sorted(maps.Keys(defaultValues(t, chart).Map("configMaps"))), "[demoEnv, demoPages]")
		}
	},
	"image-references": expectImageOverrides,
	"large-integers": func(t *testing.T, c hardCase) {
		values := c.Values("workloads: {demoStore: {replicas: 3000000, podSecurityContext: {runAsUser: 3000000}, containers: {app: {image: {tag: 3000000}, env: {MAX_BYTES: 3000000}}}}}")
		text := c.Run("helm", "template", c.chart.Dir, values).Stdout
		expectText(t, text, "replicas: 3000000\n", "runAsUser: 3000000\n", "store:3000000", `"3000000"`, "fsGroup: 2147483647\n", "memory: 268435456\n", "9007199254740993")
		if strings.Contains(text, "e+0") {
			t.Errorf("a number has an exponent:\n%s", text)
		}
	},
	"lookalike-strings": func(t *testing.T, c hardCase) {
		// Overrides send the source's strings through the merging helpers too.
		got := c.with(c.Values(`{configMaps: {demoFlags: {data: {more: "off"}}}, workloads: {demoWorker: {podLabels: {more: "02"}, containers: {app: {extraArgs: ["1.0"]}}}}}`))
		want := c.atHome.Clone()
		want.Find(t, "ConfigMap/demo-flags").Map("data")["more"] = "off"
		testenv.Equal(t, want.OfKind("ConfigMap"), got.OfKind("ConfigMap"))
		expectData(t, podTemplateOf(got.Find(t, "Deployment/demo-worker")).Get("metadata", "labels"), `{app: demo-worker, shard: "01", more: "02"}`)
		expectData(t, containerOf(t, got, "Deployment/demo-worker", "app")["args"], `["007", "true", "1e3", "1.0"]`)
	},
	"multiline-whitespace": func(t *testing.T, c hardCase) {
		expectData(t, c.atHome.Find(t, "ConfigMap/demo-endings")["data"], `{a-stripped: "one\ntwo", b-clipped: "one\ntwo\n", z-kept: "one\ntwo\n\n\n"}`)
		want := c.atHome.Clone()
		for _, configMap := range want {
			configMap.Map("data")["more"] = " x \n\n"
		}
		testenv.Equal(t, want, c.with(c.Values(`configMaps: {demoLayout: {data: {more: " x \n\n"}}, demoEndings: {data: {more: " x \n\n"}}}`)))
	},
	"namespace-as-substring": func(t *testing.T, c hardCase) {
		expectData(t, c.away.Find(t, "moved-here/RoleBinding/demo-system-reader").Get("subjects", 0), "{kind: ServiceAccount, name: demo-system-agent, namespace: moved-here}")
		expectData(t, c.away.Find(t, "Deployment/demo-system-agent")["spec"], testenv.JSON(c.atHome.Find(t, "Deployment/demo-system-agent")["spec"]))
	},
	"replicas-zero-and-absent": func(t *testing.T, c hardCase) {
		want := c.atHome.Clone()
		want.Find(t, "Deployment/demo-steady").Map("spec")["replicas"] = yamlData(t, "0")
		testenv.Equal(t, want, c.with("--set=workloads.demoSteady.replicas=0"))
	},
	"rolebinding-in-kube-system": func(t *testing.T, c hardCase) {
		expectData(t, c.away.IDs(), "[kube-system/RoleBinding/demo-auth-reader, moved-here/Deployment/demo-api, moved-here/ServiceAccount/demo-api]")
		expectData(t, c.away.Find(t, "RoleBinding/demo-auth-reader").Get("subjects", 0, "namespace"), awayNamespace)
	},
	"same-name-two-namespaces": func(t *testing.T, c hardCase) {
		expectData(t, c.away.Find(t, "moved-here/ConfigMap/demo-settings")["data"], "{mode: control}")
		expectData(t, c.away.Find(t, "demo-jobs/ConfigMap/demo-settings")["data"], "{mode: batch}")
		expectData(t, c.away.OfKind("Role").IDs(), "[demo-jobs/Role/demo-reader, moved-here/Role/demo-reader]")
	},
	"selector-labels": func(t *testing.T, c hardCase) {
		next := c.Render(c.Build("demo", c.source, "--name=demo", "--version=2.0.0"), caseNamespace)
		for _, object := range c.atHome {
			expectData(t, next.Find(t, object.ID())["spec"], testenv.JSON(object["spec"]))
			expectData(t, next.Find(t, object.ID()).Get("metadata", "labels", "helm.sh/chart"), "demo-2.0.0")
		}
	},
	"webhook-namespace-references": func(t *testing.T, c hardCase) {
		crd, webhooks := c.away.Find(t, "CustomResourceDefinition/tickets.demo.example.com"), c.away.Find(t, "ValidatingWebhookConfiguration/demo-checks")
		for _, object := range (testenv.Objects{crd, webhooks}) {
			expectData(t, object.Get("metadata", "annotations", "cert-manager.io/inject-ca-from"), "moved-here/demo-serving-cert")
		}
		expectData(t, crd.Get("spec", "conversion", "webhook", "clientConfig", "service", "namespace"), awayNamespace)
		expectData(t, webhooks.Get("webhooks", 0, "clientConfig", "service", "namespace"), awayNamespace)
		expectData(t, webhooks.Get("webhooks", 1, "clientConfig"), `{url: "https://checks.example.com/tickets"}`)
		expectData(t, c.away.Find(t, "moved-here/Certificate/demo-serving-cert").Get("spec", "dnsNames"), "[demo-hooks.moved-here.svc]")
		expectData(t, containerOf(t, c.away, "Deployment/demo-hooks", "app").Get("env", "SERVING_NAME", "value"), "demo-hooks.moved-here.svc")
	},
}

func expectImageOverrides(t *testing.T, c hardCase) {
	const digest = "@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"
	expect := func(got testenv.Objects, images map[string]string) {
		t.Helper()
		want := c.atHome.Clone()
		for name, image := range images {
			containerOf(t, want, "Deployment/demo-images", name)["image"] = image
		}
		testenv.Equal(t, want, got)
	}
	for name, image := range map[string]string{
		"bare":           "new",
		"port-only":      "registry.example.com:5000/new",
		"port-and-tag":   "registry.example.com:5000/new:2.0",
		"digest-only":    "registry.example.com/new" + digest,
		"tag-and-digest": "registry.example.com/new:3.1" + digest,
		"everything":     "registry.example.com:5000/new:4.2" + digest,
	} {
		expect(c.with("--set=workloads.demoImages.containers."+name+".image.repository=new"), map[string]string{name: image})
	}
	expect(c.with("--set=workloads.demoImages.containers.everything.image.tag=5"), map[string]string{"everything": "registry.example.com:5000/demo/e:5"})
	expect(c.with("--set=global.imageRegistry=mirror.example.com:8443"), map[string]string{
		"bare":           "mirror.example.com:8443/toolbox",
		"port-only":      "mirror.example.com:8443/demo/a",
		"port-and-tag":   "mirror.example.com:8443/demo/b:2.0",
		"digest-only":    "mirror.example.com:8443/demo/c" + digest,
		"tag-and-digest": "mirror.example.com:8443/demo/d:3.1" + digest,
		"everything":     "mirror.example.com:8443/demo/e:4.2" + digest,
	})
}
