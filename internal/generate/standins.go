package generate

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/generate/chartdir"
	"github.com/chartpack/chartpack/internal/generate/combination"
	"github.com/chartpack/chartpack/internal/generate/configure"
	"github.com/chartpack/chartpack/internal/generate/drift"
	"github.com/chartpack/chartpack/internal/generate/findings"
	"github.com/chartpack/chartpack/internal/generate/profile"
	"github.com/chartpack/chartpack/internal/generate/secretcopy"
	"github.com/chartpack/chartpack/internal/generate/templated"
	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/helm/chartmeta"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// A stand-in is an object of the starter, or of a subchart, that has the identity of one of the source's.
// The source's is then stood in for: it is not generated, and the stand-in is held to it.

// identity is what an object of the source and its stand-in have in common, but for the name that naming gives it.
func (e *explored) identity(o *object.Object) object.ID {
	return object.ID{Group: o.Group, Kind: o.Kind, Namespace: drift.NamespaceOf(o, e.home.Name), Name: o.BaseName}
}

// identityInChart is the identity that a stand-in for the source's object would have.
func (e *explored) identityInChart(o *object.Object) object.ID {
	id := e.identity(o)
	if e.naming != nil && e.naming.NameOf(o) != nil {
		id.Name = e.naming.NameIn(e.naming.Own, e.naming.NameOf(o))
	}
	return id
}

// isStoodIn reports whether the starter renders the source's object, which may be in an overlay's namespace.
func (e *explored) isStoodIn(o *object.Object) bool {
	if len(e.stoodIn) == 0 || o == nil {
		return false
	}
	id := e.identity(o)
	if slices.ContainsFunc(e.profiles, func(p *profile.Profile) bool { return p.Namespace == id.Namespace }) && !e.stoodIn[id] {
		id.Namespace = ""
	}
	return e.stoodIn[id]
}

// templateOf returns what the config's templates say of the source's object, or nil.
func (e *explored) templateOf(o *object.Object) *templated.Entry {
	for i, entry := range e.opts.Templates {
		if target, err := object.ParseTarget(entry.Target); err == nil && target.In(e.scope).Matches(o) {
			return &e.opts.Templates[i]
		}
	}
	return nil
}

// pair finds the source's objects for which one of the starter's stands in. Hashed are those among them whose
// stand-ins lack the generator's hash.
func (e *explored) pair(ofStarter []helm.Manifest) (stoodIn map[object.ID]bool, hashed []configure.Withheld) {
	names := map[object.ID]string{}
	for _, manifest := range ofStarter {
		names[e.identity(manifest.Object)] = manifest.Name
	}
	stoodIn = map[object.ID]bool{}
	for _, o := range e.allObjects() {
		if name := names[e.identityInChart(o)]; name != "" && e.templateOf(o) == nil {
			if stoodIn[e.identity(o)] = true; o.Name != o.BaseName && o.Name != name {
				hashed = append(hashed, configure.Withheld{Secret: o})
			}
		}
	}
	return stoodIn, hashed
}

// withoutHashes returns e as if the generators of those objects added no hash.
func (e explored) withoutHashes(hashed []configure.Withheld) explored {
	unhasher, edited := configure.NewUnhasher(hashed, e.allObjects()), map[*object.Object]*object.Object{}
	for _, o := range combination.Distinct(e.sampled) {
		edited[o] = unhasher.Apply(o)
	}
	e.sampled, e.profiles = replaceObjects(e.sampled, edited), slices.Clone(e.profiles)
	for i, p := range e.profiles {
		e.profiles[i] = p.Edited(func(o *object.Object, _ string) *object.Object { return unhasher.Apply(o) })
	}
	return e
}

// forgetStoodInSecrets withdraws what was found of objects that do not ship. A copy of their data in one that does still counts.
func (e *explored) forgetStoodInSecrets() {
	use := &e.secrets
	use.found = e.withoutStoodIn(use.found)
	var withheld []secretcopy.Data
	for _, data := range use.editor.SecretData() {
		if data.Mode == "" && e.isStoodIn(data.Secret) {
			use.withoutMode = slices.DeleteFunc(use.withoutMode, func(name string) bool { return name == secretName(data) })
			use.kept = slices.DeleteFunc(use.kept, func(text string) bool { return text == data.Text })
		} else if !slices.Contains(use.kept, data.Text) {
			withheld = append(withheld, searchedData(data))
		}
	}
	use.finder = e.finderOf(withheld)
	// The starter's own copy of such a credential needs a finding of its own.
	if len(use.found) == 0 {
		use.reported, use.copied = nil, nil
	}
}

// withoutStoodIn leaves out the findings about objects of the source that are stood in for.
func (e *explored) withoutStoodIn(found []findings.Finding) []findings.Finding {
	return slices.DeleteFunc(found, func(f findings.Finding) bool { return e.isStoodIn(f.Object) })
}

// withoutHandWritten also leaves out those about the objects under templates.
func (e *explored) withoutHandWritten(found []findings.Finding) []findings.Finding {
	return slices.DeleteFunc(e.withoutStoodIn(found), func(f findings.Finding) bool {
		return f.Object != nil && e.templateOf(f.Object) != nil
	})
}

// starterObjects renders the starter by itself, if the config says that it may have stand-ins. A starter that needs the
// rest of the chart gives nothing here, and a render of the whole shows its stand-ins, or its fault.
func (e *explored) starterObjects() (objects []helm.Manifest) {
	if e.source == nil || e.opts.Drift == "" && !e.opts.isPlain() ||
		!e.starter.HasOwnLogic() && !e.starter.Has("crds") && len(e.subcharts) == 0 {
		return nil
	}
	chart, err := e.starterAlone()
	if err != nil {
		return nil
	}
	switches, sets := tree.NewMap(), e.heldSets()
	for _, feature := range e.opts.Features {
		switches = switches.With(tree.NewBool(feature.Default), "features", feature.Name, "enabled")
		if e.starter.Mentions("features") {
			sets = append(sets, tree.NewMap().With(tree.NewBool(!feature.Default), "features", feature.Name, "enabled"))
		}
	}
	under := withSubchartPlaceholderValues(tree.Overlay(switches, e.opts.Values.Required), e.subcharts, e.starter.Values())
	opts := helm.RenderOptions{
		Release: chartmeta.ReleaseName(e.opts.Name), Namespace: e.home.Name, SkipSchema: true,
		APIVersions: e.apiVersions(), KubeVersion: e.opts.Values.KubeVersion,
	}
	if e.opts.Naming != nil {
		opts.Release = e.opts.Naming.Release
	}
	for _, set := range sets {
		opts.Values = helm.AsValues(tree.Overlay(under, set))
		if output, err := chart.Render(opts); err == nil {
			manifests, _ := e.parseForeign(slices.Concat(output.Documents, output.CRDFiles))
			objects = append(objects, manifests...)
		}
	}
	return objects
}

func (e *explored) starterAlone() (*helm.Chart, error) {
	folder, metadata := chartdir.New(e.opts.Name, e.starter), *e.starter.Metadata
	metadata.APIVersion, metadata.Name, metadata.Version, metadata.AppVersion = "v2", e.opts.Name, e.opts.Version, e.chartAppVersion()
	metadata.Dependencies, metadata.Annotations = slices.Clone(metadata.Dependencies), map[string]string{}
	maps.Copy(metadata.Annotations, e.starter.Metadata.Annotations)
	if n := e.opts.Naming; n != nil {
		metadata.Annotations[chartmeta.NamingAnnotation] = chartmeta.Naming{
			Release: n.Release, Name: n.Name, Fullname: n.Fullname,
		}.Annotation()
	}
	for _, s := range e.subcharts {
		own := s.chart.Metadata()
		if file := "charts/" + chartmeta.PackageName(own.Name, own.Version); !s.Disabled && !folder.Has(file) {
			folder.Add(file, s.Package, "the dependency "+s.key())
		}
		if !s.Disabled {
			metadata.Dependencies = append(metadata.Dependencies, &helm.Dependency{
				Name: own.Name, Version: own.Version, Alias: s.Alias, Condition: s.Condition,
			})
		}
	}
	folder.Add("Chart.yaml", chartdir.MetadataFile(&metadata), "the chart")
	folder.AddHelpers()
	files, err := folder.Files()
	if err != nil {
		return nil, err
	}
	chart, err := helm.FromFiles(files)
	if err != nil {
		return nil, err
	}
	// A key takes long to make, and a repeatable chart may lack its crds/ folder.
	if !e.starter.Has("crds") {
		chart = chart.Repeatable(0)
	}
	return chart, nil
}

// heldSets returns the values under which templates are held to the source: the defaults, and then the config's.
func (in *inputs) heldSets() []*tree.Node {
	return append([]*tree.Node{tree.NewMap()}, in.opts.Values.HeldWith...)
}

// apiVersions are the config's, and those of the source's objects, which a cluster that takes them all must have.
func (e *explored) apiVersions() []string {
	versions := slices.Clone(e.opts.Values.APIVersions)
	for _, o := range e.allObjects() {
		// The helpers take that one for the sign of a real cluster.
		if version := o.Tree.Str("apiVersion"); o.GroupKind() != kinds.Secret {
			versions = append(versions, version, version+"/"+o.Kind)
		}
	}
	slices.Sort(versions)
	return slices.Compact(versions)
}

// parseForeign parses each text once, however many renders contain it.
func (in *inputs) parseForeign(documents []helm.Document) (manifests []helm.Manifest, err error) {
	for _, document := range documents {
		known, _ := in.parsed.Load(document)
		own, isKnown := known.([]helm.Manifest)
		if !isKnown {
			if own, err = helm.ParseForeign([]helm.Document{document}); err != nil {
				return nil, err
			}
			in.parsed.Store(document, own)
		}
		manifests = append(manifests, own...)
	}
	return manifests, nil
}

// templatesThatMayRender returns, for a chart whose starter has its own objects, the starter's templates for a kind.
func (p *plan) templatesThatMayRender() func(kind string) []string {
	if p.isCRDChart || !p.isPlain() && len(p.stoodIn) == 0 {
		return nil
	}
	byKind := p.starter.TemplatesByKind()
	return func(kind string) []string {
		files := slices.Clone(byKind[kind])
		for _, file := range byKind[""] {
			if _, text := p.starter.Origin("templates/" + file); strings.Contains(string(text), kind) || kind == "Deployment" ||
				kind == "DaemonSet" {
				files = append(files, file)
			}
		}
		slices.Sort(files)
		return slices.Compact(files)
	}
}

// fileOf returns the path, from the chart's folder, of the file that renders a document.
func fileOf(document helm.Document) string {
	_, file, _ := strings.Cut(strings.ReplaceAll(document.Source, `\`, "/"), "/")
	return cmp.Or(file, document.Source)
}
