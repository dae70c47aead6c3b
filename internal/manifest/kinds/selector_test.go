package kinds

import (
	"testing"

	"go.yaml.in/yaml/v2"

	"github.com/chartpack/chartpack/internal/manifest/tree"
)

func parseForSelector(t testing.TB, text string) *tree.Node {
	t.Helper()
	var value any
	if err := yaml.Unmarshal([]byte(text), &value); err != nil {
		t.Fatal(err)
	}
	node, err := tree.FromValue(value)
	if err != nil {
		t.Fatal(err)
	}
	return node
}

func TestSelects(t *testing.T) {
	labels := parseForSelector(t, `{app: web, tier: "${TIER}", "${KEY}": a, empty: ""}`)
	for selector, want := range map[string]bool{
		`null`:                                  false,
		`{}`:                                    true,
		`{matchLabels: {app: web, empty: ""}}`:  true,
		`{matchLabels: {app: web, absent: ""}}`: false,
		`{matchLabels: {app: db}}`:              false,
		`{matchLabels: {app: app}}`:             false,
		`{matchLabels: {tier: "${TIER}", "${KEY}": a}}`:                                               true,
		`{matchLabels: {tier: "${OTHER}"}}`:                                                           false,
		`{matchExpressions: [{key: tier, operator: In, values: [a, "${TIER}"]}]}`:                     true,
		`{matchExpressions: [{key: absent, operator: In, values: [""]}]}`:                             false,
		`{matchExpressions: [{key: tier, operator: NotIn, values: ["${TIER}"]}]}`:                     false,
		`{matchExpressions: [{key: app, operator: NotIn, values: [db]}]}`:                             true,
		`{matchExpressions: [{key: absent, operator: NotIn, values: [web]}]}`:                         true,
		`{matchExpressions: [{key: empty, operator: Exists}, {key: absent, operator: DoesNotExist}]}`: true,
		`{matchLabels: {app: web}, matchExpressions: [{key: app, operator: DoesNotExist}]}`:           false,
		`{matchExpressions: [{key: app, operator: Equals, values: [web]}]}`:                           false,
	} {
		if got := Selects(parseForSelector(t, selector), labels); got != want {
			t.Errorf("%s gives %t", selector, got)
		}
	}
	if !Selects(tree.NewMap(), nil) {
		t.Error("an empty selector must select a pod without labels")
	}
}

func BenchmarkSelects(b *testing.B) {
	selector := parseForSelector(b, `{matchExpressions: [{key: app, operator: In, values: [a, b]}]}`)
	labels := parseForSelector(b, `{app: web, tier: front}`)
	for b.Loop() {
		Selects(selector, labels)
	}
}
