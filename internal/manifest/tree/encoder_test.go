package tree_test

import (
	"testing"

	yaml11 "go.yaml.in/yaml/v2"
	yaml12 "go.yaml.in/yaml/v3"

	"github.com/chartpack/chartpack/internal/manifest/tree"
	"github.com/chartpack/chartpack/internal/testenv/treetest"
)

func TestYAMLReadsBackUnderBothYAMLVersions(t *testing.T) {
	random := treetest.New(1)
	for range 3000 {
		want := random.Node(4)
		text := tree.YAML(want)
		for version, unmarshal := range map[string]func([]byte, any) error{"1.1": yaml11.UnmarshalStrict, "1.2": yaml12.Unmarshal} {
			// That decoder takes even a quoted << for a merge when it fills a map, though not when it builds nodes.
			if version == "1.2" && want.Any(func(n *tree.Node) bool { return n.Get("<<") != nil }) {
				continue
			}
			var value any
			if err := unmarshal([]byte(text), &value); err != nil {
				t.Fatalf("YAML %s: %v in\n%s", version, err, text)
			}
			if got, err := tree.FromValue(value); err != nil || !tree.Equal(got, want) {
				t.Fatalf("YAML %s read %s (%v), want %s, from\n%s", version, got.JSON(), err, want.JSON(), text)
			}
		}
	}
}

func TestYAMLReadsLikeAManifest(t *testing.T) {
	got := tree.YAML(parse(t, `{spec: {containers: [{args: [--v=1, "on", 128Mi, "0640"], name: app}], script: "a\nb\n"}, kind: Pod}`))
	const want = `kind: Pod
spec:
  script: |
    a
    b
  containers:
  - name: app
    args:
    - --v=1
    - "on"
    - 128Mi
    - "0640"
`
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func parse(t *testing.T, text string) *tree.Node {
	t.Helper()
	var value any
	if err := yaml11.Unmarshal([]byte(text), &value); err != nil {
		t.Fatal(err)
	}
	n, err := tree.FromValue(value)
	if err != nil {
		t.Fatal(err)
	}
	return n
}
