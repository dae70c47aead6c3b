package gitops

import (
	"cmp"

	"github.com/chartpack/chartpack/internal/generate/differences"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// filledKeys returns an Application's ignoreDifferences for the empty keys that must exist and that a program fills.
// Argo CD cannot look them up, so each sync would empty them again.
func (r *Release) filledKeys() []*tree.Node {
	objects := make([]*object.Object, len(r.resources))
	for i, resource := range r.resources {
		objects[i] = resource.Object
	}
	var entries []*tree.Node
	owners := differences.NewOwners(r.Namespace, objects)
	for _, o := range objects {
		var pointers []*tree.Node
		for _, key := range owners.Keys(o) {
			if key.Role == differences.Demanded {
				pointers = append(pointers, text("/data/"+key.Name)) // A key has no character that a pointer escapes.
			}
		}
		if len(pointers) > 0 {
			entries = append(entries, fields{
				"kind": text(o.Kind), "name": text(o.Name), "namespace": text(cmp.Or(o.Namespace, r.Namespace)),
				"jsonPointers": tree.NewList(pointers...),
			}.node())
		}
	}
	return entries
}
