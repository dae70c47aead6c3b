package object_test

import (
	"os"
	"testing"

	"go.yaml.in/yaml/v2"

	"github.com/chartpack/chartpack/internal/manifest/namespace"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

func objectOf(t *testing.T, value any) *object.Object {
	t.Helper()
	root, err := tree.FromValue(value)
	if err != nil {
		t.Fatal(err)
	}
	return object.New(root)
}

func TestTargetVectors(t *testing.T) {
	var vectors []struct {
		Object              any
		Home, Target, Scope string
		Match, Invalid      bool
	}
	text, err := os.ReadFile("../../../testdata/vectors/targets.yaml")
	if err == nil {
		err = yaml.UnmarshalStrict(text, &vectors)
	}
	if err != nil || len(vectors) == 0 {
		t.Fatalf("read %d vectors: %v", len(vectors), err)
	}
	for _, v := range vectors {
		target, err := object.ParseTarget(v.Target)
		if (err != nil) != v.Invalid {
			t.Errorf("parsing %s gives the error %v", v.Target, err)
		}
		if err != nil {
			continue
		}
		o := objectOf(t, v.Object)
		objects := []*object.Object{o}
		if v.Scope != "" {
			objects = append(objects, objectOf(t, map[string]any{
				"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
				"spec": map[string]any{"group": o.Group, "scope": v.Scope, "names": map[string]any{"kind": o.Kind}},
			}))
		}
		target = target.In(namespace.Scope(v.Home, objects))
		_, err = target.Select(objects[:1])
		if got := target.Matches(o); got != v.Match || (err == nil) != v.Match {
			t.Errorf("%s on %s at home in %s: matches is %t, and Select gives %v", v.Target, o, v.Home, got, err)
		}
	}
}
