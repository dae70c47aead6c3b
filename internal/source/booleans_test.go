package source

import (
	"math/rand/v2"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"
)

func TestAPlainManifestMeansWhatItMeansToKubectl(t *testing.T) {
	pieces := []string{
		"y", "Y", "n", "N", "yes", "Yes", "yEs", "no", "NO", "on", "On", "oN", "off", "OFF", "true", "TRUE", "null", "~", "=", "<<",
		"0", "1", "8", "0x", "0o", "0b", "0X", "f", "_", ".", "e3", "E-", "-", "+", ":", ",", "inf", "2024-01-02", "T03:04:05Z", "14159265",
	}
	shapes := []string{"x: S", "x: 'S'", "x: [S]", "x: {S: a}", "x: {a: S}", "x: [&a S, *a]", "x: !!str S", "x: !!bool S", "x: |-\n  S"}
	random, compared := rand.New(rand.NewPCG(5, 6)), 0
	for range 20_000 {
		scalar := ""
		for range 1 + random.IntN(3) {
			scalar += pieces[random.IntN(len(pieces))]
		}
		text := []byte(configMap("a") + strings.ReplaceAll(shapes[random.IntN(len(shapes))], "S", scalar) + "\n")
		if _, err := yaml.YAMLToJSONStrict(text); err != nil {
			continue
		}
		compared++
		got, err := document{file: "in.yaml", line: 1, text: text}.read(&budget{}, true)
		if want := asKubectlReads(t, text).Get("x").JSON(); err != nil {
			t.Errorf("%s: %v, want %s", text, err, want)
		} else if got := got[0].Tree.Get("x").JSON(); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
	if compared < 15_000 {
		t.Errorf("kubectl read only %d cases", compared)
	}
}

func TestABooleanWordWhereTextBelongsIsRefused(t *testing.T) {
	const crd = "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: ws.a.io}, spec: {group: a.io, " +
		"names: {kind: W}, versions: [{name: v1, schema: {openAPIV3Schema: {properties: {spec: {\nSCHEMA}}}}}]}}\n"
	withSchema := func(schema string) string { return strings.Replace(crd, "SCHEMA", schema, 1) }
	widgets := withSchema("properties: {mode: {type: string}, public: {type: boolean}}") + "---\n"
	const pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: p}\nspec:\n"
	for text, want := range map[string]string{
		configMap("a") + "data:\n  country: NO\n": `in.yaml:6: data.country of ConfigMap/a must be text, ` +
			`but kubectl reads an unquoted NO as false; write "NO"`,
		pod + "  containers:\n  - {name: a, env: [{name: B, value: on}]}\n": "in.yaml:6: spec.containers[0].env[0].value of Pod/p must be text",
		pod + "  containers:\n  - args:\n    - -x\n    - y\n":               "in.yaml:8: spec.containers[0].args[1] of Pod/p must be text",
		pod + "  automountServiceAccountToken: no\n":                        "",
		configMap("a") + "  labels: {a: off}\n":                             "in.yaml:5: the label a of ConfigMap/a is the boolean false, not text; put it in quotes",
		configMap("a") + "data: {y: a, on: b}\n":                            "in.yaml:5: the key \"true\" appears twice in one map, as kubectl reads",

		widgets + "{apiVersion: a.io/v1, kind: W, metadata: {name: w}, spec: {mode: off}}":              "in.yaml:4: spec.mode of W/w must be text",
		widgets + "{apiVersion: a.io/v1, kind: W, metadata: {name: w}, spec: {public: no, other: yes}}": "",

		withSchema("items: {type: string, enum: [on, off]}"):                 "in.yaml:2: spec.versions[0].schema.openAPIV3Schema.properties.spec.items.enum[0]",
		withSchema("items: {required: [x, y]}"):                              "items.required[1] of",
		withSchema("properties: {a: {type: boolean, default: no}}"):          "",
		withSchema("type: object, default: {required: yes}, nullable: True"): "",
	} {
		enter(t, files{"in.yaml": text})
		set, err := Load(t.Context(), "in.yaml", Options{})
		switch {
		case want == "" && (err != nil || len(set.Warnings()) > 0):
			t.Errorf("%s: want no message, got %v", text, err)
		case want != "" && (err == nil || !strings.Contains(err.Error(), want)):
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}
