package source

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"sigs.k8s.io/kustomize/api/resource"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"
	"sigs.k8s.io/yaml"

	"github.com/chartpack/chartpack/internal/manifest/tree"
)

func TestScalarTyping(t *testing.T) {
	// A second value is what kustomize gives where it differs from a manifest.
	for text, want := range map[string][]string{
		"0640":                              {"416"},
		"0o17":                              {"15"},
		"1_000":                             {"1000"},
		"1.0":                               {"1"},
		"1e3":                               {"1000"},
		"1.5":                               {"1.5"},
		"9007199254740993":                  {"9007199254740993"},
		"18446744073709551615":              {"18446744073709551615"},
		"123456789012345678901234":          {"1.2345678901234569e+23"},
		"on":                                {"true", `"on"`},
		"N":                                 {"false", `"N"`},
		"'no'":                              {`"no"`},
		"!!str no":                          {`"no"`},
		"{y: 1, 'n': 2}":                    {`{"n":2,"true":1}`, `{"n":2,"y":1}`},
		"True":                              {"true"},
		"=":                                 {`"="`},
		"12:30":                             {`"12:30"`},
		"~":                                 {"null"},
		"'1'":                               {`"1"`},
		"!!str 1":                           {`"1"`},
		"!!int '1'":                         {"1"},
		"!!binary aGk=":                     {`"hi"`},
		"{8080: a, true: b}":                {`{"8080":"a","true":"b"}`},
		"[&a {p: 1, q: 1}, {<<: *a, q: 2}]": {`[{"p":1,"q":1},{"p":1,"q":2}]`},
		"{<<: [{p: 1}, {p: 2, q: 2}]}":      {`{"p":1,"q":2}`},
		"2024-01-02":                        {`"2024-01-02"`, `"2024-01-02T00:00:00Z"`},
		"[2024-01-02T03:04:05.10Z]":         {`["2024-01-02T03:04:05.10Z"]`},
		"{a: }":                             {`{"a":null}`, `{"a":""}`},
	} {
		t.Run(text, func(t *testing.T) {
			enter(t, files{"in.yaml": configMap("a") + "x: " + text + "\n", "kustomization.yaml": oneResource})
			for path, want := range map[string]string{"in.yaml": want[0], ".": want[len(want)-1]} {
				if got := load(t, path, Options{}).Objects()[0].Tree.Get("x").JSON(); got != want {
					t.Errorf("%s gives %s, want %s", path, got, want)
				}
			}
		})
	}
}

// Kustomize's edits can give a node any mix of text, tag and style.
func TestConversionEqualsPrintingAndParsing(t *testing.T) {
	pieces := []string{
		"", "1", "0", "7", ".", "e3", "-", "_", "0x", "on", "true", "null", "~", "=", ":", " ", "  ", "\n", "\n\n", "\t", "#", "a", "é",
		"2024-01-02", "T03:04:05Z", " 03:04:05", "\u0085", "\u2028", "9007199254740993", "\"", "'", ",", "[",
	}
	tags := []string{"", "", "!!str", "!!str", "!!int", "!!float", "!!bool", "!!null", "!!timestamp"}
	styles := []kyaml.Style{0, 0, 0, kyaml.DoubleQuotedStyle, kyaml.SingleQuotedStyle, kyaml.LiteralStyle, kyaml.FoldedStyle, kyaml.TaggedStyle}
	shapes := []string{"x: s", "x: {k: s}", "x:\n- s", "x: [s]", "x:\n- k: s"}
	random, compared := rand.New(rand.NewPCG(3, 4)), 0
	for range 20_000 {
		shape := shapes[random.IntN(len(shapes))]
		res := &resource.Resource{RNode: *kyaml.MustParse(shape)}
		node := res.YNode()
		for len(node.Content) > 0 {
			node = node.Content[len(node.Content)-1]
		}
		node.Value, node.Tag, node.Style = "", tags[random.IntN(len(tags))], styles[random.IntN(len(styles))]
		for range 1 + random.IntN(4) {
			node.Value += pieces[random.IntN(len(pieces))]
		}
		printed, err := res.AsYAML()
		if err != nil {
			continue
		}
		compared++
		what := fmt.Sprintf("%q with tag %q and style %d in %q", node.Value, node.Tag, node.Style, shape)
		got, err := printedTree(res)
		if err != nil {
			t.Fatalf("%s: %v", what, err)
		}
		if want := asKubectlReads(t, printed); got.JSON() != want.JSON() {
			t.Fatalf("%s: got %s, want %s", what, got.JSON(), want.JSON())
		}
	}
	if compared < 8000 {
		t.Errorf("kustomize printed only %d cases", compared)
	}
}

func asKubectlReads(t *testing.T, printed []byte) *tree.Node {
	t.Helper()
	asJSON, err := yaml.YAMLToJSON(printed)
	if err != nil {
		t.Fatal(err)
	}
	doc := document{text: asJSON}
	roots, err := doc.parseJSON()
	if err != nil {
		t.Fatal(err)
	}
	root, err := doc.convert(&converter{}, roots[0])
	if err != nil {
		t.Fatal(err)
	}
	return root
}
