package chart_test

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/manifest/tree"
	"github.com/chartpack/chartpack/pkg/chart"
)

const (
	shopPod = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: shop, namespace: home}
spec:
  selector: {matchLabels: {app: shop}}
  template:
    metadata: {labels: {app: shop}}
    spec:
      serviceAccountName: shop
      initContainers: [{name: first, image: "busybox:1"}, {name: second, image: "busybox:1"}]
      containers:
      - name: manager
        image: example.com/acme/shop:v1.0.0
        args: [serve, --leader-elect, --port, "80"]
        env: [{name: A, value: a}, {name: B, value: $(A)}]
        ports: [{name: http, containerPort: 80}]
        resources: {limits: {cpu: "1", memory: 128Mi}}
`
	shopRest = `
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: shop, namespace: home}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: shop}
rules:
- {apiGroups: [""], resources: [pods, services], verbs: [get, list]}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: shop, namespace: home}
data:
  app.yaml: "log: {level: info}\nhosts: [a, b]\n"
  app.conf: "[main]\nworkers 2\n[extra]\ncache off\n"
`
	shopSource = shopPod + shopRest
)

// shopChart is a hand-written chart of shop, which has its own spellings and a few differences.
func shopChart() map[string]string {
	return map[string]string{
		"Chart.yaml": "apiVersion: v2\nname: demo\nversion: 1.0.0\nappVersion: 1.0.0\n",
		"values.yaml": "image: {registry: example.com, repository: acme/shop}\npullSecrets: []\n" +
			"account: {create: true, name: \"\"}\nrbac: true\nmonitor: false\n",
		"templates/_helpers.tpl": `{{ define "account" }}{{ .Values.account.name | default (ternary "shop" "default" .Values.account.create) }}{{ end }}`,
		"templates/pod.yaml": `apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
  labels: {helm.sh/chart: "demo-{{ .Chart.Version | replace "+" "_" }}", app.kubernetes.io/version: "{{ .Chart.AppVersion }}"}
spec:
  selector: {matchLabels: {app: shop}}
  template:
    metadata:
      labels: {app: shop}
      annotations: {roll: "{{ randAlphaNum 8 }}", at: "{{ now | date "2006-01-02" }}", checksum/all: "{{ toJson .Values | sha256sum }}"}
    spec:
      serviceAccountName: {{ include "account" . }}
      imagePullSecrets: {{ toJson .Values.pullSecrets }}
      initContainers: [{name: first, image: "busybox:1"}, {name: second, image: "busybox:1"}]
      containers:
      - name: app
        image: "{{ .Values.image.registry }}/{{ .Values.image.repository }}:{{ .Chart.AppVersion }}"
        args: [serve, -port=80, --leader-elect=true]
        env: [{name: A, value: a}, {name: B, value: $(A)}]
        ports: [{name: web, containerPort: 80, protocol: TCP}]
        resources: {limits: {cpu: 1000m, memory: 1Gi}}
        securityContext: {}
`,
		"templates/account.yaml": "{{ if .Values.account.create }}\napiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: {{ include \"account\" . }}\n{{ end }}",
		"templates/role.yaml": `{{ if .Values.rbac }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: shop, namespace: stray}
rules:
- {apiGroups: [""], resources: [services], verbs: [list, get]}
- {apiGroups: [""], resources: [pods], verbs: [get]}
{{ end }}`,
		"templates/config.yaml": `apiVersion: v1
kind: ConfigMap
metadata: {name: shop}
data:
  app.yaml: "hosts:\n- a\n- b\nlog:\n  level: info\n"
  app.conf: "[main]\nworkers 2\n[extra]\n"
`,
	}
}

// heldOptions returns the options of a chart without built-in values, whose drift file lists how it differs from source.
func heldOptions(t *testing.T, source string, starter map[string]string, edit func(*chart.Options)) (chart.Options, built) {
	t.Helper()
	opts := chart.Options{
		Starter: folder(t, starter), Drift: filepath.Join(t.TempDir(), "drift.yaml"), HomeNamespace: "home",
		Values: chart.Values{NoBuiltIn: true}, OnDrift: chart.UpdateDrift,
	}
	if edit != nil {
		edit(&opts)
	}
	b := build(t, source, opts)
	if err := os.WriteFile(opts.Drift, b.DriftFile, 0o600); err != nil {
		t.Fatal(err)
	}
	opts.OnDrift = chart.RefuseDrift
	return opts, b
}

func wantDrift(t *testing.T, source string, opts chart.Options, fragments ...string) {
	t.Helper()
	opts.Accept = []chart.Acceptance{{Code: "*"}}
	_, err := tryBuild(t, load(t, "-", source), opts)
	if _, isProof := errors.AsType[*chart.ProofError](err); !isProof {
		t.Fatalf("got %v, want a failed proof", err)
	}
	wantError(t, err, fragments...)
}

func TestDriftIsFineRankedAndTheSameInEveryVersion(t *testing.T) {
	opts, b := heldOptions(t, shopSource, shopChart(), nil)
	var got []string
	for _, d := range b.Drift {
		got = append(got, fmt.Sprintf("%s %s %v %v %s", d.Target, strings.TrimPrefix(d.Path, "spec.template."), d.Source, d.Chart, d.Rank))
	}
	want := []string{
		"ClusterRole/shop rules[group=,resource=pods,verb=list] granted <nil> permission",
		`ConfigMap/shop data["app.conf"][after=[extra]] cache off <nil> behaviour`,
		"Deployment/shop spec.containers[name=manager].name manager app behaviour",
		"Deployment/shop spec.containers[name=manager].ports[name=http].name http web behaviour",
		"Deployment/shop spec.containers[name=manager].resources.limits.memory 128Mi 1Gi tuning",
		`Deployment/shop metadata.labels["app.kubernetes.io/version"] <nil> {appVersion} label`,
		"Deployment/shop metadata.annotations.at <nil> (varies) label",
		"Deployment/shop metadata.annotations.checksum/all <nil> (checksum) label",
		"Deployment/shop metadata.annotations.roll <nil> (varies) label",
	}
	if !slices.Equal(got, want) || len(b.StandIns) != 4 || len(b.Generated) != 0 {
		t.Errorf("got %v, generated %v, and the drift\n%s", b.StandIns, b.Generated, strings.Join(got, "\n"))
	}
	for version, app := range map[string]string{"1.0.0": "v1.0.0", "2.3.0": "v2.3.0", "2.3.1-dev.4+gabcdef0": "v2.3.0-4-gabcdef0"} {
		opts.Version, opts.AppVersion = version, app
		if _, err := tryBuild(t, load(t, "-", strings.Replace(shopSource, "v1.0.0", "v2.3.0", 1)), opts); err != nil {
			t.Errorf("%s: %v", version, err)
		}
	}
}

func TestDriftStopsTheBuildWithTheYAMLToAdd(t *testing.T) {
	opts, _ := heldOptions(t, shopSource, shopChart(), nil)
	changed := strings.NewReplacer("--leader-elect,", "--leader-elect, --zone, eu,", "[get, list]", "[get, list, watch]", "128Mi", "256Mi").Replace(shopSource)
	wantDrift(t, changed, opts,
		"ClusterRole/shop, in "+filepath.Join(opts.Starter, "templates", "role.yaml"), "resource=pods,verb=watch]: only the source grants it",
		"The template lacks:\n    rules:\n", "- watch",
		"pod.yaml", `args[flag=zone]: only the source has "--zone=eu"`, "- name: app\n", "args:", "- --zone\n", "- eu\n",
		"no longer match", `the source has "128Mi"`, "--update-drift")
	for old, current := range map[string]string{
		"[serve, --leader-elect, --port, \"80\"]":            "[--leader-elect, --port, \"80\", serve]",
		"[{name: A, value: a}, {name: B, value: $(A)}]":      "[{name: B, value: $(A)}, {name: A, value: a}]",
		"first, image: \"busybox:1\"}, {name: second, image": "second, image: \"busybox:1\"}, {name: first, image",
		"hosts: [a, b]": "hosts: [b, a]",
	} {
		wantDrift(t, strings.Replace(shopSource, old, current, 1), opts, "order")
	}
	wantDrift(t, strings.Replace(shopSource, `[extra]\ncache off`, `cache off\n[extra]`, 1), opts, "after=workers 2")
}

func TestAStandInWhoseObjectIsGoneIsNoticed(t *testing.T) {
	opts, _ := heldOptions(t, shopSource, shopChart(), nil)
	const account = "kind: ServiceAccount, metadata: {name: shop"
	wantDrift(t, strings.Replace(shopSource, account, account+"2", 1), opts, "ServiceAccount/shop", "account.yaml", "only the chart has this object", "naming.names")
}

// mutate changes, removes or adds one thing at a random node, but not the object's identity.
func mutate(random *rand.Rand, root *tree.Node) (*tree.Node, string) {
	var paths []tree.Path
	root.Rewrite(func(path tree.Path, n *tree.Node) (*tree.Node, bool) {
		if len(path) > 0 && !slices.Contains([]string{"apiVersion", "kind", "metadata"}, path[0].Key) {
			paths = append(paths, slices.Clone(path))
		}
		return n, true
	})
	paths = append(paths, tree.Keys("metadata"))
	path := paths[random.IntN(len(paths))]
	n, word := root.At(path), tree.NewString(fmt.Sprint("x", random.IntN(1000)))
	switch removes := random.IntN(3) == 0; {
	case path.String() == "metadata":
		n = n.With(word, "labels", "added")
	case n.Is(tree.List) && removes:
		i := random.IntN(len(n.Items))
		n = tree.NewList(slices.Delete(slices.Clone(n.Items), i, i+1)...)
	case n.Is(tree.List) && n.Items[0].Get("verbs") != nil:
		n = tree.NewList(append(slices.Clone(n.Items), n.Items[0].With(tree.NewList(word), "resources"))...)
	case n.Is(tree.List) && n.Items[0].Is(tree.Map):
		n = tree.NewList(append(slices.Clone(n.Items), n.Items[0].With(word, "name"))...)
	case n.Is(tree.List):
		n = tree.NewList(slices.Insert(slices.Clone(n.Items), random.IntN(len(n.Items)+1), word)...)
	case n.Is(tree.Map) && removes:
		n = n.With(nil, n.Fields[random.IntN(len(n.Fields))].Key)
	case n.Get("verbs") != nil:
		n = n.With(tree.NewList(word), "resourceNames")
	case n.Is(tree.Map):
		n = n.With(word, word.Text)
	default:
		n = tree.NewString(word.Text + n.Text)
	}
	return root.Set(path, n), path.String() + " = " + n.JSON()
}

func TestAnyChangeOfAStoodInObjectStopsTheBuild(t *testing.T) {
	opts, _ := heldOptions(t, shopSource, shopChart(), nil)
	opts.Accept = []chart.Acceptance{{Code: "*"}}
	random := rand.New(rand.NewPCG(20, 1))
	for range 60 {
		documents := strings.Split(shopSource, "\n---\n")
		i := []int{0, 0, 0, 0, 1, 2, 2, 3}[random.IntN(8)]
		root, err := helm.ParseYAML([]byte(documents[i]))
		if err != nil {
			t.Fatal(err)
		}
		mutated, change := mutate(random, root)
		documents[i] = tree.YAML(mutated)
		_, err = tryBuild(t, load(t, "-", strings.Join(documents, "\n---\n")), opts)
		if _, isProof := errors.AsType[*chart.ProofError](err); !isProof {
			t.Errorf("%s %s: got %v, want a failed proof", root.Str("kind"), change, err)
		}
	}
}

func TestDriftHasNoSecretData(t *testing.T) {
	const password, token = "Zx81-kq7Lm02pW", "ghp_a1B2c3D4e5F6g7H8i9J0k1L2"
	source := folder(t, map[string]string{
		"kustomization.yaml": "namespace: home\nresources: [pod.yaml]\nsecretGenerator: [{name: db, literals: [password=" + password + ", user=ann]}]\n",
		"pod.yaml": strings.Replace(shopPod, "        ports:", "        envFrom: [{secretRef: {name: db}}]\n        command: [run, --token, "+token+
			", \"--dsn=x"+password+"\"]\n        ports:", 1),
	})
	starter := shopChart()
	starter["templates/db.yaml"] = "apiVersion: v1\nkind: Secret\nmetadata: {name: db}\nstringData: {password: {{ .Values.dbPassword | required \"set it\" }}}\n"
	opts := chart.Options{
		Starter: folder(t, starter), Drift: filepath.Join(t.TempDir(), "drift.yaml"), OnDrift: chart.UpdateDrift,
		Values: chart.Values{NoBuiltIn: true, Required: map[string]any{"dbPassword": "example"}},
	}
	result, err := tryBuild(t, load(t, source, ""), opts)
	if err != nil {
		t.Fatal(err)
	}
	text := string(result.DriftFile)
	wantText(t, text, "envFrom", "name: db\n", "target: Secret/db", "path: data.password", "(hidden)", "path: data.user")
	for _, secret := range []string{password, token, "ann\n", "db-"} {
		if strings.Contains(text, secret) {
			t.Errorf("%q is in:\n%s", secret, text)
		}
	}
	if !slices.Equal(result.RequiredValues, []string{"dbPassword"}) || len(result.UnruledSecrets) > 0 {
		t.Errorf("required: %v, unruled: %v", result.RequiredValues, result.UnruledSecrets)
	}
}

func TestTheDriftFileKeepsCommentsAndRefusesBadText(t *testing.T) {
	opts, b := heldOptions(t, shopSource, shopChart(), nil)
	edited := "# Ours.\n" + strings.NewReplacer(
		"  - target: ConfigMap/shop\n", "  # No cache yet.\n  - target: ConfigMap/shop\n", "chart: 1Gi\n", "chart: 1Gi # for large clusters\n",
	).Replace(string(b.DriftFile)) + "# The end.\n"
	write := func(text string) {
		if err := os.WriteFile(opts.Drift, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write("\uFEFF" + strings.ReplaceAll(edited, "\n", "\r\n"))
	if _, err := tryBuild(t, load(t, "-", shopSource), opts); err != nil {
		t.Error(err)
	}
	opts.OnDrift = chart.UpdateDrift
	if got, want := string(build(t, strings.Replace(shopSource, "128Mi", "2Gi", 1), opts).DriftFile), strings.Replace(edited, "128Mi", "2Gi", 1); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
	for text, problem := range map[string]string{
		"drift: []\n": "drift.yaml:1: a drift file needs apiVersion",
		"apiVersion: chartpack/v1\ndrift:\n- {target: A/b, sorce: 1}\n": `drift.yaml:3: unknown key "sorce"`,
		"apiVersion: chartpack/v1\ndrift:\n- {target: A/b}\n":           "needs source, chart or both",
		"apiVersion: chartpack/v1\ndrift: [\n":                          "broken YAML",
	} {
		write(text)
		_, err := tryBuild(t, load(t, "-", shopSource), opts)
		wantError(t, err, problem)
	}
}

func TestAPlainChartKeepsItsStarterAsItIs(t *testing.T) {
	starter := shopChart()
	maps.Copy(starter, map[string]string{
		"Chart.yaml":  "apiVersion: v1\r\nname: demo\r\nversion: 1.0.0\r\nappVersion: 1.0.0\r\nengine: gotpl\r\n",
		"values.yaml": strings.ReplaceAll(starter["values.yaml"], "\n", "\r\n") + "twice: 1\r\ntwice: 2\r\n",
		"README.md":   "Call it <CHARTNAME>.", "templates/NOTES.txt": "Done.", "ci/a-values.yaml": "rbac: false\n", "files/.motd": "hello",
		"templates/service-front.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: files}\ndata: {{ (.Files.Glob \"files/*\").AsConfig | nindent 2 }}\n",
		"templates/hook.yaml":          "apiVersion: v1\nkind: ServiceAccount\nmetadata: {name: shop, annotations: {helm.sh/hook: pre-install}}\n",
		"crds/old.yaml":                widgetCRD,
	})
	source := shopSource + "---" + widgetCRD + "---" + strings.ReplaceAll(strings.ReplaceAll(widgetCRD, "widget", "gadget"), "Widget", "Gadget") +
		"---\n{apiVersion: v1, kind: Service, metadata: {name: front, namespace: home}, spec: {selector: {app: shop}, ports: [{port: 80}]}}\n"
	_, b := heldOptions(t, source, starter, nil)
	var added []string
	for _, file := range b.Chart.Files {
		if strings.HasPrefix(file.Path, "templates/chartpack/_") {
			continue
		}
		if text, isOwn := starter[file.Path]; !isOwn {
			added = append(added, file.Path)
		} else if delete(starter, file.Path); text != string(file.Data) && file.Path != "Chart.yaml" {
			t.Errorf("%s has become:\n%s", file.Path, file.Data)
		}
	}
	want := []string{"crds/customresourcedefinition-gadgets.example.com.yaml", "templates/service-front-2.yaml"}
	if len(starter) > 0 || !slices.Equal(added, want) {
		t.Errorf("it lacks %v, and has gained %v", slices.Collect(maps.Keys(starter)), added)
	}
	loaded, err := helm.FromPackage(b.Chart.Package)
	if err != nil {
		t.Fatal(err)
	}
	render := func(values string) []helm.Document {
		set, _ := helm.ReadValues([]byte(values))
		output, err := loaded.Repeatable(0).Render(helm.RenderOptions{Values: helm.AsValues(set), IsUpgrade: true, APIVersions: []string{"v1/Secret"}})
		if err != nil {
			t.Fatal(err)
		}
		// That one has a checksum of all values.
		return slices.DeleteFunc(output.Documents, func(d helm.Document) bool { return strings.HasSuffix(d.Source, "pod.yaml") })
	}
	const ignored = "{extraObjects: [{kind: A}], patches: [{target: '*/*', delete: true}], commonLabels: {a: b}, namespaceOverride: x, " +
		"global: {imageRegistry: x}, crds: {enabled: false}, fullnameOverride: x}"
	if !slices.Equal(render("{}"), render(ignored)) {
		t.Errorf("a key that the starter ignores acts: %v", render(ignored))
	}
}

func TestAPlainChartHasWhatIsAskedFor(t *testing.T) {
	starter := shopChart()
	delete(starter, "templates/config.yaml")
	starter["values.schema.json"] = `{"additionalProperties": false, "properties": {"image": {}, "pullSecrets": {}, "account": {}, "rbac": {}, "monitor": {}}}`
	source := shopSource + "  mode: fast\n  tier: one\n---\n{apiVersion: v1, kind: Secret, metadata: {name: db, namespace: home}, stringData: {password: s3cret-Word}}\n"
	_, b := heldOptions(t, source, starter, func(o *chart.Options) {
		o.Expose = []chart.Expose{{Value: "tuning.mode", Target: "ConfigMap/shop", Path: "data.mode"}}
		o.Aliases = []chart.Alias{{Key: "tier", Changes: []chart.AliasChange{{Target: "ConfigMap/shop", Path: "data.tier"}}}}
		o.Secrets = []chart.SecretRule{{Target: "Secret/db", Mode: chart.SecretValue}}
	})
	const password = "secrets: {db: {stringData: {password: mine}}}"
	b.expect("{tier: two, tuning: {mode: slow}, "+password+"}", fields{
		"ConfigMap/shop data.mode": "slow", "ConfigMap/shop data.tier": "two", "Secret/db stringData.password": "mine",
	})
	// So it is under --reuse-values, after a chart that lacked the value.
	b.expect("{tuning: null, "+password+"}", fields{"ConfigMap/shop data.mode": "fast"})
	b.expectRefusal("{typo: 1, "+password+"}", "typo")
	if text := b.file("values.yaml"); strings.Contains(text, "chartpackDefaults") || strings.Contains(text, "patches") {
		t.Errorf("values.yaml is:\n%s", text)
	}
}

func TestAStandInBehindASwitchIsNeverRenderedTwice(t *testing.T) {
	const monitor = "apiVersion: v1\nkind: Service\nmetadata: {name: monitor}\nspec: {ports: [{port: 9}]}\n"
	starter, source := shopChart(), shopSource+"---\n"+strings.Replace(monitor, "9", "10", 1)
	starter["templates/monitor.yaml"] = "{{ if .Values.monitor }}\n" + monitor + "{{ end }}"
	opts, b := heldOptions(t, source, starter, nil)
	_, err := tryBuild(t, load(t, "-", source), opts)
	wantError(t, err, "Service/monitor is generated", "monitor.yaml", "[template-not-held]", `heldWith: [{"monitor": true}]`)
	b.expect("{}", fields{"Service/monitor spec.ports[0].port": "10"})
	b.expect("monitor: true", fields{"Service/monitor spec.ports[0].port": "9", "Service/monitor metadata.labels": "absent"})

	opts, b = heldOptions(t, source, starter, func(o *chart.Options) { o.Values.HeldWith = []map[string]any{{"monitor": true}} })
	b.expect("{}", fields{"Service/monitor": "absent"})
	wantDrift(t, strings.Replace(source, "port: 10", "port: 11", 1), opts, "Service/monitor", "monitor.yaml")
}

func TestFeaturesAndProfilesOfAStandInAreHeldOrRefused(t *testing.T) {
	const patch = "patches:\n- target: {kind: Deployment}\n  patch: '- {op: add, path: /spec/replicas, value: 3}'\n"
	dir := folder(t, map[string]string{
		"base/kustomization.yaml": "resources: [all.yaml]\n", "base/all.yaml": shopSource,
		"ha/kustomization.yaml":   "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\n" + patch,
		"prod/kustomization.yaml": "resources: [../base]\n" + patch,
	})
	starter, base := shopChart(), load(t, filepath.Join(dir, "base"), "")
	opts, _ := heldOptions(t, shopSource, starter, nil)
	withProfile := opts
	withProfile.Profiles = []chart.Profile{{Name: "prod", Overlay: load(t, filepath.Join(dir, "prod"), "")}}
	_, err := tryBuild(t, base, withProfile)
	wantError(t, err, "with the profile prod", "pod.yaml", "replicas: 3")

	opts.Features = []chart.Feature{{Name: "ha", Component: filepath.Join(dir, "ha")}}
	_, err = tryBuild(t, base, opts)
	wantError(t, err, "with the feature ha", "pod.yaml", "replicas: 3")
	starter["templates/pod.yaml"] += "{{- if .Values.features.ha.enabled }}\n  replicas: 3\n{{- end }}\n"
	opts.Starter, opts.Strict = folder(t, starter), true
	result, err := tryBuild(t, base, opts)
	if err != nil {
		t.Fatal(err)
	}
	built{result, t}.expect("features: {ha: {enabled: true}}", fields{"Deployment/shop spec.replicas": "3"})
}

func TestAStandInBesideBuiltInValues(t *testing.T) {
	starter := map[string]string{
		"templates/mine.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: config}\ndata: {a: \"1\", b: \"{{ .Values.workloads.web.replicas }}\"}\n",
	}
	b := build(t, app, chart.Options{Starter: folder(t, starter)})
	if !slices.Equal(b.StandIns, []chart.StandIn{{Target: "ConfigMap/config", File: "templates/mine.yaml"}}) {
		t.Errorf("the stand-ins are %v", b.StandIns)
	}
	wantDrift(t, strings.Replace(app, `a: "1"`, `a: "0"`, 1), chart.Options{Starter: folder(t, starter)}, "data.a", "drift: .helm/drift.yaml")
}

func TestANewObjectMustFollowTheStartersValues(t *testing.T) {
	opts, _ := heldOptions(t, shopSource, shopChart(), nil)
	source := shopSource + `---
apiVersion: apps/v1
kind: Deployment
metadata: {name: worker, namespace: home}
spec:
  selector: {matchLabels: {app: worker}}
  template:
    metadata: {labels: {app: worker}}
    spec:
      containers: [{name: work, image: "example.com/acme/shop:v1.0.0"}, {name: cache, image: "quay.io/other/cache:7"}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: more}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: shop}
subjects: [{kind: ServiceAccount, name: shop, namespace: home}]
`
	_, err := tryBuild(t, load(t, "-", source), opts)
	wantError(t, err, "image.registry or image.repository", "the container work of Deployment/worker", "[values-miss-object]",
		"the container cache", "pullSecrets", "account.name or account.create", "with rbac off")
	stopped, _ := errors.AsType[*chart.FindingsError](err)
	config, err := helm.ParseYAML([]byte(strings.Join(stopped.Config, "\n")))
	if err != nil || config.Get("accept") != nil {
		t.Fatalf("%v:\n%v", err, stopped)
	}
	for _, entry := range config.Entries("templates") {
		template := chart.Template{Target: entry.Key, If: entry.Value.Str("if")}
		for _, field := range entry.Value.Entries("fields") {
			template.Fields = append(template.Fields, chart.TemplateText{Path: field.Key, Text: field.Value.Text})
		}
		opts.Templates = append(opts.Templates, template)
	}
	opts.OnDrift = chart.UpdateDrift
	result, err := tryBuild(t, load(t, "-", source), opts)
	if err != nil {
		t.Fatal(err)
	}
	b := built{result, t}
	b.expect("{image: {registry: mirror.test}, pullSecrets: [{name: pull}], account: {create: false, name: mine}}", fields{
		"Deployment/worker POD.containers[0].image": "mirror.test/acme/shop:1.2.3", "Deployment/worker POD.containers[1].image": "mirror.test/other/cache:7",
		"Deployment/worker POD.imagePullSecrets": "[{name: pull}]", "ClusterRoleBinding/more subjects[0].name": "mine",
	})
	b.expect("rbac: false", fields{"ClusterRoleBinding/more": "absent", "Deployment/worker POD.containers[1].image": "quay.io/other/cache:7"})

	// The fields under templates are held too, and a container that joins them is checked.
	if err := os.WriteFile(opts.Drift, result.DriftFile, 0o600); err != nil {
		t.Fatal(err)
	}
	opts.OnDrift = chart.RefuseDrift
	wantDrift(t, strings.Replace(source, "cache:7", "cache:8", 1), opts, "Deployment/worker", "cache:8")
	_, err = tryBuild(t, load(t, "-", strings.Replace(source, "containers: [{name: work", `containers: [{name: new, image: "example.com/acme/shop:v1.0.0"}, {name: work`, 1)), opts)
	wantError(t, err, "the container new of Deployment/worker", "[values-miss-object]")
}

func TestANewObjectFollowsTheNamesAndLabelsOfStandIns(t *testing.T) {
	starter := map[string]string{"templates/pod.yaml": strings.NewReplacer(
		"{name: shop, namespace: home}", "\n  name: {{ .Release.Name }}-shop", "{app: shop}", "{app: {{ .Release.Name }}-shop}").Replace(shopPod)}
	source := shopPod + "---\n{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: shop, namespace: home}, " +
		"spec: {maxReplicas: 2, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}}}\n"
	naming := &chart.Naming{Release: "demo", NoInstanceLabel: true, Names: []chart.NamePattern{{Target: "Deployment/shop", Pattern: "{release}-shop"}}}
	opts, b := heldOptions(t, source, starter, func(o *chart.Options) { o.Naming = naming })
	b.expect("fullnameOverride: ignored", fields{"HorizontalPodAutoscaler/release-name-demo-shop spec.scaleTargetRef.name": "release-name-shop"})
	if _, err := tryBuild(t, load(t, "-", source), opts); err != nil {
		t.Error(err)
	}
	naming.Names[0].Pattern = "demo-shop"
	source += "---\n{apiVersion: v1, kind: Service, metadata: {name: shop, namespace: home}, spec: {selector: {app: shop}, ports: [{port: 80}]}}\n"
	_, err := tryBuild(t, load(t, "-", source), opts)
	wantError(t, err, "scaleTargetRef.name names Deployment/demo-shop", "Service/shop would not select Deployment/shop",
		"'{{ .Release.Name }}-shop'", `spec.selector: '{"app": "{{ .Release.Name }}-shop"}'`)
}

func TestAStarterMayAskForACluster(t *testing.T) {
	starter := shopChart()
	starter["templates/check.yaml"] = `{{ if not (.Capabilities.APIVersions.Has "cert-manager.io/v1") }}{{ fail "no cert-manager" }}{{ end }}` +
		`{{ if ne .Capabilities.KubeVersion.Minor "29" }}{{ fail "another version" }}{{ end }}`
	opts, _ := heldOptions(t, shopSource, starter, func(o *chart.Options) {
		o.Values.APIVersions, o.Values.KubeVersion = []string{"cert-manager.io/v1"}, "1.29.0"
	})
	if _, err := tryBuild(t, load(t, "-", shopSource), opts); err != nil {
		t.Error(err)
	}
	opts.Values.APIVersions = nil
	_, err := tryBuild(t, load(t, "-", shopSource), opts)
	wantError(t, err, "no cert-manager")
}

func TestNoChangeHidesBehindAPlaceholder(t *testing.T) {
	const commit = "0123456789abcdef0123456789abcdef01234567"
	starter := shopChart()
	starter["templates/config.yaml"] += "  images: shop:{{ .Chart.AppVersion }},redis:7.0.0\n"
	starter["templates/role.yaml"] = strings.Replace(starter["templates/role.yaml"], "stray", "stray, labels: {schema-version: 1.0.0}", 1)
	source := strings.Replace(shopSource, "metadata: {name: shop}", "metadata: {name: shop, labels: {schema-version: 1.0.0}}", 1) +
		"  images: shop:1.0.0,redis:7.0.1\n  commit: " + commit + "\n  hashSeed: \"123456\"\n"
	opts, b := heldOptions(t, source, starter, nil)
	if strings.Contains(string(b.DriftFile), commit) {
		t.Errorf("a hash is in:\n%s", b.DriftFile)
	}
	for _, change := range [][3]string{
		{"shop:v1.0.0", "shop:v1.0.0-debug", "-debug"},
		{"redis:7.0.1", "redis:8.0.0", "redis:8.0.0"},
		{commit, strings.Repeat("a1", 20), "data.commit"},
		{`"123456"`, `"654321"`, "data.hashSeed"},
		{"schema-version: 1.0.0", "schema-version: 2.0.0", "schema-version"},
	} {
		wantDrift(t, strings.Replace(source, change[0], change[1], 1), opts, change[2])
	}
	released := strings.NewReplacer("shop:v1.0.0", "shop:v1.1.0-rc.2", "shop:1.0.0", "shop:1.1.0-rc.2").Replace(source)
	if _, err := tryBuild(t, load(t, "-", released), opts); err != nil {
		t.Error(err)
	}
}

func TestWhatATemplateLacksIsTemplateText(t *testing.T) {
	opts, _ := heldOptions(t, shopSource, shopChart(), func(o *chart.Options) {
		o.Images = []chart.Image{{Name: "example.com/acme/shop", Reference: "example.com/acme/shop:{appVersion}"}}
	})
	const side = "      - {name: side, image: example.com/acme/shop, args: ['{{.Host}}'], peer: {namespace: home}}\n"
	wantDrift(t, shopPod+side+shopRest, opts,
		"image: example.com/acme/shop:{{ .Chart.AppVersion }}\n", `{{ "{{" }}.Host}}`, `namespace: "{{ .Release.Namespace }}"`)
}

func TestAnImageFromTheSourceIsNoDriftUnderTemplates(t *testing.T) {
	starter := shopChart()
	delete(starter, "templates/pod.yaml")
	opts, b := heldOptions(t, shopSource, starter, func(o *chart.Options) {
		o.Images = []chart.Image{{Name: "example.com/acme/shop", Reference: "example.com/acme/shop:{appVersion}"}}
		account := chart.TemplateText{Path: "spec.template.spec.serviceAccountName", Text: `{{ include "account" . }}`}
		o.Templates = []chart.Template{{Target: "Deployment/shop", Fields: []chart.TemplateText{account}}}
	})
	opts.Version, opts.AppVersion = "2.0.0", "v2.0.0"
	if _, err := tryBuild(t, load(t, "-", shopSource), opts); err != nil || strings.Contains(string(b.DriftFile), "image") {
		t.Errorf("%v, with:\n%s", err, b.DriftFile)
	}
}

func TestPastedPullSecretsAskNothingOfOtherWorkloads(t *testing.T) {
	starter := shopChart()
	delete(starter, "templates/pod.yaml")
	const pasted = `[{{ range .Values.pullSecrets }}{{ kindIs "map" . | ternary . (dict "name" .) | toJson }}, {{ end }}]`
	source := shopSource + "---" + strings.NewReplacer("{name: shop,", "{name: worker,", "app: shop", "app: worker").Replace(shopPod)
	opts, _ := heldOptions(t, source, starter, func(o *chart.Options) {
		added := chart.TemplateText{Path: "spec.template.spec", Text: "imagePullSecrets: {{ toJson .Values.pullSecrets }}"}
		o.Templates = []chart.Template{
			{Target: "Deployment/shop", Additions: []chart.TemplateText{added}},
			{Target: "Deployment/worker", Fields: []chart.TemplateText{{Path: "spec.template.spec.imagePullSecrets", Text: pasted}}},
		}
	})
	_, err := tryBuild(t, load(t, "-", source), opts)
	// The account's name is still to settle.
	if wantError(t, err, "account.name"); strings.Contains(err.Error(), "pull secrets") {
		t.Error(err)
	}
}
