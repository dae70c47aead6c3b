package drift

import (
	"github.com/chartpack/chartpack/internal/manifest/permission"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// permissions compares what two roles grant, however their rules group it.
func (w *walk) permissions(p place, source, chart []*tree.Node) {
	at := func(one permission.Permission) place {
		pairs := []string{"group", one.Group, "resource", one.Resource, "verb", one.Verb}
		if one.URL != "" {
			pairs = []string{"url", one.URL, "verb", one.Verb}
		} else if one.IsNamed {
			pairs = append(pairs, "name", one.Name)
		}
		return p.item(where(pairs...), nil)
	}
	inSource, inChart := permission.Of(source...), permission.Of(chart...)
	for _, one := range without(inSource, inChart) {
		w.reportAs(at(one), tree.NewString(granted), nil, permission.Rules([]permission.Permission{one})[0])
	}
	for _, one := range without(inChart, inSource) {
		w.report(at(one), nil, tree.NewString(granted))
	}
}

func without(all, others []permission.Permission) (rest []permission.Permission) {
	isOther := map[permission.Permission]bool{}
	for _, one := range others {
		isOther[one] = true
	}
	for _, one := range all {
		if !isOther[one] {
			rest = append(rest, one)
		}
	}
	return rest
}
