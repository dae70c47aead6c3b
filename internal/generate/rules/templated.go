package rules

import (
	"slices"

	"github.com/chartpack/chartpack/internal/generate/bind"
	"github.com/chartpack/chartpack/internal/generate/differences"
)

// bindTemplated finishes an object that has a maintainer's text. Names and the namespace follow the release, and no other rule applies.
func (b *binder) bindTemplated(d *Draft) {
	own := *d
	own.trees = slices.Clone(d.trees)
	b.stamp(&own)
	replicas := slices.DeleteFunc(b.Owners.Of(d.Object), func(f differences.Owned) bool { return !f.IsReplicas() })
	root := differences.LeaveOut(own.trees[0], replicas)
	if d.Templated.File != "" {
		d.FileName = d.Templated.File
	}
	d.Written = &Written{Whole: d.Templated.Template(b.helpers, root), Bare: d.Templated.Bare(b.helpers, root)}
}

// Written is the template of an object that has a maintainer's text, with that text and without it.
type Written struct{ Whole, Bare bind.Plain }
