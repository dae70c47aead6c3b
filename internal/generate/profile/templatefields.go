package profile

import (
	"maps"
	"slices"

	"github.com/chartpack/chartpack/internal/generate/rules"
	"github.com/chartpack/chartpack/internal/manifest/image"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// templateField is a field in which the templates take the overlay's content, as a patch for it would do harm.
type templateField struct {
	path tree.Path
	// tagOnly marks a container's image. Values can set all of that but the absence of a tag or digest.
	tagOnly bool
}

// templateFieldsFor returns the fields that no patch may change. Patches come last, so one for a field
// that a named value reaches would beat the consumer's own value, and the global ones.
func templateFieldsFor(d *rules.Draft, changes []tree.Change) []templateField {
	var fields []templateField
	for _, reached := range reachedFields(d) {
		for _, change := range changes {
			switch {
			case change.Path.HasPrefix(reached.path):
				fields = append(fields, reached)
			case reached.path.HasPrefix(change.Path):
				fields = append(fields, templateField{path: change.Path})
			}
		}
	}
	return fields
}

func reachedFields(d *rules.Draft) []templateField {
	var fields []templateField
	for _, fieldValue := range d.FieldValues {
		fields = append(fields, templateField{fieldValue.Path, fieldValue.IsImage})
	}
	// These follow mounts, a ServiceAccount's name and rbac.clusterNameSuffix.
	if workload, ok := kinds.AsWorkload(d.Object); ok {
		fields = append(fields, templateField{path: workload.PodSpec().Key("volumes")}, templateField{path: workload.PodSpec().Key("serviceAccountName")})
	}
	if kind := d.GroupKind(); kind == kinds.RoleBinding || kind == kinds.ClusterRoleBinding {
		fields = append(fields, templateField{path: tree.Keys("subjects")}, templateField{path: tree.Keys("roleRef")})
	}
	return fields
}

// withTemplateFields returns o with the overlay's content in those fields.
func withTemplateFields(o, overlay *object.Object, fields []templateField) *object.Object {
	root := o.Tree
	for _, h := range fields {
		have, want := root.At(h.path), overlay.Tree.At(h.path)
		if h.tagOnly && have.Str() != "" && want.Str() != "" {
			ref := image.Parse(have.Text)
			ref.Tag, ref.Digest = image.Parse(want.Text).Tag, ""
			want = tree.NewString(ref.String())
		}
		if !tree.Equal(have, want) {
			root = root.Set(h.path, want)
		}
	}
	return o.WithTree(root)
}

// TemplateFields lists such fields by their object's identity.
type TemplateFields map[object.ID][]templateField

// With returns the fields of both, each once.
func (t TemplateFields) With(more TemplateFields) TemplateFields {
	all := TemplateFields{}
	maps.Copy(all, t)
	for id, fields := range more {
		for _, f := range fields {
			if !slices.ContainsFunc(all[id], func(known templateField) bool { return known.path.String() == f.path.String() }) {
				all[id] = append(slices.Clip(all[id]), f)
			}
		}
	}
	return all
}

// Len counts the fields.
func (t TemplateFields) Len() int {
	count := 0
	for _, fields := range t {
		count += len(fields)
	}
	return count
}
