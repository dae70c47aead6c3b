package rules

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/chartpack/chartpack/internal/generate/bind"
	"github.com/chartpack/chartpack/internal/generate/naming"
	"github.com/chartpack/chartpack/internal/generate/values"
	"github.com/chartpack/chartpack/internal/helm/chartmeta"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// nameTable collects the names that the templates read, which the preparation works out.
type nameTable struct {
	// entries has the arguments of the prepareNames helper, and keys each name's key there.
	entries   map[string]bind.Expr
	keys      map[*naming.Name]string
	additions *naming.Additions
	// rivals has the lists that entries refer to.
	rivals map[string]bind.Expr
}

// declareOverrides declares nameOverride and fullnameOverride, unless the starter's values.yaml has them.
func (b *binder) declareOverrides() {
	defaults := b.Naming.Defaults()
	for _, value := range [][3]string{
		{chartmeta.NameOverride, defaults.Name, "Replaces the chart's name, in the objects' names and labels."},
		{chartmeta.FullnameOverride, defaults.Fullname, "Replaces the full name that starts the objects' names, which is otherwise made from the release's."},
	} {
		if b.IsCRDChart {
			value[2] = "The same value as in the main chart, whose objects the CRDs name."
		}
		if b.IsCRDChart || b.StarterValues.Get(value[0]) == nil {
			b.Registry.Add(values.Key{value[0]}, values.Value{
				Description: value[2], Default: tree.NewString(value[1]), Schema: values.Matching(naming.OverridePattern).OrNull(),
			})
		}
	}
}

// prepareNames comes last, when the rules have asked for every name.
func (b *binder) prepareNames() {
	if b.Naming == nil || b.IsCRDChart && !b.FollowsRelease {
		return
	}
	if b.Plain != nil {
		b.preparePlainNames()
		return
	}
	var steps []bind.Expr
	if b.IsCRDChart {
		b.declareOverrides()
		steps = append(steps, b.helpers.Include("useMainRelease", bind.Root, b.Registry.Add(values.Key{chartmeta.MainRelease}, values.Value{
			Description: "The release of the main chart whose objects the CRDs name. If it is empty, that is this release's name without -crds.",
			Default:     tree.NewString(""), Schema: values.Matching(`^([a-z0-9]([-.a-z0-9]{0,51}[a-z0-9])?)?$`).OrNull(),
		})))
	}
	steps = append(steps, b.helpers.Include("prepareNames", bind.Root, bind.Quote(b.Naming.Own.Fullname), dictOf(b.names.rivals), dictOf(b.names.entries)))
	// The table needs the namespace, and any preparation that renders a template needs the table.
	position := slices.Index(b.Preparations, b.namespaceStep) + 1
	b.Preparations = slices.Insert(b.Preparations, position, steps...)
}

// dictOf writes a map with one entry a line.
func dictOf(entries map[string]bind.Expr) bind.Expr {
	text := "(dict"
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		text += "\n    " + string(bind.Quote(key)) + " (" + string(entries[key]) + ")"
	}
	return bind.Expr(text + ")")
}

// tableEntry adds a name to the table, and returns the expression that reads the result.
func (b *binder) tableEntry(key string, n *naming.Name) bind.Expr {
	b.FollowsRelease = true
	number := func(i int) bind.Expr { return bind.Expr(strconv.Itoa(i)) }
	rivals := cmp.Or(n.Rivals, &naming.Rivals{})
	if n.Rivals != nil {
		var spellings []bind.Expr
		for _, s := range rivals.Spellings {
			spellings = append(spellings, bind.Call("list", bind.Quote(s.Pattern), number(s.Trunc)))
		}
		b.names.rivals[rivals.Key] = bind.Call("list", spellings...)
	}
	b.names.entries[key] = bind.Call("list", bind.Quote(n.Pattern), bind.Quote(string(n.Rule.Form)),
		number(n.Rule.Longest), number(n.Trunc), bind.Quote(rivals.Key), bind.Expr(strconv.FormatBool(n.IsKept)))
	return bind.Call("index", "$.Names", bind.Quote(key))
}

// releaseName returns the expression for a name that moves, without a generator's hash.
func (b *binder) releaseName(n *naming.Name) bind.Expr {
	if b.names.keys[n] == "" {
		id := n.ID
		if b.names.entries[id.String()] != "" {
			id.Kind += "." + cmp.Or(id.Group, "core")
		}
		b.names.keys[n] = id.String()
	}
	return b.tableEntry(b.names.keys[n], n)
}

func (b *binder) labelValue(pattern string) bind.Expr {
	if pattern == naming.ReleasePlaceholder {
		b.FollowsRelease = true
		return ".Release.Name"
	}
	return b.tableEntry("label "+pattern, &naming.Name{Pattern: pattern, Rule: kinds.LabelRule})
}

// namingParts returns the pieces of the string at path that follow the release.
func (b *binder) namingParts(o *object.Object, path tree.Path, text string) []naming.Part {
	if b.Naming == nil {
		return nil
	}
	return b.Naming.Parts(o, b.Home, path, text)
}

func (b *binder) nameSpans(o *object.Object, path tree.Path, text string) []bind.Span {
	var spans []bind.Span
	for _, part := range b.namingParts(o, path, text) {
		var expr bind.Expr
		switch n := part.Name; {
		case part.IsLabel:
			expr = b.labelValue(part.Pattern)
		case n == nil:
			expr = b.tableEntry(part.Pattern, &naming.Name{Pattern: part.Pattern})
		default:
			expr = b.releaseName(n)
			if account := b.draftOf(n); account != nil && account.key != nil && n.ID.GroupKind() == kinds.ServiceAccount {
				expr = bind.Or(bind.Value(account.key.Child("name")), expr)
			}
		}
		spans = append(spans, bind.Span{Start: part.Start, End: part.End, Parts: bind.Text{{Expr: expr, IsName: true}}})
	}
	return spans
}

// draftOf returns the object that has a name, if this chart has it.
func (b *binder) draftOf(n *naming.Name) *Draft {
	return b.find(n.ID.GroupKind(), n.ID.Namespace, n.Variants[0].Name)
}

// nameOf returns the name of one of the source's objects if that moves, and else nil.
func (b *binder) nameOf(o *object.Object) *naming.Name {
	if b.Naming == nil || !b.Naming.NameOf(o).Moves() {
		return nil
	}
	return b.Naming.NameOf(o)
}

// textAt returns the expression for the string at keys in o, as far as names and variables go.
func (b *binder) textAt(o *object.Object, keys ...string) bind.Expr {
	text := o.Tree.Str(keys...)
	return bind.Splice(text, append(b.nameSpans(o, tree.Keys(keys...), text), b.variableSpans(text)...)).Expr()
}

// addedName returns the expression for the name of an object that the chart adds beside owner. Name is what it is called beside the source's owner.
func (b *binder) addedName(owner *Draft, groupKind, name, suffix string) bind.Expr {
	if b.nameOf(owner.Object) == nil {
		return b.textOf(name)
	}
	if b.names.additions == nil {
		b.names.additions = b.Naming.NewAdditions()
	}
	return b.releaseName(b.names.additions.Beside(b.nameOf(owner.Object), groupKind, name, suffix))
}

// sharesName reports whether, in some release, other has the name of d followed by suffix.
func (b *binder) sharesName(other, d *Draft, suffix string) bool {
	if b.Naming == nil {
		return other.Name == d.Name+suffix
	}
	return b.Naming.NameOf(other.Object).MayBe(b.Naming.NameOf(d.Object), suffix)
}
