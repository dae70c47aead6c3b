package chart_test

import (
	"testing"

	"github.com/chartpack/chartpack/pkg/chart"
)

func TestOfKustomizesRemarksOnlyADroppedValueIsANote(t *testing.T) {
	dir := folder(t, map[string]string{
		"kustomization.yaml": "{namespace: home, resources: [map.yaml], commonLabels: {app: web}}",
		"map.yaml":           "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n  annotations:\n    owner: web\n    owner: shop\n",
	})
	b := buildSet(t, load(t, dir, ""), chart.Options{})
	if len(b.Notes) != 1 || len(b.Warnings) > 0 {
		t.Fatalf("want one note, got %s", b.messages())
	}
	wantText(t, b.Notes[0], `"owner" at `, "map.yaml:7", "[repeated-key]")

	accepted := buildSet(t, load(t, dir, ""), chart.Options{Accept: []chart.Acceptance{{Code: "repeated-key"}}})
	if accepted.messages() != "" {
		t.Errorf("an accepted note is still given: %s", accepted.messages())
	}
}
