package rules

import (
	"cmp"
	"slices"

	"github.com/chartpack/chartpack/internal/generate/bind"
	"github.com/chartpack/chartpack/internal/generate/configure"
	"github.com/chartpack/chartpack/internal/generate/variant"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// checkHashedNames has the chart look for the Secrets that a cluster has under the names that their generator gave them.
// The chart's names lack that hash, so its pods would no longer read those.
func (b *binder) checkHashedNames() {
	for _, w := range b.Withheld {
		if b.IsCRDChart || configure.NameHash(w.Secret) == "" {
			continue
		}
		name, namespace, place := w.Secret.BaseName, b.Home, bind.ReleaseNamespace
		if own := cmp.Or(w.Secret.Namespace, w.Home); own != w.Home {
			namespace, place = own, bind.Quote(own)
		}
		// isIt also matches a variant whose data is kept, and whose name therefore has its hash.
		isIt := func(o *object.Object) bool {
			return o.GroupKind() == kinds.Secret && o.BaseName == name && cmp.Or(o.Namespace, b.Home) == namespace
		}
		hasNoHash := func(o *object.Object) bool { return isIt(o) && o.Name == name }
		namesIt := func(o *object.Object) bool {
			return !o.IsCRD() && o.Tree.Any(func(n *tree.Node) bool { return n.Text == name })
		}
		// Where a profile leaves it out, the references to it still follow the release.
		called := bind.Quote(name)
		for _, d := range b.Drafts {
			if i := slices.IndexFunc(d.Variants, isIt); i >= 0 {
				called = b.textAt(object.New(d.Variants[i].Tree.With(tree.NewString(name), "metadata", "name")), "metadata", "name")
			}
		}
		where := []bind.Argument{{Name: "namespace", Value: place}, {Name: "name", Value: called}}
		b.checkHashedName(func(build []*object.Object) bool {
			return !slices.ContainsFunc(build, isIt) && slices.ContainsFunc(build, namesIt)
		}, where...)

		if d := b.find(kinds.Secret, namespace, name); d != nil {
			o := d.Variants[slices.IndexFunc(d.Variants, hasNoHash)]
			var keys []string
			for _, field := range slices.Concat(o.Tree.Entries("data"), o.Tree.Entries("stringData")) {
				keys = append(keys, field.Key)
			}
			b.checkHashedName(func(build []*object.Object) bool { return slices.ContainsFunc(build, hasNoHash) },
				append(where, bind.Argument{Name: "keys", Value: bind.List(keys...)},
					bind.Argument{Name: "key", Value: bind.Quote(d.key.String())},
					bind.Argument{Name: "values", Value: bind.Value(d.key)})...)
		}
	}
}

// checkHashedName runs the helper under the features and profiles whose objects it applies to.
func (b *binder) checkHashedName(applies func([]*object.Object) bool, arguments ...bind.Argument) {
	samples, exists, isEver := make([]variant.Sample, len(b.Builds)), tree.NewNull(), false
	for i, build := range b.Builds {
		if samples[i].On = build.On; applies(build.Objects) {
			samples[i].Node, isEver = exists, true
		}
	}
	if !isEver {
		return
	}
	check := b.helpers.Include("checkHashedName", bind.Dict(append(arguments, bind.Argument{Name: "root", Value: bind.Root})...))
	if _, when := b.merger.Object(samples); when != "" {
		check = "$_ := " + bind.And(when, check)
	}
	if !slices.Contains(b.Preparations, check) {
		b.Preparations = append(b.Preparations, check)
	}
}
