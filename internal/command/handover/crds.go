package handover

import (
	"errors"
	"slices"

	"github.com/chartpack/chartpack/internal/helm/chartmeta"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// sourceMetadata is what describes a CRD's definition, and so comes with it.
var sourceMetadata = []string{
	"metadata.name", `metadata.annotations["controller-gen.kubebuilder.io/version"]`, `metadata.annotations["api-approved.kubernetes.io"]`,
}

// comesFromSource reports whether the source's node wins over a literal of the template.
func (m *merger) comesFromSource(path tree.Path) bool {
	return m.Source.IsCRD() && slices.Contains(sourceMetadata, path.String()) && m.Source.Tree.At(path) != nil
}

var errDefinition = errors.New("values decide a part of its definition")

// crd takes a CRD's definition from the source, and keeps the template's metadata and conversion.
func (m *merger) crd(body []*element) (patch, error) {
	if m.Source.Tree.Str("apiVersion") != m.Old.Tree.Str("apiVersion") {
		return patch{}, errors.New("it has another apiVersion than the source's")
	}
	chunks, err := split(body, keyShape)
	if err != nil {
		return patch{}, err
	}
	var metadata, conversion []*element
	for _, c := range chunks {
		switch {
		case c.key() == "metadata":
			metadata = append(metadata, c...)
		case c.key() == "spec" && len(leaves(c)) > 1:
			if conversion, err = conversionOf(c[1:]); err != nil {
				return patch{}, err
			}
		case !isLiteral(c):
			return patch{}, errDefinition
		}
	}
	// A generated CRD has labels and the keep policy, which the old one may lack.
	generated := m.Source.Tree.Get("metadata").
		With(tree.NewString(chartmeta.Keep), "annotations", chartmeta.ResourcePolicy).
		With(tree.NewString("Helm"), "labels", chartmeta.ManagedByLabel)
	p, err := m.entries(nil, metadata, tree.NewMap().With(generated, "metadata"))
	if err != nil {
		return p, err
	}
	inSpec, err := m.entries(tree.Keys("spec"), conversion, tree.NewMap().With(m.Source.Tree.Get("spec", "conversion"), "conversion"))
	p.add(inSpec)
	return p, err
}

// conversionOf returns the elements of a spec that print its conversion. All others must be literal.
func conversionOf(spec []*element) (conversion []*element, err error) {
	chunks, err := split(spec, keyShape)
	for _, c := range chunks {
		if keys, isOpen := c.keys(); !isOpen && slices.Equal(slices.Compact(keys), []string{"conversion"}) {
			conversion = append(conversion, c...)
		} else if !isLiteral(c) {
			return nil, errDefinition
		}
	}
	return conversion, err
}
