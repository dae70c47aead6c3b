package chart_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/chartpack/chartpack/internal/manifest/tree"
	"github.com/chartpack/chartpack/pkg/chart"
)

const valueFaults = "../../testdata/faults/values/"

func withContainer(fields string) string {
	return `{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}},
  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: web:1, ` + fields + `}]}}}}`
}

func appValues(values string) string { return "workloads: {web: {containers: {app: " + values + "}}}" }

func TestFlagsChangeWhereTheyStandInTheSourcesSpelling(t *testing.T) {
	b := build(t, withContainer(`command: [/app, --leader-elect], args: [--level=info, --port, "80", -v, "2", --source=a, --source=b, --debug, serve, --offset, "-1"]`), chart.Options{})
	for _, test := range []struct{ flags, from, to string }{
		{"{level: debug}", "--level=info", "--level=debug"},
		{"{level: ''}", "--level=info", "--level="},
		{"{level: null}", "--level=info ", ""},
		{"{port: 1000000}", "--port 80", "--port 1000000"},
		{"{port: null}", "--port 80 ", ""},
		{"{v: 5}", "-v 2", "-v 5"},
		{"{-v: [1, 3]}", "-v 2", "-v 1 -v 3"},
		{"{source: [x, z, a]}", "--source=a --source=b", "--source=x --source=z --source=a"},
		{"{source: c}", "--source=a --source=b", "--source=c"},
		{"{source: []}", "--source=a --source=b ", ""},
		{"{debug: false}", "--debug", "--debug=false"},
		{"{debug: true}", "", ""},
		{"{offset: 4}", "--offset -1", "--offset 4"},
		{"{leader-elect: null}", " --leader-elect", ""},
		{"{leader-elect: false}", "--leader-elect", "--leader-elect=false"},
		{"{lev: 1, -q: true, gone: null}", "-1", "-1 -q=true --lev=1"},
		{"{new: '{{.Values}}'}", "-1", "-1 --new={{.Values}}"},
	} {
		const source = "/app --leader-elect | --level=info --port 80 -v 2 --source=a --source=b --debug serve --offset -1"
		command, args, _ := strings.Cut(strings.Replace(source, test.from, test.to, 1), "|")
		asList := func(words string) string { return `["` + strings.Join(strings.Fields(words), `", "`) + `"]` }
		b.expect(appValues("{flags: "+test.flags+"}"), fields{"Deployment/web APP.command": asList(command), "Deployment/web APP.args": asList(args)})
	}
	build(t, withContainer(`args: [run, --, file]`), chart.Options{}).
		expect(appValues("{flags: {a: b}, extraArgs: [z]}"), fields{"Deployment/web APP.args": "[run, --a=b, --, file, z]"})
	build(t, withContainer(`command: [/bin/sh, -ec, "app --a=1"]`), chart.Options{}).expectRefusal(appValues("{flags: {a: 2}}"), "flags.a", "shell script")
}

func TestAnyFieldIsAValueUnderItsKubernetesName(t *testing.T) {
	b := build(t, withContainer(`tty: true, livenessProbe: {httpGet: {path: /, port: 80}, periodSeconds: 5}`)+`
---
{apiVersion: batch/v1, kind: CronJob, metadata: {name: cron}, spec: {schedule: "* * * * *",
  jobTemplate: {spec: {template: {spec: {containers: [{name: app, image: web:1}]}}}}}}`, chart.Options{})
	b.expect(`workloads: {web: {hostNetwork: false, revisionHistoryLimit: 0, volumes: [{name: v, emptyDir: {}}], labels: {a: b},
  containers: {app: {tty: null, command: [x], livenessProbe: {httpGet: {path: /up}}}}}}`, fields{
		"Deployment/web POD.hostNetwork": "false", "Deployment/web spec.revisionHistoryLimit": "0", "Deployment/web POD.volumes": "[{name: v, emptyDir: {}}]",
		"Deployment/web metadata.labels.a": "b", "Deployment/web APP.tty": "absent", "Deployment/web APP.command": "[x]",
		"Deployment/web APP.livenessProbe": "{httpGet: {path: /up, port: 80}, periodSeconds: 5}",
	})
	b.expect(appValues("{livenessProbe: {tcpSocket: {port: 1}}}"), fields{"Deployment/web APP.livenessProbe": "{tcpSocket: {port: 1}, periodSeconds: 5}"})
	// Of a name that several levels share, the outermost wins.
	b.expect("workloads: {cron: {timeZone: UTC, activeDeadlineSeconds: 9, dnsPolicy: Default}}", fields{
		"CronJob/cron spec.timeZone": "UTC", "CronJob/cron spec.jobTemplate.spec.activeDeadlineSeconds": "9",
		"CronJob/cron spec.jobTemplate.POD.dnsPolicy": "Default", "CronJob/cron spec.jobTemplate.POD.activeDeadlineSeconds": "absent",
	})
	b.expect("workloads: {web: {enabled: false, podDisruptionBudget: {enabled: true}}}", fields{"Deployment/web": "absent", "PodDisruptionBudget/web": "absent"})
	for values, mention := range map[string]string{
		"workloads: {web: {hostNetwrk: true}}":          "hostNetwrk",
		"workloads: {web: {hostNetwork: 1}}":            "hostNetwork",
		"workloads: {web: {timeZone: UTC}}":             "timeZone",
		"workloads: {web: {selector: {}}}":              "selector",
		"workloads: {web: {unset: [hostNetwrk]}}":       "unset",
		appValues("{livenessProbe: {periodSecond: 1}}"): "periodSecond",
		appValues("{comand: [x]}"):                      "comand",
	} {
		b.expectRefusal(values, mention)
	}
}

func TestUnsetDropsTheSourcesContentAndKeepsTheUsers(t *testing.T) {
	b := build(t, strings.Replace(deployment, "      tolerations:", "      securityContext: {runAsUser: 5, fsGroup: 6, runAsNonRoot: true}\n      nodeSelector: {a.b/c: d, e: f}\n      tolerations:", 1), chart.Options{})
	b.expect(`workloads: {web: {unset: [tolerations, podSecurityContext.runAsUser, nodeSelector.a.b/c, podLabels, strategy, containers.app.env.Z],
  tolerations: [{key: mine}], containers: {app: {unset: [resources, mounts.config], resources: {limits: {cpu: 2}}}}}}`, fields{
		"Deployment/web POD.tolerations": "[{key: mine}]", "Deployment/web POD.securityContext": "{fsGroup: 6, runAsNonRoot: true}",
		"Deployment/web POD.nodeSelector": "{e: f}", "Deployment/web spec.template.metadata.labels": "{app: web}", "Deployment/web spec.strategy": "absent",
		"Deployment/web APP.env[name=Z]": "absent", "Deployment/web APP.env[name=A].value": "$(Z)",
		"Deployment/web APP.resources": "{limits: {cpu: 2}}", "Deployment/web APP.volumeMounts": "absent",
	})
	b.expect("global: {openshift: true}", fields{"Deployment/web POD.securityContext": "{runAsNonRoot: true}"})
	b.expect("{global: {openshift: true}, workloads: {web: {podSecurityContext: {fsGroup: 7}}}}",
		fields{"Deployment/web POD.securityContext": "{runAsNonRoot: true, fsGroup: 7}"})
}

func TestExtraContainersFollowTheMirror(t *testing.T) {
	b := build(t, deployment, chart.Options{})
	b.expect("{global: {imageRegistry: m.example.com/c}, workloads: {web: {extraContainers: [{name: side, image: busybox}], "+
		"extraInitContainers: [{name: first, image: m.example.com/c/init:1}]}}}", fields{
		"Deployment/web POD.containers[1]": "{name: side, image: m.example.com/c/busybox}", "Deployment/web POD.initContainers[0].image": "m.example.com/c/init:1",
	})
	b.expectRefusal("workloads: {web: {extraContainers: [{name: app, image: x}]}}", "a container called app already")
	b.expectRefusal("workloads: {web: {extraContainers: [{name: x, image: x, comand: []}]}}", "comand")
}

func TestProbesFollowAChangedPort(t *testing.T) {
	b := build(t, withContainer(`ports: [{name: http, containerPort: 80}, {containerPort: 81}], livenessProbe: {httpGet: {port: 80}},
  readinessProbe: {tcpSocket: {port: 81}}, startupProbe: {httpGet: {port: http}}`), chart.Options{})
	b.expect(appValues(`{ports: {http: 81, "81": 80}}`), fields{
		"Deployment/web APP.ports": "[{name: http, containerPort: 81}, {containerPort: 80}]", "Deployment/web APP.livenessProbe.httpGet.port": "81",
		"Deployment/web APP.readinessProbe.tcpSocket.port": "80", "Deployment/web APP.startupProbe.httpGet.port": "http",
	})
	b.expectRefusal(appValues(`{ports: {"99": 80}}`), "no unnamed port")
}

func TestEveryKindOfWorkloadGetsThePodValues(t *testing.T) {
	const pod = "{metadata: {labels: {a: b}}, spec: {containers: [{name: app, image: web:1}]}}"
	b := build(t, `
{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: app, image: web:1}]}}
---
{apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: set}, spec: {selector: {matchLabels: {a: b}}, template: `+pod+`}}
---
{apiVersion: argoproj.io/v1alpha1, kind: Rollout, metadata: {name: roll}, spec: {selector: {matchLabels: {a: b}}, template: `+pod+`}}
---
{apiVersion: serving.knative.dev/v1, kind: Service, metadata: {name: fn}, spec: {template: {spec: {containers: [{image: web:1}]}}}}
---
{apiVersion: example.com/v1, kind: Clone, metadata: {name: clone}, spec: {size: 1, pods: `+pod+`}}
---
`+withContainer("tty: true"), chart.Options{WorkloadKinds: []chart.WorkloadKind{{Kind: "Clone.example.com", PodTemplate: "spec.pods"}}})
	want := fields{}
	for _, spec := range []string{"Pod/web spec", "ReplicaSet/set POD", "Rollout/roll POD", "Service/fn POD", "Clone/clone spec.pods.spec"} {
		want[spec+".imagePullSecrets"], want[spec+".containers[0].image"] = "[{name: s}]", "m.example.com/web:1"
	}
	b.expect("global: {imageRegistry: m.example.com, imagePullSecrets: [s]}", want)
	// The Deployment keeps the key that it had before a Pod had one.
	b.expect(`workloads: {web: {paused: true}, webPod: {hostname: h}, roll: {replicas: 3, strategy: {canary: {}}}, clone: {size: 2},
  fn: {timeoutSeconds: 9, containers: {user-container: {env: {A: b}, image: {tag: "2"}}}}}`, fields{
		"Deployment/web spec.paused": "true", "Pod/web spec.hostname": "h", "Rollout/roll spec.replicas": "3", "Rollout/roll spec.strategy": "{canary: {}}",
		"Clone/clone spec.size": "2", "Service/fn POD.timeoutSeconds": "9", "Service/fn POD.containers": "[{image: web:2, env: [{name: A, value: b}]}]",
	})
	if len(b.ClashingKeys) > 0 {
		t.Errorf("keys to pin: %v", b.ClashingKeys)
	}
	_, err := tryBuild(t, load(t, "-", deployment), chart.Options{WorkloadKinds: []chart.WorkloadKind{{Kind: "Deployment.apps", PodTemplate: "spec.pod"}}})
	wantError(t, err, "workloadKinds", "spec.pod.spec.containers")
}

// firstOf returns the kind and name of the first workload of a kind, and its key.
func (b built) firstOf(kind string) (object, key string) {
	b.t.Helper()
	match := regexp.MustCompile(`# ` + kind + ` (\S+)\n +(\w+):`).FindStringSubmatch(b.file("values.yaml"))
	if match == nil {
		b.t.Fatalf("values.yaml has no %s", kind)
	}
	return kind + "/" + match[1], match[2]
}

func TestAPullSecretCanBeReplacedAndAClaimTemplateSized(t *testing.T) {
	b := buildSet(t, load(t, valueFaults+"pull-secret-replace", ""), chart.Options{})
	object, key := b.firstOf("Deployment")
	b.expect("workloads: {"+key+": {unset: [imagePullSecrets], imagePullSecrets: [mine]}}", fields{object + " POD.imagePullSecrets": "[{name: mine}]"})

	b = buildSet(t, load(t, valueFaults+"statefulset-claim-size", ""), chart.Options{})
	object, key = b.firstOf("StatefulSet")
	claim := object + " spec.volumeClaimTemplates[0]"
	b.expect("workloads: {"+key+": {volumeClaims: {data: {size: 7Gi, storageClassName: fast}}}}", fields{
		claim + ".spec.resources": "{requests: {storage: 7Gi}}", claim + ".spec.storageClassName": "fast", claim + ".metadata": "{name: data}",
	})
	b.expectRefusal("workloads: {"+key+": {volumeClaims: {dta: {size: 7Gi}}}}", "dta")
}

func TestAPatchMountsAVolumeASecondTime(t *testing.T) {
	build(t, deployment, chart.Options{}).expect(
		"patches: [{target: Deployment/*, merge: {spec: {template: {spec: {containers: [{name: app, volumeMounts: [{name: config, mountPath: /b}]}]}}}}}]",
		fields{"Deployment/web APP.volumeMounts": "[{name: config, mountPath: /etc/web}, {name: config, mountPath: /b}]"})
}

func TestExposeHasNoTraps(t *testing.T) {
	const pod = "spec.template.spec."
	var exposed []chart.Expose
	for value, path := range map[string]string{
		"env": pod + "containers[name=app].env", "podLabels": "spec.template.metadata.labels",
		"initContainers": pod + "initContainers", "imageRef": pod + "containers[0].image",
	} {
		exposed = append(exposed, chart.Expose{Value: value, Target: "Deployment/shop", Path: path})
	}
	b := buildSet(t, load(t, valueFaults+"expose-traps/src", ""), chart.Options{Expose: exposed})
	b.expect("{global: {imageRegistry: m.example.com}, podLabels: {app: other, team: a}, initContainers: [{name: i, image: busybox}]}", fields{
		"Deployment/shop spec.template.metadata.labels": "{app: shop, team: a}", "Deployment/shop POD.initContainers[0].image": "m.example.com/busybox",
	})
	wantText(t, b.messages(), "expose env: the built-in value workloads.shop.containers.app.env")
	wantText(t, b.messages(), "expose imageRef: the built-in value workloads.shop.containers.app.image.tag")

	b = buildSet(t, load(t, valueFaults+"expose-foreign-field/src", ""), chart.Options{Expose: []chart.Expose{{Value: "interval", Target: "Monitor/shop", Path: "spec.interval"}}})
	b.expect("", fields{"Monitor/shop spec": "{port: http}"})
	b.expect("interval: 5s", fields{"Monitor/shop spec": "{port: http, interval: 5s}"})
}

func TestNewNamesStepAside(t *testing.T) {
	starter := folder(t, map[string]string{
		"values.yaml":         "namespaceOverride: theirs\nglobal:\n  openshift: true\n",
		"templates/mine.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: {{ .Values.namespaceOverride }}}, data: {n: '{{ len .Values.workloads.web.podLabels }}'}}",
	})
	b := build(t, withContainer("tty: true, securityContext: {runAsUser: 5}")+"\n---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {a: x, b: z}}", chart.Options{
		Starter: starter, Expose: []chart.Expose{
			{Value: "workloads.web.hostname", Target: "ConfigMap/c", Path: "data.a"}, {Value: "workloads.web.containers.app.flags", Target: "ConfigMap/c", Path: "data.b"},
		},
	})
	b.expect("workloads: {web: {hostname: h, subdomain: s, containers: {app: {flags: f}}}}", fields{
		"ConfigMap/c data": "{a: h, b: f}", "ConfigMap/theirs kind": "ConfigMap", "Deployment/web metadata.namespace": "away",
		"Deployment/web POD.hostname": "absent", "Deployment/web POD.subdomain": "s", "Deployment/web APP.args": "absent", "Deployment/web APP.securityContext": "{runAsUser: 5}",
	})
	wantText(t, b.messages(), "lacks the built-in", "global.openshift", "namespaceOverride", "workloads.web.containers.app.flags", "workloads.web.hostname")
}

func TestCommonValuesGiveTheSameWithAndWithoutParsing(t *testing.T) {
	b := build(t, `{apiVersion: v1, kind: ConfigMap, metadata: {name: c, labels: {old: a, "on": b}}, data: {text: "x\nmetadata:\n  labels:\n    z: 1\n\n"}}`, chart.Options{})
	for _, values := range []string{
		`commonLabels: {new: 1000000, "y": true}`, `commonAnnotations: {a.b/c: "x\n<no value>\x7f {{ }}"}`, "commonLabels: {k: v}\ncommonAnnotations: {l: w}",
		"commonLabels: {old: b}", "commonLabels: {old: null}", `commonLabels: {"on": c}`, "commonAnnotations: {helm.sh/chart: x}",
	} {
		fast, err := b.render(values)
		parsed, parsedErr := b.render(values + "\npatches: [{target: '*/*', merge: {kind: ConfigMap}}]")
		if err != nil || parsedErr != nil || !tree.Equal(fast["ConfigMap/c"], parsed["ConfigMap/c"]) {
			t.Errorf("with %s: %s (%v), but parsed %s (%v)", values, fast["ConfigMap/c"].JSON(), err, parsed["ConfigMap/c"].JSON(), parsedErr)
		}
	}
}

func TestPodsOfADeclaredKindRestartWhenTheirConfigChanges(t *testing.T) {
	b := build(t, `{apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {a: x}}
---
{apiVersion: example.com/v1, kind: Clone, metadata: {name: clone}, spec: {pods: {spec: {containers: [{name: app, image: web:1, envFrom: [{configMapRef: {name: c}}]}]}}}}`,
		chart.Options{WorkloadKinds: []chart.WorkloadKind{{Kind: "Clone.example.com", PodTemplate: "spec.pods"}}})
	b.expect("", fields{"Clone/clone spec.pods.metadata": "absent"})
	objects, err := b.render("configMaps: {c: {data: {a: z}}}")
	if err != nil || objects["Clone/clone"].Str("spec", "pods", "metadata", "annotations", "checksum/c") == "" {
		t.Errorf("got %s, %v", objects["Clone/clone"].JSON(), err)
	}
}
