package permission

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestRulesGrantJustTheirPermissions(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(words ...string) string { return words[random.IntN(len(words))] }
	for range 300 {
		var want []Permission
		for range random.IntN(30) {
			p := Permission{Group: pick("", "apps"), Resource: pick("pods", "jobs", "*"), Name: pick("", "", "a", "b")}
			if p.IsNamed = p.Name != ""; random.IntN(6) == 0 {
				p = Permission{URL: pick("/metrics", "/logs/*")}
			}
			if p.Verb = pick("get", "list", "patch"); !slices.Contains(want, p) {
				want = append(want, p)
			}
		}
		got := Of(Rules(want)...)
		if len(got) != len(want) || slices.ContainsFunc(got, func(p Permission) bool { return !slices.Contains(want, p) }) {
			t.Fatalf("%v became %v", want, got)
		}
	}
}

func TestCovers(t *testing.T) {
	pods := Permission{Resource: "pods", Verb: "get"}
	for _, c := range [][2]Permission{
		{{Group: "*", Resource: "*", Verb: "*"}, pods},
		{pods, {Resource: "pods", Verb: "get", Name: "a", IsNamed: true}},
		{{Resource: "*/scale", Verb: "get"}, {Resource: "jobs/scale", Verb: "get"}},
		{{URL: "/logs/*", Verb: "get"}, {URL: "/logs/a", Verb: "get"}},
	} {
		if !c[0].Covers(c[1]) || c[1].Covers(c[0]) {
			t.Errorf("%v should be wider than %v", c[0], c[1])
		}
	}
	if (Permission{URL: "*", Verb: "*"}).Covers(pods) || pods.Covers(Permission{Resource: "pods/log", Verb: "get"}) {
		t.Error("a permission covers one of another sort")
	}
}
