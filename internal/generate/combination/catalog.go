// Package world builds a source under combinations of its features, and lines up the objects of those builds.
package combination

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/chartpack/chartpack/internal/generate/variant"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// Build is what the source builds with some switches on.
type Build struct {
	On      variant.Switches
	Objects []*object.Object
	// Identities, if set, stands in for Identify where objects have other names than in the other worlds.
	Identities []object.ID
}

// Entry is one object across worlds. It embeds its first form.
type Entry struct {
	*object.Object
	// Identity is what Identify gives for it.
	Identity object.ID
	// Forms are its distinct contents.
	Forms []*object.Object
	// In holds, for each world, the index of its form there, or Absent.
	In []int
}

// Absent marks a world that lacks an object.
const Absent = -1

// Identify returns identities by which the objects of one world are known in
// others: no namespace counts as home, and a generator's hash does not count
// unless it is all that tells two objects apart.
func Identify(home string, objects []*object.Object) []object.ID {
	ids := make([]object.ID, len(objects))
	count := make(map[object.ID]int, len(objects))
	for i, o := range objects {
		ids[i] = object.ID{Group: o.Group, Kind: o.Kind, Namespace: cmp.Or(o.Namespace, home), Name: o.BaseName}
		count[ids[i]]++
	}
	for i, o := range objects {
		if count[ids[i]] > 1 {
			ids[i].Name = o.Name
		}
	}
	return ids
}

// Catalog lines up the objects of worlds, in the order in which they first appear.
func Catalog(home string, worlds []Build) ([]*Entry, error) {
	var entries []*Entry
	byID := map[object.ID]*Entry{}
	for w, world := range worlds {
		if world.Identities == nil {
			world.Identities = Identify(home, world.Objects)
		}
		for i, id := range world.Identities {
			o, entry := world.Objects[i], byID[id]
			if entry == nil {
				entry = &Entry{Object: o, Identity: id, In: slices.Repeat([]int{Absent}, len(worlds))}
				byID[id], entries = entry, append(entries, entry)
			}
			if entry.In[w] != Absent {
				return nil, fmt.Errorf("%s and %s are one object once they are installed in %s; remove or rename one",
					entry.Forms[entry.In[w]], o, home)
			}
			entry.In[w] = slices.IndexFunc(entry.Forms, func(form *object.Object) bool { return tree.Equal(form.Tree, o.Tree) })
			if entry.In[w] == Absent {
				entry.In[w], entry.Forms = len(entry.Forms), append(entry.Forms, o)
			}
		}
	}
	return entries, nil
}

// Samples returns, for each world, the tree that stands for the entry's form there.
func (e *Entry) Samples(worlds []Build, treeOf func(form int) *tree.Node) []variant.Sample {
	samples := make([]variant.Sample, len(worlds))
	for w, form := range e.In {
		if samples[w].On = worlds[w].On; form != Absent {
			samples[w].Node = treeOf(form)
		}
	}
	return samples
}

// Distinct returns the objects of all worlds, each once where worlds share it.
func Distinct(worlds []Build) []*object.Object {
	var objects []*object.Object
	seen := map[*object.Object]bool{}
	for _, world := range worlds {
		for _, o := range world.Objects {
			if !seen[o] {
				seen[o], objects = true, append(objects, o)
			}
		}
	}
	return objects
}
