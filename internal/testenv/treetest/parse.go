package treetest

import (
	"testing"

	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// Parse reads text as Helm does, and ends the test if it is broken.
func Parse(t *testing.T, text string) *tree.Node {
	t.Helper()
	root, err := helm.ParseYAML([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return root
}
