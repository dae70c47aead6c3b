package helm

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"go.yaml.in/yaml/v2"
	"helm.sh/helm/v4/pkg/chart/common"

	"github.com/chartpack/chartpack/internal/base/textfile"
	"github.com/chartpack/chartpack/internal/base/work"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// Manifest is a rendered object and where it came from.
type Manifest struct {
	*object.Object
	Document
}

// Parse reads documents with the YAML 1.1 parser that Helm and kubectl use,
// and refuses duplicate keys. Documents with only comments are left out.
func Parse(documents []Document) ([]Manifest, error) {
	order := make([]int, len(documents))
	for i := range order {
		order[i] = i
	}
	// Largest first, so that no core is left with a big one at the end.
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(len(documents[b].Text), len(documents[a].Text)) })

	manifests := make([]Manifest, len(documents))
	if err := work.InParallel(context.Background(), len(order), func(i int) (err error) {
		manifests[order[i]], err = parseDocument(documents[order[i]])
		return err
	}); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(manifests, func(m Manifest) bool { return m.Object == nil }), nil
}

func parseDocument(document Document) (Manifest, error) {
	root, err := ParseYAML([]byte(document.Text + "\n"))
	switch {
	case err != nil:
		return Manifest{}, fmt.Errorf("%s renders broken YAML: %w", document.Source, err)
	case root.Is(tree.Null):
		return Manifest{}, nil
	case !root.Is(tree.Map):
		return Manifest{}, fmt.Errorf("%s renders a %s, not an object", document.Source, root.Kind)
	}
	return Manifest{object.New(root), document}, nil
}

// ParseForeign is Parse for templates that chartpack did not write, where Helm's own leniency applies.
func ParseForeign(documents []Document) ([]Manifest, error) {
	var manifests []Manifest
	for _, document := range documents {
		parsed, err := resources([]Document{document}, Managed)
		if err != nil {
			return nil, err
		}
		for _, resource := range parsed {
			manifests = append(manifests, Manifest{resource.Object, document})
		}
	}
	return manifests, nil
}

// ReadValues reads a values file as Helm does, with every number a float.
func ReadValues(text []byte) (*tree.Node, error) {
	return decode(text, func(text []byte, into any) error {
		values, err := common.ReadValues(text)
		*into.(*any) = values.AsMap()
		return err
	})
}

// ParseYAML reads one document as Helm does, but with exact integers.
func ParseYAML(text []byte) (*tree.Node, error) { return decode(text, yaml.UnmarshalStrict) }

// ParseLeniently reads one document as an install does: of two equal keys, the later wins.
func ParseLeniently(text []byte) (*tree.Node, error) { return decode(text, yaml.Unmarshal) }

// decode keeps the limits on aliases and nesting, as the text may be anyone's: an annotation, say, or a ConfigMap's file.
func decode(text []byte, unmarshal func(text []byte, into any) error) (*tree.Node, error) {
	if err := new(textfile.Budget).CheckAliases("", 1, text); err != nil {
		return nil, err
	}
	var value any
	if err := unmarshal(text, &value); err != nil {
		return nil, err
	}
	root, err := tree.FromValue(value)
	if err == nil && isDeeper(root, textfile.MaxDepth) {
		return nil, textfile.TooDeep("", 0)
	}
	return root, err
}

func isDeeper(n *tree.Node, levels int) bool {
	return levels < 0 ||
		slices.ContainsFunc(n.Items, func(item *tree.Node) bool { return isDeeper(item, levels-1) }) ||
		slices.ContainsFunc(n.Fields, func(field tree.Field) bool { return isDeeper(field.Value, levels-1) })
}
