package chart

import (
	"slices"

	"github.com/chartpack/chartpack/internal/generate/configure"
	"github.com/chartpack/chartpack/internal/generate/variant"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

func homeNamespaceIn(objects []*object.Object, name string) *object.Object {
	if i := slices.IndexFunc(objects, func(o *object.Object) bool { return configure.IsHomeNamespace(o, name) }); i >= 0 {
		return objects[i]
	}
	return nil
}

// findNamespaceNeeds notes what each feature and profile adds to its Namespace, which no chart renders.
func (b *builder) findNamespaceNeeds() {
	b.namespaceNeeds = map[int]string{}
	note := func(number int, what string, objects []*object.Object, name string) {
		if gained := b.gainedMetadata(homeNamespaceIn(objects, name)); len(gained.Fields) > 0 {
			b.namespaceNeeds[number] = "A chart cannot own its namespace, so give it this metadata yourself: " + tree.Flow(gained)
			b.notef("%s gives the Namespace %s, which no chart renders, the metadata %s; its values tell consumers to set that", what, name, tree.Flow(gained))
		}
	}
	for number, feature := range b.features {
		for _, w := range b.sampled {
			if w.On == variant.Only(number) {
				note(number, "the feature "+feature.Name, w.Objects, b.home.Name)
			}
		}
	}
	for i, p := range b.profiles {
		note(len(b.features)+i, "the profile "+p.Name, p.Wanted(), p.Namespace)
	}
}

// gainedMetadata returns the labels and annotations of a Namespace that the source's own lacks.
func (b *builder) gainedMetadata(namespace *object.Object) *tree.Node {
	gained := tree.NewMap()
	if namespace == nil {
		return gained
	}
	for _, group := range []string{"labels", "annotations"} {
		for _, field := range namespace.Tree.Entries("metadata", group) {
			if b.homeObject == nil || !tree.Equal(field.Value, b.homeObject.Tree.Get("metadata", group, field.Key)) {
				gained = gained.With(field.Value, group, field.Key)
			}
		}
	}
	return gained
}
