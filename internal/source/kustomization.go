package source

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/chartpack/chartpack/internal/base/textfile"
	"github.com/chartpack/chartpack/internal/manifest/image"
)

// This file is what a build does with each kustomization before kustomize sees it.

func (d *buildDisk) readKustomization(in *input, dir string, text []byte) ([]byte, error) {
	k := in.kustomization()
	if len(k.OpenAPI) > 0 {
		if d.customSchema = true; !d.alone {
			return nil, errNeedsOwnSchema
		}
		// Waits for it, as it must be over before the schema is set.
		_ = warmUp()
	}
	if err := checkInlineYAML(in, k); err != nil {
		return nil, err
	}
	d.muteDeprecations(k)
	for _, entry := range slices.Concat(k.Images, k.ImageTags) { //nolint:staticcheck // Sources still use imageTags.
		d.kustomization.Images = append(d.kustomization.Images, image.Edit{
			Name: entry.Name, NewName: entry.NewName, NewTag: entry.NewTag, Digest: entry.Digest,
		})
	}
	for _, inline := range k.Transformers {
		docs, _ := splitDocuments(in.path, []byte(inline))
		d.noteImageTransformers(docs)
	}
	d.affixes = append(d.affixes, Affix{k.NamePrefix, k.NameSuffix})
	if d.isAtTop() {
		d.kustomization.Namespace, d.kustomization.NamePrefix, d.kustomization.NameSuffix = k.Namespace, k.NamePrefix, k.NameSuffix
	}
	return d.editKustomization(in, dir, text)
}

func (d *buildDisk) isAtTop() bool { return len(d.readings) == 1 }

// editKustomization changes the build's components, and keeps Helm's downloads out of the source.
func (d *buildDisk) editKustomization(in *input, dir string, text []byte) (_ []byte, err error) {
	k, edited := *in.kustomization(), false
	if d.project.opts.EnableHelm {
		if edited, err = d.divertCharts(filepath.Dir(in.path), &k); err != nil {
			return nil, err
		}
	}
	changed, err := d.changeComponents(in, dir, &k)
	if err != nil || !edited && !changed {
		return text, err
	}
	return json.Marshal(k)
}

// checkInlineYAML applies the limit on aliases to the YAML that a kustomization contains as text.
func checkInlineYAML(in *input, k *types.Kustomization) error {
	texts := slices.Concat(k.Transformers, k.Generators, k.Validators)
	for _, patch := range slices.Concat(k.Patches, k.PatchesJson6902) { //nolint:staticcheck // Sources still use these.
		texts = append(texts, patch.Patch)
	}
	for _, patch := range k.PatchesStrategicMerge { //nolint:staticcheck // Sources still use these.
		texts = append(texts, string(patch))
	}
	for _, text := range texts {
		if !textfile.MayAlias([]byte(text)) {
			continue
		}
		if _, err := clean("inline YAML", []byte(text), &budget{}); err != nil {
			first, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
			return textfile.Errorf(displayPath(in.path), in.lineWith(first), "%v", err)
		}
	}
	return nil
}

func (d *buildDisk) noteImageTransformers(docs []document) {
	const kind = "ImageTagTransformer"
	for _, doc := range docs {
		if !bytes.Contains(doc.text, []byte(kind)) {
			continue
		}
		// Kustomize reports what does not parse.
		manifests, _ := doc.manifests(&budget{})
		for _, m := range manifests {
			if m.Kind == kind {
				entry := m.Tree.Get("imageTag")
				edit := image.Edit{Name: entry.Str("name"), NewName: entry.Str("newName"), NewTag: entry.Str("newTag"), Digest: entry.Str("digest")}
				d.kustomization.Images = append(d.kustomization.Images, edit)
			}
		}
	}
}

// muteDeprecations mutes stderr, where kustomize is about to print them, until it reads another kind of file.
// They do not matter to a chart.
func (d *buildDisk) muteDeprecations(k *types.Kustomization) {
	if len(*k.CheckDeprecatedFields()) > 0 && d.releaseMute == nil {
		d.releaseMute = muteStderr()
	}
}

func (d *buildDisk) unmute() {
	if d.releaseMute != nil {
		d.releaseMute()
		d.releaseMute = nil
	}
}
