package chart_test

import (
	"fmt"
	"testing"

	"github.com/chartpack/chartpack/pkg/chart"
)

// Earlier charts removed a list's item for a profile with a patch in its values file, which users have saved.
func TestASavedProfileMayRemoveWhatTheTemplatesLeaveOut(t *testing.T) {
	dir := folder(t, map[string]string{
		"base/kustomization.yaml": "resources: [service.yaml]",
		"base/service.yaml":       "{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{name: a, port: 1}, {name: b, port: 2}]}}",
		"prod/kustomization.yaml": "{resources: [../base], patches: [{target: {kind: Service}, patch: '- {op: remove, path: /spec/ports/1}'}]}",
	})
	b := buildSet(t, load(t, dir+"/base", ""), chart.Options{Profiles: []chart.Profile{{Name: "prod", Overlay: load(t, dir+"/prod", "")}}})
	const removal = `patches: [{target: Service/web, replace: {"spec.ports[name=%s]": null}}]`
	b.expect("profiles: {prod: {enabled: true}}\n"+fmt.Sprintf(removal, "b"), fields{"Service/web spec.ports": "[{name: a, port: 1}]"})
	b.expectRefusal(fmt.Sprintf(removal, "c"), "has nothing at")
}
