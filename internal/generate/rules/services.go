package rules

import (
	"cmp"

	"github.com/chartpack/chartpack/internal/generate/bind"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

func (b *binder) bindService(d *Draft) {
	key, path := d.key.Child("type"), tree.Keys("spec", "type")
	f := field{path: path, key: key, description: "ClusterIP, NodePort or LoadBalancer.", schema: serviceType(), common: true}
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
