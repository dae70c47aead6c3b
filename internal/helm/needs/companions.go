package needs

import (
	"maps"

	"github.com/chartpack/chartpack/internal/helm"
)

// Companion is a CRD chart to install first, with its share of the values.
type Companion struct {
	Chart  *helm.Chart
	Values map[string]any
	// Serves is the chart whose CRDs it holds. The outermost chart has an empty key.
	Serves Member
}

// Companions returns the CRD charts of the members that are switched on and then the chart's own, and the
// values that are left for the chart. It asks find for each one's companion, which may be nil.
func Companions(chart *helm.Chart, given map[string]any, find func(Member) (*helm.Chart, error)) ([]Companion, map[string]any, error) {
	members, err := Members(chart, given)
	if err != nil {
		return nil, nil, err
	}
	var all []Companion
	for _, member := range append(members, Member{Chart: chart}) {
		companion, err := find(member)
		if err != nil {
			return nil, nil, err
		}
		if companion == nil {
			continue
		}
		own := valuesAt(given, member.Key)
		// A feature that a bundle switches on may need its CRDs as much as one that the user does.
		all = append(all, Companion{companion, shareOf(companion, helm.MergeValues(member.Preset, own)), member})
		if _, set := own["crds"]; set && member.Values()["crds"] == nil {
			given = without(given, member.Key.Child("crds"))
		}
	}
	return all, given, nil
}

// shareOf picks crds, and whatever else the companion has too, such as a feature.
func shareOf(companion *helm.Chart, all map[string]any) map[string]any {
	picked := map[string]any{}
	for name, group := range all {
		given, _ := group.(map[string]any)
		own, known := companion.Values()[name].(map[string]any)
		for key, value := range given {
			if _, has := own[key]; has || (known && name == "crds") {
				picked = helm.MergeValues(picked, map[string]any{name: map[string]any{key: value}})
			}
		}
	}
	return picked
}

func valuesAt(all map[string]any, key helm.ValueKey) map[string]any {
	for _, name := range key {
		all, _ = all[name].(map[string]any)
	}
	return all
}

// without returns a copy of all that lacks the value at key, which all must have.
func without(all map[string]any, key helm.ValueKey) map[string]any {
	all = maps.Clone(all)
	if len(key) == 1 {
		delete(all, key[0])
	} else {
		all[key[0]] = without(valuesAt(all, key[:1]), key[1:])
	}
	return all
}
