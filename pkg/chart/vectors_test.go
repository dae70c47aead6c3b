package chart_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
	"github.com/chartpack/chartpack/pkg/chart"
)

func readVectors(t *testing.T, name string) []*tree.Node {
	t.Helper()
	text, err := os.ReadFile("../../testdata/vectors/" + name)
	if err != nil {
		t.Fatal(err)
	}
	vectors, err := helm.ParseYAML(text)
	if err != nil || len(vectors.List()) == 0 {
		t.Fatalf("%s has no vectors: %v", name, err)
	}
	return vectors.Items
}

// Package object runs the same vectors.
func TestPatchesSelectWhatTheTargetVectorsSay(t *testing.T) {
	charts := map[string]built{}
	for _, vector := range readVectors(t, "targets.yaml") {
		o := object.New(vector.Get("object"))
		if o.IsCRD() || o.GroupKind() == "Namespace" && o.Name == vector.Str("home") {
			continue // They take no patches.
		}
		source := o.Tree.JSON()
		if scope := vector.Str("scope"); scope != "" {
			source += fmt.Sprintf("\n---\n{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: xs.%s}, "+
				"spec: {group: %[1]s, scope: %s, names: {kind: %s}}}", o.Group, scope, o.Kind)
		}
		if _, known := charts[source]; !known {
			charts[source] = build(t, source, chart.Options{HomeNamespace: vector.Str("home")})
		}
		_, err := charts[source].render("patches: [{delete: true, target: " + vector.Get("target").JSON() + "}]")
		if matched := err == nil; matched != (vector.Get("match").Value() == true) {
			t.Errorf("%s: %v", vector.JSON(), err)
		}
	}
}

// Package tree runs the same vectors.
func TestPatchesMergeAndFollowPathsAsTheVectorsSay(t *testing.T) {
	for _, vector := range readVectors(t, "edits.yaml") {
		b := build(t, "{apiVersion: example.com/v1, kind: Thing, metadata: {name: t}, spec: "+vector.Get("from").JSON()+"}", chart.Options{})
		action := "merge: {spec: " + vector.Get("patch").JSON() + "}"
		if path := vector.Str("path"); path != "" {
			action = "replace: {" + tree.NewString("spec."+path).JSON() + ": " + vector.Get("value").JSON() + "}"
		}
		b.expect("patches: [{target: Thing/t, "+action+"}]", fields{"Thing/t spec": vector.Get("to").JSON()})
	}
}
