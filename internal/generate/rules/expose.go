package rules

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/generate/bind"
	"github.com/chartpack/chartpack/internal/generate/configure"
	"github.com/chartpack/chartpack/internal/generate/values"
	"github.com/chartpack/chartpack/internal/manifest/image"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// Exposure turns one field into a value.
type Exposure struct {
	Value, Target, Path, Description string
}

func (b *binder) expose(d *Draft) error {
	for _, exposure := range d.Exposed {
		if err := cmp.Or(b.exposeField(d, exposure), b.Registry.Err()); err != nil {
			return fmt.Errorf("expose %s, of %s: %w", exposure.Value, d, err)
		}
	}
	return nil
}

func (b *binder) exposeField(d *Draft, exposure Exposure) error {
	key := values.Key(strings.Split(exposure.Value, "."))
	if slices.Contains(key, "") {
		return errors.New("that is not a valid key; write names with dots between them, such as healthCheck.timeoutSeconds")
	}
	if key[0] == "enabled" || slices.Contains(Reserved, key[0]) && (len(key) == 1 || key[0] == "crds") {
		return fmt.Errorf("the key %s is taken; choose another", key[0])
	}
	path, err := tree.ParsePath(exposure.Path)
	if err != nil {
		return err
	}
	if isIdentity(path) {
		return fmt.Errorf("%s identifies the object, which values cannot change; use patches at install", path)
	}
	if path, err = d.selectable(path); err != nil {
		return err
	}
	content, err := d.locate(path)
	known, isKnown := kinds.Field(d.Object, b.crdOf[d.GroupKind()], path)
	switch {
	case err == nil, errors.Is(err, errAbsent) && isKnown:
	case errors.Is(err, errAbsent) && kinds.MayHave(d.Object, b.crdOf[d.GroupKind()], path):
		b.Notes = append(b.Notes, fmt.Sprintf("expose %s: %s has no %s, and no schema says whether it may; check the path", exposure.Value, d, path))
	default:
		return err
	}
	if content.Any(func(n *tree.Node) bool { return n.Text == configure.PlaceholderValue }) {
		return fmt.Errorf("%s is asked for at install already, under %s; remove one of the two", path, d.key.Child("stringData"))
	}
	f := field{path: path, key: key, schema: schemaOf(known, content), common: true}
	f.description = cmp.Or(exposure.Description, known.Description, fmt.Sprintf("Sets %s of the %s %s.", path, d.Kind, d.BaseName))
	switch {
	case b.exposed[exposure.Value]:
		if err := b.exposeAgain(d, f); err != nil {
			return err
		}
	case d.hasLaterBindings(path):
		b.override(d, f)
	default:
		b.setting(d, f)
	}
	b.exposed[exposure.Value] = true
	d.exposed = append(d.exposed, f)
	if len(imagesAt(d.Object, path)) > 0 || slices.ContainsFunc(path, func(s tree.Step) bool { return s.Key == "image" || s.Key == "command" || s.Key == "args" }) {
		b.Registry.MarkProgram(key)
	}
	if b.Plain == nil {
		b.moveWithRegistry(d, path)
		b.mirrorContainersIn(d, path)
	}
	return nil
}

// hasLaterBindings reports whether the field must stay in the template, for the sake of Helm's metadata or of an image within it.
func (d *Draft) hasLaterBindings(path tree.Path) bool {
	return path.String() == "metadata.labels" || path.String() == "metadata.annotations" ||
		slices.ContainsFunc(d.Variants, func(variant *object.Object) bool {
			return slices.ContainsFunc(imagesAt(variant, path), func(use image.Use) bool { return len(use.Path) > len(path) })
		})
}

// moveWithRegistry lets global.imageRegistry reach a setting that is an image.
func (b *binder) moveWithRegistry(d *Draft, path tree.Path) {
	for i, variant := range d.Variants {
		n := d.trees[i].At(path)
		if !n.Is(tree.Bound) || len(imagesAt(variant, path)) == 0 {
			continue
		}
		if setting, isSetting := n.Binding.(bind.Setting); isSetting {
			moved := bind.Choice{{When: bind.Call("ne", setting.Value, "nil"), Node: b.helpers.Print("image", bind.Root, "dict", setting.Value)}}
			d.trees[i] = d.trees[i].Set(path, tree.NewBound(moved))
		}
	}
}

// imagesAt returns the images of o that are at path or below it.
func imagesAt(o *object.Object, path tree.Path) []image.Use {
	place := o.Tree.Positions(path)
	return slices.DeleteFunc(image.Find(o), func(use image.Use) bool { return place == nil || !use.Path.HasPrefix(place) })
}

func isIdentity(path tree.Path) bool {
	return slices.Contains([]string{"apiVersion", "kind", "metadata", "metadata.name", "metadata.namespace"}, path.String())
}

// exposeAgain binds a further field to a value that expose has declared.
func (b *binder) exposeAgain(d *Draft, f field) error {
	declared := b.Registry.Default(f.key)
	if declared.Is(tree.Null) || declared.Is(tree.Map) && isEmpty(declared) {
		d.layOver(f.path, bind.Value(f.key))
		return nil
	}
	if d.hasLaterBindings(f.path) {
		return fmt.Errorf("%s must start empty, unlike the value's other field; give it a key of its own", f.path)
	}
	if content, plain := d.content(f.path); !plain || !tree.Equal(content, declared) {
		return fmt.Errorf("%s is not %s, as the value's other field is, so they cannot share a default; give it a key of its own",
			f.path, declared.JSON())
	}
	d.set(f.path, tree.NewBound(bind.Setting{Value: bind.Value(f.key), Kind: f.schema.Kind()}))
	d.reach(f.key, f.path, deriveSetting)
	return nil
}
