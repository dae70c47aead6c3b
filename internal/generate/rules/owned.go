package rules

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/chartpack/chartpack/internal/generate/bind"
	"github.com/chartpack/chartpack/internal/generate/differences"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// findOwnedFields takes the fields that a controller owns out of the templates, but for replicas, which depends on values.
func (b *binder) findOwnedFields() {
	var all []*object.Object
	for _, d := range b.Drafts {
		all = append(all, d.Variants...)
	}
	b.Owners = differences.NewOwners(b.Home, all)
	for _, d := range b.Drafts {
		for i, o := range d.Variants {
			owned := b.ownedFieldsOf(o)
			d.trees[i], d.owned = differences.LeaveOut(o.Tree, owned), append(d.owned, owned...)
		}
	}
}

func (b *binder) ownedFieldsOf(o *object.Object) []differences.Owned {
	return slices.DeleteFunc(b.Owners.Of(o), differences.Owned.IsReplicas)
}

// keepOwnedFields keeps what controllers have written to the live objects. It comes last, as it needs the autoscalers' conditions.
func (b *binder) keepOwnedFields() {
	scalers := map[*Draft][]bind.Expr{}
	for _, d := range b.Drafts {
		for _, o := range d.Variants {
			if target, when := b.scaled(o), cmp.Or(d.isRendered(), "true"); target != nil && !slices.Contains(scalers[target], when) {
				scalers[target] = append(scalers[target], when)
			}
		}
	}
	for _, d := range b.Drafts {
		if len(scalers[d]) > 0 && d.Tree.Get("spec").Is(tree.Map) {
			b.step(d, "autoscaled", bind.Or(scalers[d]...))
		}
		var fields []bind.Argument
		for _, field := range d.owned {
			path := field.Path.String()
			if field.Path[0].Key == "stringData" {
				path = tree.Keys("data", field.Path.KeyAt(0)).String() // The API server stores it there.
			}
			if !slices.ContainsFunc(fields, func(a bind.Argument) bool { return a.Name == path }) {
				fields = append(fields, bind.Argument{Name: path, Value: bind.Expr(strconv.FormatBool(field.Required))})
			}
		}
		if len(fields) > 0 {
			b.finalStep(d, "ownedFields", bind.And(b.helpers.Include("onCluster", bind.Root), bind.Dict(fields...)))
		}
	}
}
