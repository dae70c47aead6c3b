package profile

import (
	"maps"
	"slices"

	"github.com/chartpack/chartpack/internal/generate/rules"
	"github.com/chartpack/chartpack/internal/manifest/image"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// templateField is a field in which the templates take the overlay's content, as named values cannot give it.
type templateField struct {
	path tree.Path
	part part
}

// part is what the values cannot give of a field.
type part int

const (
	allOfIt part = iota
	// itsTag is for a container's image. Values can set all of that but the absence of a tag or digest.
	itsTag
	// itsOrder is for a list. The templates have it in full, and the values file still shows what changed.
	itsOrder
)

// fieldAt returns the field that contains path in every build. An index does not, and no list item can be set by itself.
func fieldAt(path tree.Path) templateField {
	if i := slices.IndexFunc(path, func(step tree.Step) bool { return step.InList && step.Where == nil }); i >= 0 {
		path = path[:i]
	}
	for len(path) > 0 && path[len(path)-1].InList {
		path = path[:len(path)-1]
	}
	return templateField{path: path}
}

// templateFieldsFor returns the fields that contain changes. One that a named value reaches moves as a whole, so that the value is not needed.
func templateFieldsFor(d *rules.Draft, changes []tree.Change) []templateField {
	var fields []templateField
	for _, change := range changes {
		field := fieldAt(change.Path)
		for _, value := range d.FieldValues {
			if value.IsImage && change.Path.HasPrefix(value.Path) {
				field = templateField{value.Path, itsTag}
			} else if change.Path.HasPrefix(value.Path) {
				field = fieldAt(value.Path)
			}
		}
		fields = append(fields, field)
	}
	return fields
}

// withTemplateFields returns o with the overlay's content in those fields.
func withTemplateFields(o, overlay *object.Object, fields []templateField) *object.Object {
	root := o.Tree
	for _, f := range fields {
		have, want := root.At(f.path), overlay.Tree.At(f.path)
		if tree.Equal(have, want) {
			continue
		}
		if f.part == itsTag && have.Str() != "" && want.Str() != "" {
			ref := image.Parse(have.Text)
			ref.Tag, ref.Digest = image.Parse(want.Text).Tag, ""
			want = tree.NewString(ref.String())
		}
		root = root.Set(f.path, want)
	}
	return o.WithTree(root)
}

// TemplateFields lists such fields by their object's identity.
type TemplateFields map[object.ID][]templateField

func (t TemplateFields) has(id object.ID, f templateField) bool {
	return slices.ContainsFunc(t[id], func(known templateField) bool {
		return f.path.HasPrefix(known.path) && (known.part == allOfIt || known.part == f.part && len(known.path) == len(f.path))
	})
}

func (t TemplateFields) add(id object.ID, fields ...templateField) {
	for _, f := range fields {
		if !t.has(id, f) {
			t[id] = append(slices.Clip(t[id]), f)
		}
	}
}

// With returns the fields of both, each once.
func (t TemplateFields) With(more TemplateFields) TemplateFields {
	all := TemplateFields{}
	maps.Copy(all, t)
	for id, fields := range more {
		all.add(id, fields...)
	}
	return all
}

// beyond returns those of wrong that t lacks. If it has them all, they were not enough, and it returns the fields around them.
func (t TemplateFields) beyond(wrong TemplateFields) TemplateFields {
	fresh, wider := TemplateFields{}, TemplateFields{}
	for id, fields := range wrong {
		for _, f := range fields {
			if !t.has(id, f) {
				fresh.add(id, f)
			}
			for f.part = allOfIt; t.has(id, f) && len(f.path) > 0; {
				f = fieldAt(f.path[:len(f.path)-1])
			}
			if !t.has(id, f) {
				wider.add(id, f)
			}
		}
	}
	if len(fresh) > 0 {
		return fresh
	}
	return wider
}
