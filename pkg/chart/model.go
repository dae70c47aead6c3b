package chart

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/generate/combination"
	"github.com/chartpack/chartpack/internal/generate/configure"
	"github.com/chartpack/chartpack/internal/generate/profile"
	"github.com/chartpack/chartpack/internal/generate/rules"
	"github.com/chartpack/chartpack/internal/generate/variables"
	"github.com/chartpack/chartpack/internal/generate/variant"
	"github.com/chartpack/chartpack/internal/manifest/namespace"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/source"
)

// model is what the source builds, as the maintainer configured it.
type model struct {
	home namespace.Home
	// homeObject is the source's own Namespace, which no chart renders.
	homeObject *object.Object
	// namespaceNeeds says, by the number of a switch, what its consumer must do to the namespace.
	namespaceNeeds map[int]string
	features       combination.Features
	// sampled are the combinations of features that templates are made from; heldOut ones only check them.
	sampled, heldOut []combination.Build
	profiles         []*profile.Profile
	// worlds is sampled, and then one for each profile.
	worlds    []combination.Build
	subjects  []rules.Subject
	editor    *configure.Editor
	variables *variables.Set
	finder    *namespace.Finder
	unruled   []string
}

func (b *builder) readSource(ctx context.Context) error {
	b.sampled = []combination.Build{{}}
	if b.set != nil {
		if err := b.explore(ctx); err != nil {
			return err
		}
		b.findNamespaceNeeds()
	}
	if err := b.configure(); err != nil {
		return err
	}
	declarations := map[string]variables.Declaration{}
	for pattern, variable := range b.opts.Variables {
		declarations[pattern] = variables.Declaration(variable)
	}
	var err error
	if b.variables, err = variables.Discover(declarations, b.allObjects()); err != nil {
		return err
	}
	return b.lineUp()
}

// lineUp places the profiles among the worlds, and finds the objects of them all.
func (b *builder) lineUp() error {
	b.worlds, b.subjects = slices.Clone(b.sampled), nil
	for i, p := range b.profiles {
		p.Place(variant.Only(len(b.features)+i), b.sampled, func(o *object.Object) bool {
			return configure.HasStandIns(o) || b.variables.Fill(o) != o
		})
		b.worlds = append(b.worlds, p.World)
	}
	b.finder = namespace.NewFinder(b.home.Name, combination.Distinct(b.worlds))
	return b.findSubjects()
}

// explore builds the source with its features, and reads its overlays.
func (b *builder) explore(ctx context.Context) error {
	base := b.set.Objects()
	var err error
	if b.home, err = namespace.Choose(b.opts.HomeNamespace, b.set.Kustomization().Namespace, base); err != nil {
		return err
	}
	b.homeObject = homeNamespaceIn(base, b.home.Name)
	for _, feature := range b.opts.Features {
		b.features = append(b.features, combination.Feature(feature))
	}
	if err := b.features.Check(); err != nil {
		return err
	}
	if len(b.features) > 0 {
		b.step(ctx, "building the combinations of features")
	}
	explorer := combination.Explorer{Home: b.home.Name, Base: base, Features: b.features}
	explorer.Builder = func(ctx context.Context, components []string) ([]*object.Object, error) {
		set, err := b.set.WithComponents(ctx, components)
		if err != nil {
			return nil, err
		}
		return set.Objects(), nil
	}
	b.sampled, b.heldOut, err = explorer.Explore(ctx)
	for _, p := range b.opts.Profiles {
		b.profiles = append(b.profiles, profile.New(p.Name, source.Unwrap(p.Overlay), b.set, b.home.Name))
	}
	return err
}

// defaultObjects returns what the source builds with the features that are on by default.
func (b *builder) defaultObjects() []*object.Object {
	return b.sampled[slices.IndexFunc(b.sampled, func(w combination.Build) bool { return w.On == b.features.Defaults() })].Objects
}

// allObjects returns every object that the source can build.
func (b *builder) allObjects() []*object.Object {
	objects := combination.Distinct(b.sampled)
	for _, p := range b.profiles {
		objects = append(objects, p.Objects()...)
	}
	return objects
}

// configure applies the options that change objects, to every world.
func (b *builder) configure() error {
	if err := b.setUpEditor(); err != nil {
		return err
	}
	unruled := map[string]bool{}
	for _, p := range b.profiles {
		for _, secret := range p.Configure(b.editor, b.sampled[0].Objects) {
			unruled["Secret/"+secret.BaseName] = true
		}
	}
	edited := map[*object.Object]*object.Object{}
	for _, o := range combination.Distinct(slices.Concat(b.sampled, b.heldOut)) {
		edited[o] = b.editor.Apply(o, o, b.home.Name)
		if configure.HoldsData(o) && b.editor.SecretMode(o) == "" {
			unruled["Secret/"+o.BaseName] = true
		}
	}
	b.unruled = slices.Sorted(maps.Keys(unruled))
	for _, worlds := range [][]combination.Build{b.sampled, b.heldOut} {
		for i, w := range worlds {
			worlds[i].Objects = nil
			for _, o := range w.Objects {
				if edited[o] != nil {
					worlds[i].Objects = append(worlds[i].Objects, edited[o])
				}
			}
		}
	}
	return nil
}

func (b *builder) setUpEditor() error {
	b.editor = configure.New(b.allObjects())
	versions := strings.NewReplacer(
		// An image's tag cannot hold a plus.
		"{appVersion}", strings.ReplaceAll(b.appVersion(), "+", "_"), "{version}", strings.ReplaceAll(b.opts.Version, "+", "_"),
	)
	for _, image := range b.opts.Images {
		if err := b.editor.SetImage(image.Name, versions.Replace(image.Reference), b.kustomization().Images); err != nil {
			return err
		}
	}
	for _, annotation := range b.opts.Annotations {
		if err := b.editor.Annotate(annotation.Target, annotation.Set); err != nil {
			return err
		}
	}
	for _, rule := range b.opts.Secrets {
		if err := b.editor.RuleOnSecrets(rule.Target, string(rule.Mode)); err != nil {
			return err
		}
	}
	return nil
}

func (b *builder) kustomization() source.Kustomization {
	if b.set == nil {
		return source.Kustomization{}
	}
	return b.set.Kustomization()
}
