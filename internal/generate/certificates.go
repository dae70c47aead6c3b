package generate

import (
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/generate/rules"
	"github.com/chartpack/chartpack/internal/generate/values"
)

// siblings returns the objects that are in the layout's other chart.
func (p *plan) siblings() []rules.SourceObject {
	// Where the main chart's certificates step aside, a CRD chart must not offer a CA that nothing would serve.
	if p.isCRDChart && plansFor(p.catalog, p.layout)[1].isTaken(values.Key{"certificates"}) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(p.objects), func(o rules.SourceObject) bool { return p.includes(o.Object) })
}

// withoutCertManager returns the values that spare a default install cert-manager, if it needs that.
func (b *bound) withoutCertManager() []string {
	if !slices.ContainsFunc(b.foreignKinds(), func(kind string) bool { return strings.HasSuffix(kind, ".cert-manager.io") }) {
		return nil
	}
	return b.CertificateModes
}
