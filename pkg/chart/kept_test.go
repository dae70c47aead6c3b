package chart_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/chartpack/chartpack/pkg/chart"
)

const keptCandidates = `
{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: operator}, rules: [
  {apiGroups: [example.com], resources: [policies/status], verbs: [patch]},
  {apiGroups: [example.com], resources: [reports, reports/status], verbs: [get]},
  {apiGroups: [monitoring.coreos.com], resources: [prometheusrules/finalizers], verbs: ["*"]}]}
---
{apiVersion: example.com/v1, kind: Policy, metadata: {name: operated}}
---
{apiVersion: example.com/v1, kind: Policy, metadata: {name: hook, annotations: {helm.sh/hook: test}}}
---
{apiVersion: example.com/v1, kind: Report, metadata: {name: only-read}}
---
{apiVersion: example.com/v1, kind: Database, metadata: {name: with-volume}, spec: {nodes: [{storage: {size: 1Gi}}]}}
---
{apiVersion: monitoring.coreos.com/v1, kind: PrometheusRule, metadata: {name: plain}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: cache}
spec:
  selector: {matchLabels: {app: cache}}
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}
  template: {metadata: {labels: {app: cache}}, spec: {containers: [{name: app, image: "app:1"}]}}
  volumeClaimTemplates: [{metadata: {name: data}, spec: {storageClassName: local}}]
---
{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: photos}, spec: {storageClassName: local, volumeName: by-name}}
---
{apiVersion: v1, kind: PersistentVolume, metadata: {name: by-name}, spec: {storageClassName: local}}
---
{apiVersion: v1, kind: PersistentVolume, metadata: {name: by-class}, spec: {storageClassName: local}}
---
{apiVersion: v1, kind: PersistentVolume, metadata: {name: reserved}, spec: {claimRef: {name: data-cache-10}}}
---
{apiVersion: v1, kind: PersistentVolume, metadata: {name: unclaimed}, spec: {storageClassName: other}}
`

func TestWhatGainsTheKeepPolicy(t *testing.T) {
	t.Parallel()
	b := build(t, keptCandidates, chart.Options{})
	objects, err := b.render("")
	if err != nil {
		t.Fatal(err)
	}
	var kept []string
	for _, o := range objects {
		if o.Str("metadata", "annotations", "helm.sh/resource-policy") == "keep" {
			kept = append(kept, o.Str("metadata", "name"))
		}
	}
	slices.Sort(kept)
	if got, want := strings.Join(kept, " "), "by-name operated photos unclaimed with-volume"; got != want {
		t.Errorf("an uninstall keeps %s, want %s", got, want)
	}
	wantText(t, b.file("README.md"), "deletes the claims of StatefulSet/cache", "Database.example.com or Policy.example.com")
}

func TestAStartersDataNeedsTheKeepPolicy(t *testing.T) {
	t.Parallel()
	const own = `
{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: uploads, annotations: {POLICY}}}
---
{apiVersion: example.com/v1, kind: Policy, metadata: {name: site, annotations: {POLICY}}}
---
{apiVersion: example.com/v1, kind: Report, metadata: {name: weekly}}
`
	for policy, want := range map[string]int{"": 2, "helm.sh/resource-policy: keep": 0} {
		starter := folder(t, map[string]string{"templates/own.yaml": strings.ReplaceAll(own, "POLICY", policy)})
		var targets []string
		for _, f := range build(t, keptCandidates, chart.Options{Starter: starter}).Findings {
			if f.Code == "uninstall-deletes-data" {
				targets = append(targets, f.Target)
			}
		}
		if len(targets) != want {
			t.Errorf("with the annotations {%s}, the build objects to %v", policy, targets)
		}
	}
}

func TestAChartHasOnlyTheGuardsThatItNeeds(t *testing.T) {
	t.Parallel()
	const workload = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: "app:1"}]}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}
`
	needless := []string{"_crds.tpl", "_filled.tpl", "_kept.tpl", "_keys.tpl", "_seed.tpl", "_webhooks.tpl", "_writers.tpl"}
	b := build(t, workload, chart.Options{})
	for _, file := range b.Chart.Files {
		if slices.Contains(needless, strings.TrimPrefix(file.Path, "templates/chartpack/")) {
			t.Errorf("a chart without Secrets or CRDs has %s", file.Path)
		}
	}
}
