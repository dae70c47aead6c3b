package generate

import (
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/generate/combination"
	"github.com/chartpack/chartpack/internal/generate/configure"
	"github.com/chartpack/chartpack/internal/manifest/object"
)

// applyOptions returns e with the maintainer's images, annotations, Secret modes and naming in every build.
func applyOptions(e explored) (*explored, error) {
	editor, err := newEditor(&e)
	if err != nil {
		return nil, err
	}
	source := combination.Distinct(e.sampled)
	e.profiles = slices.Clone(e.profiles)
	for i, p := range e.profiles {
		if e.profiles[i], err = e.configureProfile(p, editor, source); err != nil {
			return nil, err
		}
	}
	edited := map[*object.Object]*object.Object{}
	for _, o := range source {
		edited[o] = editor.Apply(o, o, e.home.Name)
	}
	e.sampled = replaceObjects(e.sampled, edited)
	if err := e.dropHashes(editor); err != nil {
		return nil, err
	}
	if err := e.applyNaming(); err != nil {
		return nil, err
	}
	e.images = editor.ImageFinder(e.allObjects())
	return &e, e.accountForSecrets(editor)
}

// replaceObjects leaves out the objects whose replacement is nil.
func replaceObjects(builds []combination.Build, replacements map[*object.Object]*object.Object) []combination.Build {
	replaced := make([]combination.Build, len(builds))
	for i, build := range builds {
		replaced[i].On = build.On
		for _, o := range build.Objects {
			if replacements[o] != nil {
				replaced[i].Objects = append(replaced[i].Objects, replacements[o])
			}
		}
	}
	return replaced
}

func newEditor(e *explored) (*configure.Editor, error) {
	editor := configure.New(e.allObjects(), e.scope)
	versions := strings.NewReplacer(
		// An image's tag cannot contain a plus.
		"{appVersion}", strings.ReplaceAll(e.appVersion(), "+", "_"), "{version}", strings.ReplaceAll(e.opts.Version, "+", "_"),
	)
	for _, field := range e.opts.ImageFields {
		if err := editor.AddImageField(field.Target, field.Path, field.Ignore); err != nil {
			return nil, err
		}
	}
	for _, image := range e.opts.Images {
		if err := editor.SetImage(image.Name, versions.Replace(image.Reference), e.kustomization().Images); err != nil {
			return nil, err
		}
	}
	for _, annotation := range e.opts.Annotations {
		if err := editor.Annotate(annotation.Target, annotation.Set); err != nil {
			return nil, err
		}
	}
	for _, rule := range e.opts.Secrets {
		if err := editor.SetSecretMode(rule.Target, rule.Mode); err != nil {
			return nil, err
		}
	}
	return editor, nil
}
