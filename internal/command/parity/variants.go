package parity

import (
	"cmp"
	"context"
	"slices"

	"github.com/chartpack/chartpack/internal/base/work"
	"github.com/chartpack/chartpack/internal/helm"
)

// Variant is a way to render the chart, with the objects that it adds.
type Variant struct {
	// Values include the required ones.
	Values      map[string]any
	APIVersions []string
	KubeVersion string
	// Objects have a checksum for a CRD's spec.
	Objects []*Object
}

// Variants returns the default render, and then each object that only some values add, under the fewest of them.
func (b *Baseline) Variants(ctx context.Context) ([]Variant, error) {
	trials := b.variantTrials()
	renders := make([]*render, len(trials))
	if err := work.InParallel(ctx, len(trials), func(i int) (err error) {
		trials[i].withoutAPIs = nil // Helm has no flag for that.
		trials[i], renders[i], err = b.complete(b.old, trials[i], b.usual, mostToComplete)
		return err
	}); err != nil {
		return nil, err
	}
	var variants []Variant
	seen := map[slot]bool{}
	for i, t := range trials {
		v := Variant{
			Values: t.values(b.old.required), APIVersions: slices.Concat(b.opts.APIVersions, t.apis),
			KubeVersion: cmp.Or(t.kubeVersion, b.opts.KubeVersion),
		}
		for _, o := range renders[i].objects {
			if !seen[o.slot()] && (o.Name != "" || o.Role == helm.Hook) {
				seen[o.slot()], v.Objects = true, append(v.Objects, o)
			}
		}
		if i == 0 || len(v.Objects) > 0 {
			variants = append(variants, v)
		}
	}
	return variants, nil
}

// variantTrials leaves out the branches that print only fields. So their number follows a chart's objects, not its logic.
func (b *Baseline) variantTrials() []trial {
	branches := slices.DeleteFunc(slices.Clone(b.branches), func(p place) bool { return p.inObject })
	return slices.Concat([]trial{{}}, b.reaching(branches, nil), b.files)
}
