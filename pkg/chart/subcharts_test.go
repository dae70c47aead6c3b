package chart_test

import (
	"testing"

	"github.com/chartpack/chartpack/pkg/chart"
)

func TestABundleOffersItsSubcharts(t *testing.T) {
	const store = "{apiVersion: v1, kind: Secret, metadata: {name: store}, stringData: {url: x}}"
	web := build(t, app+"---"+widgetCRD, chart.Options{Name: "web"})
	this := build(t, store, chart.Options{Name: "this", Secrets: []chart.SecretRule{{Target: "Secret/store", Mode: chart.SecretValue}}})
	that := build(t, store, chart.Options{Name: "that"})
	subcharts := []chart.Dependency{
		{Built: web.Result, Alias: "front"},
		{Built: this.Result, Condition: "this.enabled"},
		{Package: that.Chart.Package, Repository: "oci://example.com/charts", Condition: "stores.that", Disabled: true},
	}
	b := buildSet(t, nil, chart.Options{Dependencies: subcharts, Starter: folder(t, map[string]string{
		"templates/glue.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: glue}}",
	})})
	b.expectRefusal("", "secrets.store.stringData.url is required")
	b.expect("{global: {imageRegistry: mirror}, this: {enabled: false}, stores: {that: true}, front: {crds: {enabled: false}, "+workload("replicas: 4")+"}}", fields{
		"Deployment/web spec.replicas": "4", "Deployment/web APP.image": "mirror/acme/web:1.0@sha256:abc",
		"Secret/store stringData.url": "x", "ConfigMap/glue kind": "ConfigMap", "CustomResourceDefinition/widgets.example.com": "absent",
	})
	b.expect("{this: {enabled: false}, front: {patches: [{target: Deployment/web, delete: true}]}}", fields{
		"Deployment/web": "absent", "CustomResourceDefinition/widgets.example.com spec.group": "example.com",
	})
	b.expectRefusal("{this: {enabled: false}, front: {worklods: {}}}", "worklods")

	subcharts[2].Disabled = false
	_, err := tryBuild(t, nil, chart.Options{Dependencies: subcharts})
	wantError(t, err, "charts/that/", "charts/this/", "both render", "Secret/store")
	_, err = tryBuild(t, nil, chart.Options{Dependencies: []chart.Dependency{{Built: web.Result}, {Built: web.Result}}})
	wantError(t, err, "two dependencies are called web")
}

func TestAConditionMustSwitchItsSubchart(t *testing.T) {
	this := build(t, "{apiVersion: v1, kind: ConfigMap, metadata: {name: this}}", chart.Options{Name: "this"}).Result
	that := build(t, "{apiVersion: v1, kind: ConfigMap, metadata: {name: that}}", chart.Options{Name: "that"}).Result
	for want, subcharts := range map[string][]chart.Dependency{
		"name one value, such as this.enabled": {{Built: this, Condition: "this.enabled,global.this"}},
		"but both is true by default":          {{Built: this, Condition: "both"}, {Built: that, Condition: "both", Disabled: true}},
		"Helm heeds only true or false":        {{Built: this, Condition: "extraObjects"}},
	} {
		_, err := tryBuild(t, nil, chart.Options{Dependencies: subcharts})
		wantError(t, err, want)
	}
	b := buildSet(t, nil, chart.Options{Dependencies: []chart.Dependency{{Built: this, Condition: "both", Disabled: true}, {Built: that, Condition: "both"}}})
	b.expect("", fields{"ConfigMap/this": "absent", "ConfigMap/that": "absent"})
	b.expect("both: true", fields{"ConfigMap/this kind": "ConfigMap", "ConfigMap/that kind": "ConfigMap"})
}
