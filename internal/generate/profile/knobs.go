package profile

import (
	"slices"

	"github.com/chartpack/chartpack/internal/generate/rules"
	"github.com/chartpack/chartpack/internal/manifest/image"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// invert returns the value that makes a knob turn the object have into want, or nil if it cannot or need not.
func invert(knob rules.Knob, have, want *tree.Node) *tree.Node {
	from, to := have.At(knob.Path), want.At(knob.Path)
	if tree.Equal(from, to) {
		return nil
	}
	if owner := knob.Path.LastItem(); have.At(owner) == nil || want.At(owner) == nil {
		return nil
	}
	switch knob.Kind {
	case rules.Setting:
		return difference(from, to)
	case rules.Override:
		if to == nil {
			return nil
		}
		return difference(from, to)
	case rules.Texts:
		return difference(tree.NewMap(slices.Clone(from.Entries())...), tree.NewMap(slices.Clone(to.Entries())...))
	case rules.Appended:
		if n := len(from.List()); n < len(to.List()) && slices.EqualFunc(from.List(), to.Items[:n], tree.Equal) {
			return tree.NewList(to.Items[n:]...)
		}
	case rules.Image:
		return invertImage(image.Parse(from.Str()), image.Parse(to.Str()))
	case rules.Env:
		return byName(from, to, envValue)
	case rules.Ports:
		return byName(from, to, func(port *tree.Node) *tree.Node { return port.Get("containerPort") })
	case rules.Mounts:
		volumes := knob.Path[:len(knob.Path)-3].Key("volumes")
		return byName(from, to, func(mount *tree.Node) *tree.Node {
			for _, source := range want.At(volumes.Named(mount.Str("name"))).Entries() {
				mount = mount.With(source.Value, source.Key)
			}
			return mount.With(nil, "name")
		})
	}
	return nil
}

// difference is what Helm must merge over from to get to: maps by key, with null to remove.
func difference(from, to *tree.Node) *tree.Node {
	switch {
	case tree.Equal(from, to):
		return nil
	case to == nil:
		return tree.NewNull()
	}
	return tree.MergePatch(from, to)
}

func invertImage(from, to image.Reference) *tree.Node {
	value := tree.NewMap()
	set := func(key, text string, differs bool) {
		if differs {
			value = value.With(tree.NewString(text), key)
		}
	}
	set("registry", to.Registry, from.Registry != to.Registry)
	set("repository", to.Repository, from.Repository != to.Repository)
	set("tag", to.Tag, from.Tag != to.Tag && to.Tag != "")
	set("digest", to.Digest, to.Digest != "" && (from.Digest != to.Digest || from.Tag != to.Tag))
	return value
}

func envValue(variable *tree.Node) *tree.Node {
	if source := variable.Get("valueFrom"); source != nil {
		return source
	}
	return variable.Get("value")
}

// byName maps the name of each item that differs to its value, and of each that is gone to null.
func byName(from, to *tree.Node, valueOf func(item *tree.Node) *tree.Node) *tree.Node {
	changed := tree.NewMap()
	for _, item := range slices.Concat(from.List(), to.List()) {
		name := item.Str("name")
		named := tree.Path{}.Named(name)
		switch wanted := to.At(named); {
		case name == "" || tree.Equal(from.At(named), wanted):
		case wanted == nil:
			changed = changed.With(tree.NewNull(), name)
		case from.At(named) == nil || !tree.Equal(valueOf(from.At(named)), valueOf(wanted)):
			changed = changed.With(valueOf(wanted), name)
		}
	}
	return changed
}
