package rules

import (
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/generate/bind"
	"github.com/chartpack/chartpack/internal/manifest/image"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// A mention is an image or the cluster's domain within a string. Where the string stands in the template,
// the mention is bound there. Where a value supplies it, as with args, a step changes the parsed object.
// This runs after the other rules, so that a mention never costs a field its setting.

// mentioned is a field that the step looks into.
type mentioned struct {
	path string
	// images are the references that the source has in it, and flags the flags that have them.
	images, flags []string
	hasDomain     bool
}

// mentions collects those of one object.
type mentions struct {
	*binder
	draft  *Draft
	fields []*mentioned
}

func (b *binder) bindMentions() {
	b.declareImages()
	for _, d := range b.Drafts {
		m := &mentions{binder: b, draft: d}
		for i, variant := range d.Variants {
			d.trees[i] = m.bindVariant(variant, d.trees[i])
		}
		for _, o := range b.overlaysOf(d) {
			m.addOverlay(o)
		}
		m.addSteps()
	}
}

// overlaysOf returns the object as each profile has it.
func (b *binder) overlaysOf(d *Draft) []*object.Object {
	var found []*object.Object
	for _, s := range b.Switches {
		for _, o := range s.Overlay {
			if o.Kind == d.Kind && strings.Contains(o.BaseName, d.BaseName) && b.draftOfOverlay(o) == d {
				found = append(found, o)
			}
		}
	}
	return found
}

// draftOfOverlay allows for the prefix and suffix that an overlay may add to a name.
func (b *binder) draftOfOverlay(o *object.Object) *Draft {
	found := b.find(o.GroupKind(), o.Namespace, o.Name)
	if found != nil {
		return found
	}
	for _, d := range b.Drafts {
		if d.GroupKind() == o.GroupKind() && strings.Contains(o.BaseName, d.BaseName) && (found == nil || len(d.BaseName) > len(found.BaseName)) {
			found = d
		}
	}
	return found
}

func (m *mentions) bindVariant(o *object.Object, root *tree.Node) *tree.Node {
	if o.IsCRD() {
		return root
	}
	within := map[*tree.Node][]image.Use{}
	for _, use := range m.Images.Scan(o).Uses {
		switch n := o.Tree.At(use.Path); {
		case use.Split != nil:
			root = m.bindSplitImage(o, root, use)
		case !use.Declared:
			within[n] = append(within[n], use)
		case isText(root.At(use.Path)):
			root = root.Set(use.Path, m.helpers.Print("image", bind.Root, "dict", m.textOf(use.Text)))
		}
	}
	o.Tree.Rewrite(func(path tree.Path, n *tree.Node) (*tree.Node, bool) {
		if !n.Is(tree.String) {
			return n, true
		}
		uses := slices.DeleteFunc(slices.Clone(within[n]), func(use image.Use) bool { return !use.Path.HasPrefix(path) })
		domains := m.domainSpans(o, path, n.Text)
		if len(uses)+len(domains) == 0 {
			return n, false
		}
		if variable := m.Variables.Typed(o, path, n.Text); variable != nil && len(uses) > 0 {
			m.noteUnreached(o, path, "variables."+variable.Name)
		}
		if field := m.suppliedField(o, root, path); field != nil {
			// Like a flag, a key that has an image in the source has one whatever its value becomes. Others may share a key such as value.
			key := path[len(path)-1]
			if len(uses) == 1 && uses[0].Text == n.Text && !key.InList && (len(field) == len(path) || strings.Contains(strings.ToLower(key.Key), "image")) {
				uses[0].Flag = key.Key
			}
			m.add(o, field, uses, len(domains) > 0)
		} else {
			root = root.Set(path, m.bindString(o, path, n, append(m.imageSpans(uses), domains...)...))
		}
		return n, false
	})
	return root
}

// suppliedField returns the field, at path or above it, whose content may come from a value. It is nil if the template has the string.
func (m *mentions) suppliedField(o *object.Object, root *tree.Node, path tree.Path) tree.Path {
	if list := m.argumentsAt(path); list != nil {
		return list
	}
	if tree.Equal(root.At(path), m.bindString(o, path, o.Tree.At(path))) {
		return nil
	}
	for root.At(path) == nil {
		path = path[:len(path)-1]
	}
	return path
}

// argumentsAt returns the args or the command that path is an item of, in a container that has values.
func (m *mentions) argumentsAt(path tree.Path) tree.Path {
	if list := path.KeyAt(1); m.draft.Workload == nil || list != "args" && list != "command" || !slices.Contains(kinds.ContainerLists, path.KeyAt(3)) {
		return nil
	}
	return path[:len(path)-1]
}

// addOverlay covers what a profile's values file may bring.
func (m *mentions) addOverlay(o *object.Object) {
	for _, use := range m.Images.Scan(o).Uses {
		inTemplate := slices.ContainsFunc(m.draft.Variants, func(variant *object.Object) bool {
			return tree.Equal(variant.Tree.At(use.Path), o.Tree.At(use.Path))
		})
		if use.Declared || use.Split != nil || inTemplate && len(m.draft.Variants) == 1 {
			continue
		}
		field := m.argumentsAt(use.Path)
		if field == nil {
			field = use.Path
		}
		m.add(o, field, []image.Use{use}, false)
	}
}

func (m *mentions) add(o *object.Object, path tree.Path, uses []image.Use, hasDomain bool) {
	text := byNames(o.Tree, path).String()
	i := slices.IndexFunc(m.fields, func(f *mentioned) bool { return f.path == text })
	if i < 0 {
		i, m.fields = len(m.fields), append(m.fields, &mentioned{path: text})
	}
	field := m.fields[i]
	field.hasDomain = field.hasDomain || hasDomain
	for _, use := range uses {
		if !slices.Contains(field.images, use.Text) {
			field.images = append(field.images, use.Text)
		}
		if use.Flag != "" && !slices.Contains(field.flags, use.Flag) {
			field.flags = append(field.flags, use.Flag)
		}
	}
}

// byNames gives list items by name where it can, as values and features move them.
func byNames(root *tree.Node, path tree.Path) tree.Path {
	path = slices.Clone(path)
	for i, step := range path {
		list := root
		root = root.At(path[i : i+1])
		name := root.Str("name")
		if named := (tree.Path{}).Named(name)[0]; step.InList && name != "" && !strings.ContainsAny(name, `$],"'`) && len(named.Among(list)) == 1 {
			path[i] = named
		}
	}
	return path
}

func (m *mentions) addSteps() {
	for _, field := range m.fields {
		path := bind.Argument{Name: "path", Value: bind.Quote(field.path)}
		if len(field.images) > 0 {
			var images []bind.Expr
			for _, text := range field.images {
				images = append(images, m.textOf(text))
			}
			m.step(m.draft, "rewriteField", bind.And(bind.Or("$.Images", "$.Values.global.imageRegistry"), bind.Dict(path,
				bind.Argument{Name: "helper", Value: m.helpers.Name("moveImages")},
				bind.Argument{Name: "images", Value: bind.Call("list", images...)}, bind.Argument{Name: "flags", Value: bind.List(field.flags...)})))
		}
		if field.hasDomain {
			m.step(m.draft, "rewriteField", bind.And(m.clusterDomain(), bind.Dict(path, bind.Argument{Name: "helper", Value: m.helpers.Name("replaceDomain")})))
		}
	}
}
