package project

import (
	"cmp"
	"slices"

	"github.com/chartpack/chartpack/internal/command/config"
	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/helm/needs"
)

// Member returns the project's chart that takes the values at key, or nil if a published chart does.
func (b *Built) Member(key []string) *Built {
	if len(key) == 0 {
		return b
	}
	at := slices.IndexFunc(b.Planned.Settings.Dependencies, func(d config.Dependency) bool { return cmp.Or(d.Alias, d.Chart) == key[0] })
	if sibling := b.Planned.siblings[at]; sibling != nil {
		return sibling.built.Member(key[1:])
	}
	return nil
}

// CompanionOf loads the CRD chart of one of b's members, or of b. It is nil unless the project builds one.
func (b *Built) CompanionOf(member needs.Member) (*helm.Chart, error) {
	if built := b.Member(member.Key); built != nil && built.CRDChart != nil {
		return helm.FromPackage(built.CRDChart.Package)
	}
	return nil, nil
}

// defaultMember is a chart of the project that an install with default values brings along.
type defaultMember struct {
	*Built
	// crdValues is what the charts around it set that its CRD chart needs too.
	crdValues map[string]any
}

func (b *Built) findDefaultMembers() ([]defaultMember, error) {
	if len(b.Planned.siblings) == 0 {
		return nil, nil
	}
	chart, err := helm.FromPackage(b.Chart.Package)
	if err != nil {
		return nil, err
	}
	var found []defaultMember
	place := func(built *Built) int {
		return slices.IndexFunc(found, func(m defaultMember) bool { return m.Built == built })
	}
	companions, _, err := needs.Companions(chart, nil, func(member needs.Member) (*helm.Chart, error) {
		built := b.Member(member.Key)
		if built == nil || built == b {
			return nil, nil
		}
		if place(built) < 0 {
			found = append(found, defaultMember{Built: built})
		}
		return b.CompanionOf(member)
	})
	for _, companion := range companions {
		member := &found[place(b.Member(companion.Serves.Key))]
		member.crdValues = helm.MergeValues(member.crdValues, companion.Values)
	}
	return found, err
}
