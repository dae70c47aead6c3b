package rules

import (
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/generate/bind"
	"github.com/chartpack/chartpack/internal/generate/differences"
	"github.com/chartpack/chartpack/internal/generate/values"
	"github.com/chartpack/chartpack/internal/generate/variant"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// Draft is an object on its way to becoming a template.
type Draft struct {
	SourceObject
	FileName string
	// PatchID is what the targets of patches are matched against: NAMESPACE/Kind.group/name.
	PatchID string
	// Template is the result, unless the object is Static: a CRD that needs none.
	Template bind.Template
	Static   bool
	// IsDirect means that no helper edits the manifest, so the file can print Template's tree as it is.
	IsDirect bool
	// Written takes Template's place for an object that is Templated.
	Written *Written
	// StaticObject is what a Static object's file contains.
	StaticObject *object.Object
	// FieldValues are the values that change the object's fields.
	FieldValues []FieldValue

	// key is where the object's own values are, if it has any.
	key values.Key
	// trees has the bound tree of each variant.
	trees []*tree.Node
	// presence is the condition under which the source has the object; when adds the values' own.
	presence bind.Expr
	when     []bind.Expr

	// served counts the workloads that it selects or scales.
	served int
	// exposed are the fields that expose has made values of; noted has the keys of those whose overlap with a built-in value is reported.
	exposed []field
	noted   map[string]bool
	// checksumKey names the annotation that the readers of a ConfigMap or Secret gain when it changes.
	checksumKey string
	// files and newName read those values of a ConfigMap and of a Secret, and ports that of a Service, if it has them.
	files, newName, ports bind.Expr
	owned                 []differences.Owned

	comment                     string
	locals                      []bind.Argument
	scopes                      []scope
	arguments, texts, overrides []bind.Argument
	steps, finalSteps           []bind.Expr
}

// field describes a field that a value stands for.
type field struct {
	path        tree.Path
	key         values.Key
	description string
	schema      *values.Schema
	// blank is the default where the source lacks the field. Nil means null.
	blank *tree.Node
	// provided is a further condition for the field.
	provided bind.Expr
	// common marks what people often change, which values.yaml shows even where the source lacks it.
	common bool
}

// content returns what the field at path contains, which is nil if it is absent. It reports false
// unless that is the same plain data in each variant, and a template line can stand for the field.
func (d *Draft) content(path tree.Path) (*tree.Node, bool) {
	var nodes []*tree.Node
	for _, root := range d.trees {
		switch {
		case hasParent(root, path):
			nodes = append(nodes, root.At(path))
		case root.At(path.LastItem()) != nil: // A variant that lacks the container has no say.
			return nil, false
		}
	}
	if len(nodes) == 0 {
		return nil, false
	}
	return nodes[0], fitsValues(nodes[0]) && !slices.ContainsFunc(nodes, func(n *tree.Node) bool { return !tree.Equal(n, nodes[0]) })
}

// hasParent wants a parent that is not empty, as one with only a line that is left out would read as null.
func hasParent(root *tree.Node, path tree.Path) bool {
	parent := root.At(path[:len(path)-1])
	return len(parent.Entries())+len(parent.List()) > 0
}

// set puts n at path in each variant that has its parent.
func (d *Draft) set(path tree.Path, n *tree.Node) {
	for i, root := range d.trees {
		if hasParent(root, path) {
			d.trees[i] = root.Set(path, n)
		}
	}
}

// ref returns the shortest expression for the value at key, by way of the template's variables.
func (d *Draft) ref(key values.Key) bind.Expr {
	for _, local := range slices.Backward(d.scopes) {
		if len(key) >= len(local.key) && slices.Equal(key[:len(local.key)], local.key) {
			return local.name.Key(key[len(local.key):]...)
		}
	}
	return bind.Value(key)
}

// scope is a template variable that stands for a group of values.
type scope struct {
	name bind.Expr
	key  values.Key
}

// name gives the values at key a variable in the template.
func (d *Draft) name(name string, key values.Key) {
	variable := bind.Expr("$" + name)
	for slices.ContainsFunc(d.scopes, func(s scope) bool { return s.name == variable }) {
		variable += "_"
	}
	d.locals = append(d.locals, bind.Argument{Name: string(variable), Value: d.ref(key)})
	d.scopes = append(d.scopes, scope{variable, key})
}

// setting binds a field to a value whose default is the source's own. Where
// the source has no one plain content for it, the value is an override instead.
func (b *binder) setting(d *Draft, f field) {
	content, plain := d.content(f.path)
	if !plain {
		b.override(d, f)
		return
	}
	b.noteOverlap(d, f.path, f.key)
	presence := bind.WhenSet
	if f.blank != nil && isEmpty(f.blank) && (content == nil || !isEmpty(content)) {
		presence = bind.WhenNotEmpty
	}
	hidden := content == nil && !f.common
	if content == nil {
		if content = f.blank; content == nil {
			content = tree.NewNull()
		}
	}
	b.Registry.Add(f.key, values.Value{Description: f.description, Default: content, Schema: f.schema.OrNull(), Hidden: hidden})
	kind := f.schema.Kind()
	if content.Kind != tree.Null && content.Kind != kind {
		kind = tree.Null
	}
	value := d.ref(f.key)
	// A group of nothing but hidden values is nil, unless it is an object's or a container's.
	if group := f.key[:len(f.key)-1]; hidden && len(group) > 2 && group[len(group)-2] != "containers" {
		value = ("(" + d.ref(group) + ")").Key(f.key[len(group)])
	}
	d.set(f.path, tree.NewBound(bind.Setting{Value: value, Presence: presence, Kind: kind, Provided: f.provided}))
	d.reach(f.key, f.path, deriveSetting)
}

// fitsValues reports whether n comes back from values.yaml as it went in: Helm 4 drops nulls, and both round large integers.
func fitsValues(n *tree.Node) bool {
	return !n.Any(func(n *tree.Node) bool { return n.Kind == tree.Bound || n.Kind == tree.Null || !bind.IsExactAsFloat(n) })
}

func isEmpty(n *tree.Node) bool { return n.Text == "" && len(n.Fields)+len(n.Items) == 0 }

// override declares a value that starts empty and is merged into the field.
func (b *binder) override(d *Draft, f field) {
	b.noteOverlap(d, f.path, f.key)
	blank := tree.NewNull()
	if f.schema.Kind() == tree.Map {
		blank = tree.NewMap()
	}
	value := b.Registry.Add(f.key, values.Value{
		Description: f.description, Default: blank, Schema: f.schema.OrNull(), SourceContent: d.sourceContent(f.path),
	})
	d.layOver(f.path, value)
	d.reach(f.key, f.path, deriveOverride)
}

// layOver hands the helper a value for path. Several values may reach one field: a final dot, which paths ignore, keeps them apart.
func (d *Draft) layOver(path tree.Path, value bind.Expr) {
	name := path.String()
	for slices.ContainsFunc(d.overrides, func(a bind.Argument) bool { return a.Name == name }) {
		name += "."
	}
	d.overrides = append(d.overrides, bind.Argument{Name: name, Value: value})
}

// layer declares a value that starts empty and that the workload helper merges into the field.
func (b *binder) layer(d *Draft, derive deriver, f field) {
	b.noteOverlap(d, f.path, f.key)
	b.Registry.Add(f.key, values.Value{
		Description: f.description, Default: f.blank, Schema: f.schema.OrNull(), Hidden: !f.common, SourceContent: d.sourceContent(f.path),
	})
	d.reach(f.key, f.path, derive)
}

// texts declares a map of strings that is merged into the one at path.
func (b *binder) texts(d *Draft, key values.Key, description string, sourceContent []string, path ...string) {
	b.Registry.Add(key, values.Value{Description: description, Default: tree.NewMap(), Schema: textMap(), SourceContent: sourceContent})
	d.layTexts(key, path...)
}

func (d *Draft) layTexts(key values.Key, path ...string) {
	d.texts = append(d.texts, bind.Argument{Name: tree.Keys(path...).String(), Value: bind.Value(key)})
	d.reach(key, tree.Keys(path...), deriveTexts)
}

// step runs a helper on the parsed manifest, after the overrides and before patches, unless value is empty.
func (b *binder) step(d *Draft, helper string, value bind.Expr) {
	d.steps = append(d.steps, bind.Call("list", b.helpers.Name(helper), value))
}

// finalStep is a step that runs after patches. What it prints follows the object.
func (b *binder) finalStep(d *Draft, helper string, value bind.Expr) {
	d.finalSteps = append(d.finalSteps, bind.Call("list", b.helpers.Name(helper), value))
}

// isRendered returns the condition under which the chart renders the object. It is empty if that is always.
func (d *Draft) isRendered() bind.Expr {
	return bind.And(append([]bind.Expr{d.presence}, d.when...)...)
}

// finish stamps the object, merges its variants and fills in its template.
func (b *binder) finish(d *Draft) {
	if d.Static || d.Templated != nil {
		return
	}
	b.stamp(d)
	samples := d.Samples(b.Builds, func(variant int) *tree.Node { return d.trees[variant] })
	merged, _ := b.merger.Object(slices.DeleteFunc(samples, func(s variant.Sample) bool { return s.Node == nil }))

	var arguments []bind.Argument
	if !d.IsCRD() && b.Plain == nil {
		d.PatchID = b.patchID(d)
		arguments = append(arguments, bind.Argument{Name: "id", Value: bind.Quote(d.PatchID)})
	}
	arguments = append(arguments, d.arguments...)
	for _, group := range []bind.Argument{
		{Name: "texts", Entries: d.texts}, {Name: "overrides", Entries: d.overrides},
		{Name: "steps", Items: d.steps}, {Name: "finalSteps", Items: d.finalSteps},
	} {
		if len(group.Entries)+len(group.Items) > 0 {
			arguments = append(arguments, group)
		}
	}
	d.Template = bind.Template{
		Helpers: b.helpers, Name: b.ChartName + "." + strings.TrimSuffix(d.FileName, ".yaml"), Comment: d.comment,
		Locals: d.locals, Tree: merged, When: bind.And(d.isRendered(), b.unlessStarterRenders(d)),
		Helper: "object", Arguments: arguments,
	}
	d.IsDirect = b.Plain != nil && !b.Plain.HasAliases && len(arguments)+len(d.locals) == 0
}

func (b *binder) patchID(d *Draft) string {
	return b.Scope.NamespaceOf(d.ID) + "/" + d.GroupKind() + "/" + d.Name
}

// HasHashedName reports whether the chart may end the object's name with a hash of its content.
func (d *Draft) HasHashedName() bool { return d.JobMode == RerunJob || d.isImmutable() }
