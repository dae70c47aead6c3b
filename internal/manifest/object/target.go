package object

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/base/textfmt"
)

// Target selects objects: [NAMESPACE/]Kind[.group]/name, where * and ? are
// wildcards, the kind is in any case and a generator's hash is optional.
type Target struct {
	text                  string
	namespace, kind, name pattern
	scope                 Scope
}

// Scope says which namespace an object is in when it names none. In the zero Scope, it is in none.
type Scope struct {
	// Home is the home namespace.
	Home string
	// IsNamespaced reports whether objects of that kind live in a namespace.
	IsNamespaced func(ID) bool
}

// NamespaceOf returns the namespace that targets are matched against. It is empty for a cluster-scoped object.
func (s Scope) NamespaceOf(id ID) string {
	if id.Namespace == "" && s.Home != "" && s.IsNamespaced(id) {
		return s.Home
	}
	return id.Namespace
}

// In returns the target as it applies in scope.
func (t Target) In(scope Scope) Target {
	t.scope = scope
	return t
}

// ParseTarget reads a target.
func ParseTarget(text string) (Target, error) {
	parts := strings.Split(text, "/")
	if len(parts) < 2 || len(parts) > 3 || slices.Contains(parts, "") {
		return Target{}, fmt.Errorf("%q is not a target; write [NAMESPACE/]Kind[.group]/name, such as Secret/dev-*", text)
	}
	if len(parts) == 2 {
		parts = slices.Insert(parts, 0, "*")
	}
	return Target{
		text: text, namespace: patternOf(parts[0]), kind: patternOf(strings.ToLower(parts[1])), name: patternOf(parts[2]),
	}, nil
}

// pattern is a Glob that is compiled only if it must be, as a build parses each target for each object.
type pattern struct {
	text string
	glob *regexp.Regexp
}

func patternOf(text string) pattern {
	if text == "*" || !strings.ContainsAny(text, "*?") {
		return pattern{text: text}
	}
	return pattern{glob: Glob(text)}
}

func (p pattern) matches(text string) bool {
	if p.glob != nil {
		return p.glob.MatchString(text)
	}
	return p.text == "*" || p.text == text
}

// Glob compiles a pattern in which * is any text and ? is any one character.
func Glob(pattern string) *regexp.Regexp {
	quoted := regexp.QuoteMeta(strings.ToValidUTF8(pattern, "\uFFFD"))
	return regexp.MustCompile("^" + strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(quoted) + "$")
}

// String returns the target as it was typed.
func (t Target) String() string { return t.text }

// Matches reports whether the target selects o.
func (t Target) Matches(o *Object) bool {
	return (t.name.matches(o.Name) || t.name.matches(o.BaseName)) &&
		(t.kind.matches(strings.ToLower(o.Kind)) || t.kind.matches(strings.ToLower(o.GroupKind()))) &&
		t.namespace.matches(t.scope.NamespaceOf(o.ID))
}

// Select returns the objects that the target matches. No match is an error that lists near misses.
func (t Target) Select(objects []*Object) ([]*Object, error) {
	var matched []*Object
	for _, o := range objects {
		if t.Matches(o) {
			matched = append(matched, o)
		}
	}
	if len(matched) > 0 {
		return matched, nil
	}
	var near, all []string
	for _, o := range objects {
		all = append(all, o.String())
		if t.kind.matches(strings.ToLower(o.Kind)) || o.Name == t.text[strings.LastIndex(t.text, "/")+1:] {
			near = append(near, o.String())
		}
	}
	if len(near) == 0 {
		near = all
	}
	home := ""
	if t.scope.Home != "" && !t.namespace.matches(t.scope.Home) {
		home = " (the home namespace is " + t.scope.Home + ")"
	}
	return nil, fmt.Errorf("%s matches no object; use the names that the source builds, such as %s%s", t, textfmt.Brief(near, 8), home)
}
