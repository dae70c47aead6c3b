package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/generate/bind"
	"github.com/chartpack/chartpack/internal/generate/values"
	"github.com/chartpack/chartpack/internal/manifest/image"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// bindContainerImage makes settings of the registry and repository, and overrides of the tag and digest.
func (b *binder) bindContainerImage(d *Draft, path tree.Path, key values.Key) {
	var texts []string
	for i, variant := range d.Variants {
		text := variant.Tree.At(path).Str()
		// An image that expose has taken is no longer this rule's.
		if text == "" || !isText(d.trees[i].At(path)) {
			continue
		}
		texts = append(texts, text)
		d.trees[i] = d.trees[i].Set(path, b.helpers.Print("image", bind.Root, d.ref(key), b.textOf(text)))
	}
	if len(texts) == 0 {
		return
	}
	first := image.Parse(texts[0])
	registry, repository := tree.NewString(first.Registry), tree.NewString(first.Repository)
	var sourceContent []string
	if slices.ContainsFunc(texts, func(text string) bool {
		return image.Parse(text).Name() != first.Name() || strings.Contains(text, "${")
	}) {
		registry, repository, sourceContent = tree.NewNull(), tree.NewString(""), []string{texts[0]}
	}
	add := func(name, description string, content *tree.Node, schema *values.Schema, sourceContent ...string) {
		sourceContent = slices.DeleteFunc(sourceContent, func(s string) bool { return s == "" })
		b.Registry.Add(key.Child(name), values.Value{Description: description, Default: content, Schema: schema.OrNull(), SourceContent: sourceContent})
	}
	add("registry", "The image's registry, unless global.imageRegistry is set.", registry, text())
	add("repository", "Its repository.", repository, text(), sourceContent...)
	add("tag", "Another tag. It drops the template's digest.", tree.NewString(""), values.Of(tree.String, tree.Int), first.Tag)
	add("digest", "Another digest, as sha256:...", tree.NewString(""), digest(), first.Digest)
	d.FieldValues = append(d.FieldValues, FieldValue{Key: key, Path: path, IsImage: true, derive: deriveImage})
}

func digest() *values.Schema { return values.Matching("^([a-z0-9+._-]+:[A-Za-z0-9=_-]+)?$") }

// imageSpans binds images that stand within one string.
func (b *binder) imageSpans(uses []image.Use) []bind.Span {
	var spans []bind.Span
	for _, use := range uses {
		// The helper lets nothing through that needs escaping, unless a variable brings it.
		part := bind.Part{Expr: b.helpers.Include("imageText", bind.Root, b.textOf(use.Text)), IsName: !strings.Contains(use.Text, "$")}
		spans = append(spans, bind.Span{Start: use.Offset, End: use.Offset + len(use.Text), Parts: bind.Text{part}})
	}
	return spans
}

// bindSplitImage binds each field of an image that is written in several.
func (b *binder) bindSplitImage(o *object.Object, root *tree.Node, use image.Use) *tree.Node {
	for _, piece := range use.Split {
		path := use.Path.Key(piece.Key)
		if isText(root.At(path)) {
			root = root.Set(path, b.helpers.Print("imagePart", bind.Root, bind.Quote(string(piece.Part)), b.textOf(use.Text)))
		} else if piece.Part != image.Tag {
			b.noteUnreached(o, path, "expose")
		}
	}
	return root
}

func (b *binder) noteUnreached(o *object.Object, path tree.Path, owner string) {
	note := fmt.Sprintf("global.imageRegistry and images do not reach %s of %s, as %s supplies it; users must write their registry there too", path, o, owner)
	if !slices.Contains(b.Notes, note) {
		b.Notes = append(b.Notes, note)
	}
}

// isText is true for a string that no value has taken as a whole.
func isText(n *tree.Node) bool {
	if n.Is(tree.Bound) {
		_, ok := n.Binding.(bind.Text)
		return ok
	}
	return n.Is(tree.String)
}

// hasImages also asks the profiles, whose values files may bring the chart's only image.
func (b *binder) hasImages(d *Draft) bool {
	return slices.ContainsFunc(slices.Concat(d.Variants, b.overlaysOf(d)), func(o *object.Object) bool { return len(b.Images.Scan(o).Uses) > 0 })
}

func deriveImage(c change) *tree.Node {
	from, to, value := image.Parse(c.from.Str()), image.Parse(c.to.Str()), tree.NewMap()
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
