package compat

import (
	"go/types"
	"strings"
	"testing"
)

func TestTheGoAPIKeepsWhatWasReleased(t *testing.T) {
	paths := []string{module + "/pkg/slice", module + "/pkg/chart", module + "/pkg/release", module + "/starter"}
	program := load(t, paths...)
	var packages []*types.Package
	for _, path := range paths {
		pkg, err := program.Import(path)
		must(t, err)
		packages = append(packages, pkg)
	}
	list := ListIn(root, "go-api")
	list.Check(t, describeAPI(packages, list.Lines(t)))
}

func TestTheAPICheckSeesThroughAliases(t *testing.T) {
	const (
		public, inner = module + "/pkg/p", module + "/internal/inner"
		declarations  = `
type Mode string
const Keep Mode = "keep"
type Rule struct{ Mode Mode }
type Options struct{ Rules []Rule; Log func(text string); Detail *detail }
type detail struct{ Line int }
func (o Options) Check(names ...string) error { return nil }
type Sink interface{ Put(Rule) }
`
		build  = "\nfunc Build(Options) error { return nil }"
		facade = `package p; import "` + inner + `"
type (Mode = inner.Mode; Rule = inner.Rule; Options = inner.Options; Sink = inner.Sink; Choice = inner.Mode)
const Keep = inner.Keep`
	)
	describe := func(source snippets, released []string) []string {
		pkg, err := source.Import(public)
		must(t, err)
		return describeAPI([]*types.Package{pkg}, released)
	}
	released := describe(snippets{public: "package p" + declarations + build}, nil)

	for _, test := range []struct{ name, from, to, lost string }{
		{"a facade", "", "", ""},
		{"an added field", "Mode Mode }", "Mode Mode; Note string }", ""},
		{"a renamed parameter", "text string", "line string", ""},
		{"a removed field", "Rules []Rule;", "", "p.Options.Rules "},
		{"a retyped field", "Mode Mode }", "Mode string }", "p.Rule.Mode "},
		{"a retyped field of an unnamed type", "Line int", "Line string", "p.Options.Detail.Line "},
		{"a field that a literal can no longer set", "struct{ Mode Mode }", "struct{ base }; type base struct{ Mode Mode }", "p.Rule.Mode "},
		{"a changed constant", `"keep"`, `"kept"`, "p.Keep "},
		{"a pointer receiver", "(o Options)", "(o *Options)", "p.Options.Check "},
		{"a slice for a variadic parameter", "...string", "[]string", "p.Options.Check "},
		{"a wider interface", "Put(Rule)", "Put(Rule); Close()", "p.Sink "},
	} {
		t.Run(test.name, func(t *testing.T) {
			source := snippets{public: facade + build, inner: "package inner" + strings.Replace(declarations, test.from, test.to, 1)}
			lost := strings.Join(losses(released, describe(source, released)), "\n")
			if (lost == "") != (test.lost == "") || !strings.Contains(lost, test.lost) {
				t.Errorf("want the loss of %q, got %q", test.lost, lost)
			}
		})
	}
}
