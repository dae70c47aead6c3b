package generate

import (
	"path"
	"slices"

	"github.com/chartpack/chartpack/internal/generate/differences"
	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/object"
)

// expecting returns a function that gives what the chart should render for each of a build's objects in a release.
func (r *rendered) expecting(build []*object.Object, as release) func(*object.Object) *object.Object {
	namespace := as.namespace
	// No generated template knows whether a stand-in is rendered, so none leaves its replicas to one.
	inBuild := differences.NewOwners(namespace, slices.DeleteFunc(slices.Clone(build), func(o *object.Object) bool {
		_, scales := kinds.ScaleTarget(o)
		return r.isStoodIn(o) && (scales || !r.isPlain())
	}))
	return func(o *object.Object) *object.Object {
		if r.keeper.Keeps(o) {
			o = differences.Keep(o)
		}
		owned := inBuild.Of(o)
		// A key that the pods of any feature name is in every render.
		for i, field := range owned {
			owned[i].Required = field.Required || r.Owners.IsNamedKey(o, field.Path, namespace)
		}
		o = differences.Hashes{Workloads: r.Workloads}.Remove(o.WithTree(differences.LeaveOut(o.Tree, owned)))
		return differences.Stamp(r.variables.Fill(r.named(o, as)), r.name, r.opts.Version)
	}
}

// parseOwn returns the objects that come from the source, without the hashes by which the chart follows changes.
// With default values, only a Job that reruns has one.
func (r *rendered) parseOwn(output *helm.Rendered, as release) ([]helm.Manifest, error) {
	own, err := r.parser.Parse(slices.DeleteFunc(slices.Concat(output.Documents, output.CRDFiles), func(d helm.Document) bool {
		return !r.isOwn(d)
	}))
	if err != nil {
		return nil, err
	}
	hashes := differences.Hashes{SourceNames: map[string]string{}, Workloads: r.Workloads}
	if output != r.byDefault {
		hashes.Annotations = r.ChecksumAnnotations
	}
	for _, d := range r.Drafts {
		if !d.HasHashedName() || output == r.byDefault && d.JobMode == "" {
			continue
		}
		for _, o := range d.Variants {
			name := r.variables.Fill(r.named(r.finder.Move(o, as.namespace), as)).Tree.Str("metadata", "name")
			for _, manifest := range own {
				if path.Base(manifest.Source) == d.FileName && differences.IsHashedName(manifest.Name, name) {
					hashes.SourceNames[manifest.Name] = name
				}
			}
		}
	}
	for i, manifest := range own {
		own[i].Object = hashes.Remove(manifest.Object)
	}
	return own, nil
}
