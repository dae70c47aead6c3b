package rules

import (
	"slices"

	"github.com/chartpack/chartpack/internal/generate/bind"
	"github.com/chartpack/chartpack/internal/generate/values"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

var crdsKey = values.Key{"crds"}

func (b *binder) bindCRD(d *Draft) {
	d.when = append(d.when, bind.Value(crdsKey.Child("enabled")))
	b.once(crdsKey.Child("enabled"), values.Value{
		Description: "Install the CustomResourceDefinitions. Turn this off for a second release in one cluster.",
		Default:     tree.NewBool(true), Schema: boolean(),
	})
	// They are in a subchart of this name, and Helm gives every subchart the global values.
	b.Registry.Admit("crds", "global")
	constant := d.presence == "" && len(d.trees) == 1 && len(d.overrides) == 0
	if d.Static = b.StaticCRDs && constant && !slices.ContainsFunc(d.trees, (*tree.Node).HasBindings); d.Static {
		d.StaticObject = d.WithTree(d.trees[0])
		return
	}
	b.once(crdsKey.Child("keep"), values.Value{
		Description: "Leave the CRDs on uninstall. Deleting a CRD deletes every object of its kind.",
		Default:     tree.NewBool(true), Schema: boolean(),
	})
	for _, name := range []string{"labels", "annotations"} {
		b.once(crdsKey.Child(name), values.Value{
			Description: "Further " + name + " for the CRDs.", Default: tree.NewMap(), Schema: textMap(),
		})
		d.texts = append(d.texts, bind.Argument{Name: "metadata." + name, Value: bind.Value(crdsKey.Child(name))})
	}
}
