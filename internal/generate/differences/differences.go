// Package differences has the only ways in which a chart's objects may differ from its source's.
// The code that writes a chart and the code that checks it both follow it.
package differences

import (
	"strings"

	"github.com/chartpack/chartpack/internal/helm/chartmeta"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// Stamp returns o with the metadata that the chart of that name and version adds to it.
func Stamp(o *object.Object, name, version string) *object.Object {
	label := strings.ReplaceAll(name+"-"+version, "+", "_")
	chart := tree.NewString(strings.Trim(label[:min(len(label), 63)], "-._"))
	metadata := o.Tree.Get("metadata").
		With(chart, "labels", chartmeta.ChartLabel).
		With(tree.NewString("Helm"), "labels", chartmeta.ManagedByLabel).
		With(chart, "annotations", chartmeta.ChartLabel)
	if kinds.IsKept(o.ID) {
		metadata = metadata.With(tree.NewString(chartmeta.Keep), "annotations", chartmeta.ResourcePolicy)
	}
	return o.WithTree(o.Tree.With(metadata, "metadata"))
}

// FillNamespace returns want with the release's namespace, if got has that where want has none.
func FillNamespace(want, got *object.Object, namespace string) *tree.Node {
	if want.Namespace == "" && got.Namespace == namespace {
		return want.Tree.With(tree.NewString(namespace), "metadata", "namespace")
	}
	return want.Tree
}
