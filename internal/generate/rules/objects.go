package rules

import (
	"github.com/chartpack/chartpack/internal/generate/bind"
	"github.com/chartpack/chartpack/internal/generate/values"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// declareName opens the group of the object's own values.
func (b *binder) declareName(d *Draft) {
	if d.key != nil {
		b.Registry.Describe(d.key, d.Kind+" "+d.BaseName)
	}
}

func (b *binder) annotations(d *Draft, description string) {
	path := []string{"metadata", "annotations"}
	b.texts(d, d.key.Child("annotations"), description, d.sourceContent(tree.Keys(path...)), path...)
}

// creatable lets the consumer bring their own object.
func (b *binder) creatable(d *Draft, description string) {
	key := d.key.Child("create")
	d.when = append(d.when, b.Registry.Add(key, values.Value{Description: description, Default: tree.NewBool(true), Schema: boolean()}))
}

// noteUsersSecret tells the guard of upgrades which Secret create: false stands for, as a program may read it by any means.
func (b *binder) noteUsersSecret(d *Draft) {
	if d.GroupKind() != kinds.Secret || d.key == nil || !b.Registry.Has(d.key.Child("create")) {
		return
	}
	namespace, name := bind.ReleaseNamespace, b.textAt(d.Object, "metadata", "name")
	if d.Namespace != "" && d.Namespace != b.Home {
		namespace = b.textAt(d.Object, "metadata", "namespace")
	}
	if d.newName != "" {
		name = bind.Or(d.newName, name)
	}
	isUsers := bind.And(d.presence, bind.Not(bind.Value(d.key.Child("create"))))
	secret := bind.And(isUsers, bind.Call("list", namespace, name))
	b.Preparations = append(b.Preparations, b.helpers.Include("noteUsersSecret", bind.Root, secret))
}

func (b *binder) bindClaim(d *Draft) {
	b.setting(d, field{
		path: tree.Keys("spec", "resources", "requests", "storage"), key: d.key.Child("size"),
		description: "The size of the volume.", schema: values.Of(tree.String, tree.Float),
	})
	b.class(d, "volume.beta.kubernetes.io/storage-class", field{
		path: tree.Keys("spec", "storageClassName"), key: d.key.Child("storageClassName"),
		description: `Its StorageClass: null for the cluster's default, "" for none.`, schema: text(), common: true,
	})
}

// class binds a field that has an older spelling as an annotation. A new class drops that, as it would win or clash.
func (b *binder) class(d *Draft, annotation string, f field) {
	b.setting(d, f)
	original := bind.Expr("nil")
	if content := b.Registry.Default(f.key); content.Is(tree.String) {
		original = bind.Quote(content.Text)
	}
	for i, root := range d.trees {
		if older := root.Get("metadata", "annotations", annotation); isText(older) {
			unchanged := bind.Choice{{When: bind.Call("eq", bind.Value(f.key), original), Node: older}}
			d.trees[i] = root.With(tree.NewBound(unchanged), "metadata", "annotations", annotation)
		}
	}
}

// switchable gives the object the value enabled, which leaves it out when it is false.
func (b *binder) switchable(d *Draft) {
	if enabled, ok := b.addIfFree(d.key.Child("enabled"), values.Value{Description: "Render it.", Default: tree.NewBool(true), Schema: boolean()}); ok {
		d.when = append(d.when, enabled)
	}
}

// metadataTexts gives the object a hidden value for further labels or annotations of its own.
func (b *binder) metadataTexts(d *Draft, name string) {
	key := d.key.Child(name)
	if _, ok := b.addIfFree(key, values.Value{Description: "Further " + name + " of its own.", Default: tree.NewMap(), Schema: textMap(), Hidden: true}); ok {
		d.layTexts(key, "metadata", name)
	}
}
