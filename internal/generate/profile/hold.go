package profile

import (
	"slices"

	"github.com/chartpack/chartpack/internal/generate/rules"
	"github.com/chartpack/chartpack/internal/manifest/image"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// hold is a field in which the templates take the overlay's content, as a patch for it would do harm.
type hold struct {
	path tree.Path
	// tagOnly marks a container's image. Values can set all of that but the absence of a tag or digest.
	tagOnly bool
}

// holdsFor returns the fields that no patch may change. Patches come last, so one for a field
// that a named value reaches would beat the consumer's own value, and the global ones.
func holdsFor(d *rules.Draft, changes []tree.Change) []hold {
	var holds []hold
	for _, reached := range reachedFields(d) {
		for _, change := range changes {
			switch {
			case change.Path.HasPrefix(reached.path):
				holds = append(holds, reached)
			case reached.path.HasPrefix(change.Path):
				holds = append(holds, hold{path: change.Path})
			}
		}
	}
	return holds
}

func reachedFields(d *rules.Draft) []hold {
	var fields []hold
	for _, knob := range d.Knobs {
		fields = append(fields, hold{knob.Path, knob.Kind == rules.Image})
	}
	// These follow mounts, a ServiceAccount's name and rbac.clusterNameSuffix.
	if workload, ok := kinds.AsWorkload(d.Object); ok {
		fields = append(fields, hold{path: workload.PodSpec().Key("volumes")}, hold{path: workload.PodSpec().Key("serviceAccountName")})
	}
	if kind := d.GroupKind(); kind == kinds.RoleBinding || kind == kinds.ClusterRoleBinding {
		fields = append(fields, hold{path: tree.Keys("subjects")}, hold{path: tree.Keys("roleRef")})
	}
	return fields
}

// withHolds returns o with the overlay's content in the held fields.
func withHolds(o, overlay *object.Object, holds []hold) *object.Object {
	root := o.Tree
	for _, h := range holds {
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

// addHolds notes holds for the next Place, unless they are known.
func (p *Profile) addHolds(id object.ID, holds []hold) {
	for _, h := range holds {
		if !slices.ContainsFunc(p.holds[id], func(known hold) bool { return known.path.String() == h.path.String() }) {
			p.holds[id], p.stale = append(p.holds[id], h), true
		}
	}
}

// IsStale reports whether Solve found more for the templates to hold. The chart must then be made again, from Place on.
func (p *Profile) IsStale() bool { return p.stale }
