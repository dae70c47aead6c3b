package generate

import (
	"slices"

	"github.com/chartpack/chartpack/internal/generate/differences"
	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/manifest/object"
)

// expecting returns a function that gives what the chart should render for each of a build's objects in a namespace.
func (r *rendered) expecting(build []*object.Object, namespace string) func(*object.Object) *object.Object {
	return func(o *object.Object) *object.Object {
		return differences.Stamp(r.variables.Fill(o), r.name, r.opts.Version)
	}
}

// parseOwn returns the objects that come from the source.
func (r *rendered) parseOwn(output *helm.Rendered) ([]helm.Manifest, error) {
	return r.parser.Parse(slices.DeleteFunc(slices.Concat(output.Documents, output.CRDFiles), func(d helm.Document) bool { return !r.isOwn(d) }))
}
