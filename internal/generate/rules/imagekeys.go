package rules

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/chartpack/chartpack/internal/base/textfmt"
	"github.com/chartpack/chartpack/internal/generate/bind"
	"github.com/chartpack/chartpack/internal/generate/values"
	"github.com/chartpack/chartpack/internal/manifest/image"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

const imagesSection = "images"

// distinctImage is one reference, however often the source names it.
type distinctImage struct {
	image.Reference
	// owner and object are those of its first use.
	owner, object string
	// rank is lowest for a container's image that needs no feature.
	rank int
}

// notInSource is the lowest rank of an image that only a feature or profile has.
const notInSource = 2

// declareImages gives each distinct image its values, which the image helper then finds by the image's text.
func (b *binder) declareImages() {
	found := b.distinctImages()
	if len(found) == 0 || !b.isFree(values.Key{imagesSection}) {
		return
	}
	byKey := imageKeys(found)
	var keys []bind.Argument
	for _, name := range slices.Sorted(maps.Keys(byKey)) {
		key, ref := values.Key{imagesSection, name}, byKey[name].Reference
		b.Registry.Describe(key, ref.String())
		add := func(name, description string, schema *values.Schema) {
			b.Registry.Add(key.Child(name), values.Value{Description: description, Default: tree.NewString(""), Schema: schema.OrNull(), Hidden: true})
		}
		add("registry", "Another registry, unless global.imageRegistry is set.", text())
		add("repository", "Another repository.", text())
		add("tag", "Another tag. It drops the source's digest.", values.Of(tree.String, tree.Int))
		add("digest", "Another digest, as sha256:...", digest())
		keys = append(keys, bind.Argument{Name: name, Value: bind.Quote(ref.String())})
	}
	preparations := []bind.Expr{b.helpers.Include("prepareImages", bind.Root, bind.Dict(keys...))}
	replaced := b.retaggedImages()
	for _, img := range found {
		// An image that the plain source has elsewhere answers to its own key alone.
		if original, ok := replaced[img.String()]; ok && img.rank >= notInSource {
			preparations = append(preparations, b.helpers.Include("inheritImage", bind.Root, bind.Quote(original), bind.Quote(img.String())))
		}
	}
	// They come first, as other preparations render objects.
	b.Preparations = slices.Insert(b.Preparations, 0, preparations...)
}

// retaggedImages returns, for each image that a feature or profile puts in the place of another version, that version.
func (b *binder) retaggedImages() map[string]string {
	replaced := map[string]string{}
	for _, d := range b.Drafts {
		variants := slices.Concat(d.Variants, b.overlaysOf(d))
		if len(variants) == 1 {
			continue
		}
		originals := b.Images.Scan(variants[max(d.In[0], 0)]).Uses
		for _, variant := range variants {
			uses := b.Images.Scan(variant).Uses
			for _, original := range originals {
				if slices.ContainsFunc(uses, func(use image.Use) bool { return use.Owner == original.Owner && use.Text == original.Text }) {
					continue
				}
				for _, use := range uses {
					if use.Owner == original.Owner && image.Parse(use.Text).Name() == image.Parse(original.Text).Name() {
						replaced[use.Text] = original.Text
					}
				}
			}
		}
	}
	return replaced
}

// distinctImages leaves out those with placeholders, whose variables already change them.
func (b *binder) distinctImages() []distinctImage {
	byText := map[string]distinctImage{}
	for _, d := range b.Drafts {
		for i, variant := range slices.Concat(d.Variants, b.overlaysOf(d)) {
			for _, use := range b.Images.Scan(variant).Uses {
				// A profile changes such an image through the container's own values.
				if i >= len(d.Variants) && use.Declared {
					continue
				}
				rank := 0
				if !use.IsContainer() {
					rank++
				}
				if d.In[0] != i {
					rank += notInSource
				}
				if earlier, seen := byText[use.Text]; image.IsWellFormed(use.Text) && (!seen || rank < earlier.rank) {
					byText[use.Text] = distinctImage{image.Parse(use.Text), use.Owner, d.BaseName, rank}
				}
			}
		}
	}
	return slices.SortedFunc(maps.Values(byText), func(a, b distinctImage) int {
		return cmp.Or(cmp.Compare(a.rank, b.rank), strings.Compare(a.object, b.object), strings.Compare(a.owner, b.owner), strings.Compare(a.String(), b.String()))
	})
}

// imageKeys gives each image the first of its possible keys that no image of its own or a lower rank wants. They are sorted by rank.
func imageKeys(images []distinctImage) map[string]distinctImage {
	byKey, wishes := map[string]distinctImage{}, map[string][]distinctImage{}
	for _, img := range images {
		for _, key := range img.possibleKeys(images) {
			wishes[key] = append(wishes[key], img)
		}
	}
	for _, img := range images {
		keys := img.possibleKeys(images)
		key := keys[len(keys)-1]
		if i := slices.IndexFunc(keys, func(key string) bool {
			return !slices.ContainsFunc(wishes[key], func(other distinctImage) bool { return other != img && other.rank <= img.rank })
		}); i >= 0 {
			key = keys[i]
		}
		for n, stem := 2, key; byKey[key].Repository != ""; n++ {
			key = stem + "-" + strconv.Itoa(n)
		}
		byKey[key] = img
	}
	return byKey
}

// possibleKeys goes from the last part of the path to all of it, and then adds what names the image. None has the tag, which changes with each release.
func (img distinctImage) possibleKeys(all []distinctImage) []string {
	var keys []string
	add := func(parts ...string) {
		words := strings.FieldsFunc(strings.Join(parts, "-"), func(r rune) bool { return r != '_' && !textfmt.IsAlphanumeric(r) })
		keys = append(keys, cmp.Or(strings.Join(words, "-"), "image"))
	}
	parts := strings.Split(img.Name(), "/")
	last := parts[len(parts)-1]
	add(last)
	if !slices.ContainsFunc(all, func(other distinctImage) bool {
		return other != img && other.Name() == img.Name() && other.rank <= img.rank
	}) {
		for from := len(parts) - 2; from >= 0; from-- {
			add(parts[from:]...)
		}
	}
	add(last, img.owner)
	add(last, img.object, img.owner)
	return keys
}
