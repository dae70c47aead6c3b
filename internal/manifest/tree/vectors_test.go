package tree_test

import (
	"os"
	"testing"

	"github.com/chartpack/chartpack/internal/manifest/tree"
	"github.com/chartpack/chartpack/internal/testenv/treetest"
)

// The chart's helpers run the same vectors, in package chart.
func TestEditsAreAsTheVectorsSay(t *testing.T) {
	text, err := os.ReadFile("../../../testdata/vectors/edits.yaml")
	if err != nil {
		t.Fatal(err)
	}
	for _, vector := range treetest.Parse(t, string(text)).Items {
		got, want := tree.MergePatch(vector.Get("from"), vector.Get("to")), vector.Get("patch")
		if want == nil {
			path, err := tree.ParsePath(vector.Str("path"))
			if err != nil {
				t.Fatal(err)
			}
			got, want = vector.Get("from").Set(path, vector.Get("value")), vector.Get("to")
		}
		if !tree.Equal(got, want) {
			t.Errorf("%s: got %s", vector.JSON(), got.JSON())
		}
	}
}
