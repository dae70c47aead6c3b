package rules

import (
	"cmp"
	"fmt"

	"github.com/chartpack/chartpack/internal/generate/bind"
	"github.com/chartpack/chartpack/internal/generate/configure"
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

func (b *binder) bindRBAC(d *Draft) {
	d.when = append(d.when, b.once(values.Key{"rbac", "create"}, values.Value{
		Description: "Create the roles and their bindings.", Default: tree.NewBool(true), Schema: boolean(),
	}))
	if d.GroupKind() == kinds.ClusterRole || d.GroupKind() == kinds.ClusterRoleBinding {
		b.once(clusterNameSuffix, values.Value{
			Description: "Ends the names of the ClusterRoles and ClusterRoleBindings, such as -blue, so that a second release fits in the cluster.",
			Default:     tree.NewString(""), Schema: values.Matching("^[A-Za-z0-9:._-]*$").Or(tree.Int),
		})
	}
}

func (b *binder) bindServiceAccount(d *Draft) {
	b.creatable(d, "Create the ServiceAccount. Turn this off to use an existing one, by name.")
	if d.hasPlainName() {
		b.Registry.Add(d.key.Child("name"), values.Value{
			Description: "Its name. Pods and role bindings follow it.",
			Default:     tree.NewString(d.Name), Schema: values.Matching("^[a-z0-9][a-z0-9.-]*$"),
		})
		d.reach(d.key.Child("name"), tree.Keys("metadata", "name"), deriveOverride)
	}
	b.annotations(d, "Further annotations, such as a cloud identity.")
}

func (b *binder) bindService(d *Draft) {
	key, path := d.key.Child("type"), tree.Keys("spec", "type")
	f := field{path: path, key: key, description: "ClusterIP, NodePort or LoadBalancer.", schema: serviceType()}
	original := cmp.Or(d.Tree.Str("spec", "type"), "ClusterIP")
	if d.Tree.At(path) == nil {
		f.blank, f.provided = tree.NewString(original), bind.Call("ne", bind.Value(key), bind.Quote(original))
	}
	b.setting(d, f)
	retyped := bind.Value(key)
	if b.Registry.Default(key).Is(tree.String) {
		retyped = bind.Call("ne", bind.Value(key), bind.Quote(original))
	}
	b.step(d, "fitServiceType", retyped)
	b.annotations(d, "Further annotations, such as a load balancer's settings.")
}

// dataKeys shows which keys an object's data has, but not their content.
func dataKeys(d *Draft, fields ...string) []string {
	var keys []string
	for _, name := range fields {
		for _, f := range d.Tree.Entries(name) {
			keys = append(keys, tree.Spell(f.Key)+": ...")
		}
	}
	return keys
}

func (b *binder) bindConfigMap(d *Draft) {
	b.texts(d, d.key.Child("data"), "Data by key; null removes a key. A change restarts the pods that use it.",
		dataKeys(d, "data", "binaryData"), "data")
}

func (b *binder) bindSecret(d *Draft) {
	b.creatable(d, "Create the Secret. Turn this off to use your own, under the same name.")
	key := d.key.Child("stringData")
	required := tree.NewMap()
	for i, variant := range d.Variants {
		for _, f := range variant.Tree.Entries("stringData") {
			if f.Value.Text != configure.PlaceholderValue {
				continue
			}
			message := fmt.Sprintf("%s is required: set it, or set %s=false and create the Secret %s yourself",
				key.Child(f.Key), d.key.Child("create"), variant.Name)
			value := bind.Call("required", bind.Quote(message), bind.Value(key.Child(f.Key)))
			d.trees[i] = d.trees[i].With(b.helpers.Print("json", b.helpers.Include("text", value)), "stringData", f.Key)
			required = required.With(tree.NewString(""), f.Key)
			b.PlaceholderValues = b.PlaceholderValues.With(tree.NewString(configure.PlaceholderValue), key.Child(f.Key)...)
		}
	}
	if len(required.Fields) == 0 {
		b.texts(d, key, "Data by key, as plain text; null removes a key.", dataKeys(d, "data", "stringData"), "stringData")
		return
	}
	b.Registry.Add(key, values.Value{Description: "Data by key, as plain text. Required.", Default: required, Schema: values.MapOf(scalar())})
	// The template places the required keys, each only under the features that have it.
	further := []bind.Expr{bind.Value(key)}
	for _, f := range required.Fields {
		further = append(further, bind.Quote(f.Key))
	}
	d.texts = append(d.texts, bind.Argument{Name: "stringData", Value: bind.Call("omit", further...)})
}

func (b *binder) bindClaim(d *Draft) {
	b.setting(d, field{
		path: tree.Keys("spec", "resources", "requests", "storage"), key: d.key.Child("size"),
		description: "The size of the volume.", schema: values.Of(tree.String, tree.Float),
	})
	b.class(d, "volume.beta.kubernetes.io/storage-class", field{
		path: tree.Keys("spec", "storageClassName"), key: d.key.Child("storageClassName"),
		description: `Its StorageClass: null for the cluster's default, "" for none.`, schema: text(),
	})
}

func (b *binder) bindIngress(d *Draft) {
	b.class(d, "kubernetes.io/ingress.class", field{
		path: tree.Keys("spec", "ingressClassName"), key: d.key.Child("className"),
		description: "Its IngressClass: null for the cluster's default.", schema: text(),
	})
	b.annotations(d, "Further annotations, such as the ingress controller's settings.")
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
