package rules

import (
	"github.com/chartpack/chartpack/internal/generate/bind"
	"github.com/chartpack/chartpack/internal/generate/differences"
	"github.com/chartpack/chartpack/internal/helm/chartmeta"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

func releaseNamespace() bind.Text { return bind.Text{{Expr: bind.ReleaseNamespace, IsName: true}} }

// stamp adds what Helm's conventions ask of an object's own metadata.
func (b *binder) stamp(d *Draft) {
	chart := b.helpers.Print("chart", bind.Root)
	manager := bind.Text{{Expr: bind.ReleaseService, IsName: true}}.Node()
	b.noteUsersSecret(d)
	for i, root := range d.trees {
		metadata := root.Get("metadata").
			With(chart, "labels", chartmeta.ChartLabel).
			With(manager, "labels", chartmeta.ManagedByLabel).
			With(chart, "annotations", chartmeta.ChartLabel)
		if policy := b.policyOf(d.Variants[i]); policy != nil {
			metadata = metadata.With(policy, "annotations", chartmeta.ResourcePolicy)
		}
		// Helm would put it there anyway, but `helm template | kubectl apply` would not.
		if d.Variants[i].Namespace == "" && b.Scope.IsNamespaced(d.ID) {
			metadata = metadata.With(releaseNamespace().Node(), "namespace")
		}
		d.trees[i] = root.With(metadata, "metadata")
	}
}

// policyOf returns the resource policy that the chart gives o, or nil.
func (b *binder) policyOf(o *object.Object) *tree.Node {
	keep := tree.NewString(chartmeta.Keep)
	keepIf := func(when bind.Expr) *tree.Node { return tree.NewBound(bind.Choice{{When: when, Node: keep}}) }
	switch {
	case o.IsCRD() && b.Plain == nil:
		return keepIf(bind.Value(crdsKey.Child("keep")))
	case kinds.IsKept(o.ID), b.Keeper.Keeps(o):
		return keep
	case differences.MayNeedOperator(o) && o.Tree.Get("metadata", "annotations", chartmeta.ResourcePolicy) == nil:
		return keepIf(b.helpers.Include("isOperatedInBundle", bind.Quote(o.GroupKind())))
	}
	return nil
}
