package rules

import (
	"cmp"
	"maps"
	"slices"

	"github.com/chartpack/chartpack/internal/generate/bind"
	"github.com/chartpack/chartpack/internal/generate/differences"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// findOwnedFields takes the fields that a controller owns out of the templates, but for replicas, which depends on values.
func (b *binder) findOwnedFields() {
	var all []*object.Object
	for _, d := range b.Drafts {
		all = append(all, d.Variants...)
	}
	if b.Plain != nil {
		all = append(all, b.Plain.StoodIn...)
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
		onCluster := b.helpers.Include("onCluster", bind.Root)
		if isConfig(d.Object) {
			b.keepOwnedKeys(d, onCluster)
			continue
		}
		b.keepOwnedPolicies(d, onCluster)
		var paths []string
		for _, field := range d.owned {
			if !slices.Contains(paths, field.Path.String()) {
				paths = append(paths, field.Path.String())
			}
		}
		if len(paths) > 0 {
			b.finalStep(d, "ownedFields", bind.And(onCluster, bind.List(paths...)))
		}
	}
}

func (b *binder) keepOwnedPolicies(d *Draft, onCluster bind.Expr) {
	for _, o := range d.Variants {
		if role := b.Owners.PolicyRole(o); role != "" {
			var isUnset bind.Expr
			if d.key != nil {
				isUnset = bind.Not(bind.Value(d.key.Child("failurePolicy")))
			}
			b.finalStep(d, "ownedPolicies", bind.And(onCluster, isUnset, bind.Quote(string(role))))
			return
		}
	}
}

// keepOwnedKeys is for every Secret, as values can add keys to one and withdraw them.
func (b *binder) keepOwnedKeys(d *Draft, onCluster bind.Expr) {
	roles := map[string]differences.Key{}
	for _, o := range d.Variants {
		for _, key := range b.Owners.Keys(o) {
			if b.isValue(d, o, key.Name) {
				if !key.IsEmpty {
					continue
				}
				if key.Role == differences.Initial {
					key.Role = differences.Demanded // The helper takes content in such a key for the user's.
				}
			}
			// Where variants differ, the one that gives the program more decides.
			if known, ok := roles[key.Name]; !ok || known.Role == differences.Shared {
				roles[key.Name] = key
			}
		}
	}
	if len(roles) == 0 && d.GroupKind() != kinds.Secret && !d.inAnyVariant(b.Owners.MayWrite) {
		return
	}
	var keys []bind.Argument
	seeds := false
	for _, name := range slices.Sorted(maps.Keys(roles)) {
		keys, seeds = append(keys, bind.Argument{Name: name, Value: bind.Quote(string(roles[name].Role))}), seeds || roles[name].Seeds()
	}
	options := []bind.Argument{{Name: "keys", Value: bind.Dict(keys...)}}
	if seeds && slices.ContainsFunc(b.Drafts, func(n *Draft) bool { return n.GroupKind() == kinds.Namespace && n.Name == d.Namespace }) {
		options = append(options, bind.Argument{Name: "newNamespace", Value: "true"})
	}
	if d.asksForData() {
		options = append(options, bind.Argument{Name: "asks", Value: "true"})
	}
	b.finalStep(d, "ownedKeys", bind.And(onCluster, bind.Dict(options...)))
}

// isValue reports whether the template takes a key's content from a value, which must then act.
func (b *binder) isValue(d *Draft, o *object.Object, key string) bool {
	for _, name := range []string{"data", "stringData"} {
		path := tree.Keys(name, key)
		isExposed := slices.ContainsFunc(d.exposed, func(f field) bool { return path.HasPrefix(f.path) })
		if isExposed || len(b.variableSpans(o.Tree.At(path).Str())) > 0 {
			return true
		}
	}
	return false
}
