//go:build e2e

package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/chartpack/chartpack/internal/testenv"
)

// reader is a Deployment, named after how it reads its config, with further fields of its container and its pod.
func reader(name, container, pod string) string {
	return strings.NewReplacer("NAME", name, "CONTAINER", container, "POD", pod).Replace(`---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: NAME}, spec: {selector: {matchLabels: {app: NAME}},
  template: {metadata: {labels: {app: NAME}}, spec: {containers: [{name: app, image: "app:1", CONTAINER}], POD}}}}
`)
}

// readers read the ConfigMap "settings" or the Secret "token" in every way, and are named cm-* and secret-* accordingly.
var readers = reader("cm-all", "envFrom: [{configMapRef: {name: settings}}]", "") +
	reader("cm-key", "env: [{name: A, valueFrom: {configMapKeyRef: {name: settings, key: level}}}]", "") +
	reader("cm-volume", "", "volumes: [{name: v, configMap: {name: settings}}]") +
	reader("cm-projected", "", "volumes: [{name: v, projected: {sources: [{configMap: {name: settings}}]}}]") +
	reader("cm-init", "", `initContainers: [{name: init, image: "app:1", envFrom: [{configMapRef: {name: settings}}]}]`) +
	reader("secret-all", "envFrom: [{secretRef: {name: token}}]", "") +
	reader("secret-key", "env: [{name: A, valueFrom: {secretKeyRef: {name: token, key: key}}}]", "") +
	reader("secret-volume", "", "volumes: [{name: v, secret: {secretName: token}}]") +
	reader("secret-projected", "", "volumes: [{name: v, projected: {sources: [{secret: {name: token}}]}}]") +
	reader("idle", "args: [settings, token]", "") + `---
{apiVersion: batch/v1, kind: CronJob, metadata: {name: cm-cron}, spec: {schedule: "0 3 * * *", jobTemplate: {spec: {template: {spec: {
  restartPolicy: Never, containers: [{name: app, image: "app:1", envFrom: [{configMapRef: {name: settings}}]}]}}}}}}
`

// changedPods names the workloads whose pod templates differ.
func changedPods(t *testing.T, before, after testenv.Objects) []string {
	t.Helper()
	return after.OfKind(workloadKinds...).Where(func(o testenv.Object) bool {
		return testenv.JSON(podTemplateOf(o)) != testenv.JSON(podTemplateOf(before.Find(t, o.Kind()+"/"+o.Name())))
	}).IDs()
}

func workloadsNamed(objects testenv.Objects, prefix string) []string {
	return objects.OfKind(workloadKinds...).Where(func(o testenv.Object) bool { return strings.HasPrefix(o.Name(), prefix) }).IDs()
}

// buildReaders builds a chart in which each kind of value can change the config. Fields go at the top of the ConfigMap and the Secret.
func buildReaders(t *testing.T, fields, more string) testenv.Chart {
	t.Helper()
	env := testenv.New(t)
	for file, text := range map[string]string{
		"base/kustomization.yaml": "{namespace: demo, resources: [objects.yaml]}",
		"base/objects.yaml": readers + more + `---
{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {level: info, mode: fast, workers: "${WORKERS:=2}", api: api.demo.svc, text: "<é&>\n"}, ` + fields + `}
---
{apiVersion: v1, kind: Secret, metadata: {name: token}, data: {key: eA==}, ` + fields + "}\n",
		"audit/kustomization.yaml": `{apiVersion: kustomize.config.k8s.io/v1alpha1, kind: Component,
  patches: [{patch: '{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {audit: "on"}}'}]}`,
		"chartpack.yaml": `{apiVersion: chartpack/v1, charts: [{name: demo, source: base, secrets: {Secret/token: keep}, features: {audit: {component: audit}},
  variables: {WORKERS: {type: string}}, expose: [{value: mode, target: ConfigMap/settings, path: data.mode}]}]}`,
	} {
		testenv.WriteFile(t, env.Path(file), "---\n"+text)
	}
	return env.Build("demo")
}

// configChanges gives, for values, the prefix of the workloads that must restart.
var configChanges = [][2]string{
	{"configMaps: {settings: {data: {level: debug}}}", "cm-"},
	{"variables: {WORKERS: '9'}", "cm-"},
	{"mode: slow", "cm-"},
	{"features: {audit: {enabled: true}}", "cm-"},
	{"patches: [{target: ConfigMap/settings, merge: {data: {level: warn}}}]", "cm-"},
	{"secrets: {token: {stringData: {key: other}}}", "secret-"},
	{"patches: [{target: Secret/token, merge: {data: {key: eQ==}}}]", "secret-"},
	{"{commonLabels: {a: b}, configMaps: {settings: {data: {level: info}}}, patches: [{target: Secret/token, merge: {metadata: {labels: {c: d}}}}]}", "none"},
}

const addedReferences = `{configMaps: {settings: {data: {level: LEVEL}}}, workloads: {idle: {containers: {app: REFERENCE}}}}`

func TestChangedConfigReachesThePods(t *testing.T) {
	t.Parallel()
	for name, fields := range map[string]string{"mutable": "", "immutable": "immutable: true"} {
		chart := buildReaders(t, fields, "").Package()
		t.Run(name, func(t *testing.T) {
			testenv.EachHelm(t, func(t *testing.T, env *testenv.Env) {
				before := env.Template(chart, "away")
				if text := testenv.JSON(before); strings.Contains(text, "checksum/") || strings.Contains(text, "settings-") {
					t.Errorf("another namespace counts as a change: %s", text)
				}
				var pods []string
				for _, change := range configChanges {
					after := env.Template(chart, "away", env.Values(change[0]))
					if got, want := changedPods(t, before, after), workloadsNamed(before, change[1]); !slices.Equal(got, want) {
						t.Errorf("%s changes the pods of %v, want %v", change[0], got, want)
					}
					if pod := testenv.JSON(podTemplateOf(after.Find(t, "Deployment/cm-all"))); change[1] == "cm-" {
						if slices.Contains(pods, pod) {
							t.Errorf("%s gives the same pod as another change", change[0])
						}
						pods = append(pods, pod)
					}
				}
				for _, reference := range []string{
					"{env: {A: {valueFrom: {configMapKeyRef: {name: settings, key: level}}}}}", "{mounts: {v: {mountPath: /v, configMap: {name: settings}}}}",
				} {
					render := func(level string) testenv.Objects {
						return env.Template(chart, "away", env.Values(strings.NewReplacer("LEVEL", level, "REFERENCE", reference).Replace(addedReferences)))
					}
					if changed := changedPods(t, render("debug"), render("warn")); !slices.Contains(changed, "away/Deployment/idle") {
						t.Errorf("with %s, only %v restart", reference, changed)
					}
				}
			})
		})
	}
}

func testImmutableConfig(t *testing.T, cluster *testenv.Cluster) {
	const otherReferences = `---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: puller}, imagePullSecrets: [{name: token}]}
---
{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: web}, spec: {defaultBackend: {service: {name: web, port: {number: 80}}}, tls: [{secretName: token}]}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: reader}, rules: [{apiGroups: [""], resources: [configmaps], resourceNames: [settings], verbs: [get]}]}
`
	chart := buildReaders(t, "immutable: true", otherReferences).Package()
	changes := []string{"--set=configMaps.settings.data.level=debug", "--set=secrets.token.stringData.key=other"}
	testenv.EachHelm(t, func(t *testing.T, env *testenv.Env) {
		r := installRelease(t, env.WithCluster(cluster), "immutable", chart)
		r.helm("upgrade", append(changes, chart)...)
		live := r.get("configmaps,secrets,deployments,cronjobs,serviceaccounts,ingresses,roles", "--selector=helm.sh/chart")
		settings, token := live.OfKind("ConfigMap")[0], live.OfKind("Secret")[0]
		expectData(t, []any{settings.Get("data", "level"), token.Get("data", "key"), len(live.OfKind("ConfigMap", "Secret"))}, "[debug, b3RoZXI=, 2]")
		for _, o := range live {
			text := testenv.JSON(o)
			if o.Name() == "idle" {
				expectData(t, containersOf(o)[0].Get("args"), "[settings, token]")
			} else if !strings.Contains(text, `"`+settings.Name()+`"`) && !strings.Contains(text, `"`+token.Name()+`"`) {
				t.Errorf("%s names neither %s nor %s: %s", o.ID(), settings.Name(), token.Name(), text)
			}
		}
		r.helm("rollback")
		expectData(t, r.get("configmap/settings")[0].Get("data", "level"), "info")
	})

	// With the same values, a new version gives the ConfigMap another hash, which is no rename.
	const small = "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, immutable: true, data: {mode: fast}}"
	old, next := buildManifests(t, small, ""), buildManifests(t, strings.Replace(small, "fast", "slow", 1), "")
	expectText(t, testenv.New(t).Run("chartpack", "diff", old.Package(), next.Package(), changes[0], "--fail-on=breaking").Stdout, "slow")
}
