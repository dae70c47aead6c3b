package rules

import (
	"github.com/chartpack/chartpack/internal/generate/bind"
	"github.com/chartpack/chartpack/internal/helm/chartmeta"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

func releaseNamespace() bind.Text { return bind.Text{{Expr: bind.ReleaseNamespace, IsName: true}} }

// stamp adds what Helm's conventions ask of an object's own metadata.
func (b *binder) stamp(d *Draft) {
	chart := b.helpers.Print("chart", bind.Root)
	manager := bind.Text{{Expr: bind.ReleaseService, IsName: true}}.Node()
	keep := tree.NewString(chartmeta.Keep)
	if d.IsCRD() {
		keep = tree.NewBound(bind.Choice{{When: bind.Value(crdsKey.Child("keep")), Node: keep}})
	}
	for i, root := range d.trees {
		metadata := root.Get("metadata").
			With(chart, "labels", chartmeta.ChartLabel).
			With(manager, "labels", chartmeta.ManagedByLabel).
			With(chart, "annotations", chartmeta.ChartLabel)
		if kinds.IsKept(d.ID) {
			metadata = metadata.With(keep, "annotations", chartmeta.ResourcePolicy)
		}
		// Helm would put it there anyway, but `helm template | kubectl apply` would not.
		if d.Variants[i].Namespace == "" && b.Scope.IsNamespaced(d.ID) {
			metadata = metadata.With(releaseNamespace().Node(), "namespace")
		}
		d.trees[i] = root.With(metadata, "metadata")
	}
}
