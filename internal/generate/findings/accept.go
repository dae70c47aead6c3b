package findings

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/manifest/object"
)

// Accepted is the findings that the maintainer has accepted.
type Accepted struct {
	scope   object.Scope
	objects []*object.Object
	whole   map[Code]bool
	targets map[Code][]object.Target
}

// NewAccepted accepts nothing yet. Targets will select among objects.
func NewAccepted(scope object.Scope, objects []*object.Object) *Accepted {
	return &Accepted{scope: scope, objects: objects, whole: map[Code]bool{}, targets: map[Code][]object.Target{}}
}

// Add accepts the findings with a code: those of the objects that a target matches, or with no target all.
func (a *Accepted) Add(name, target string) error {
	code, known := codes[name]
	if !known {
		return fmt.Errorf("%q is not the code of a finding; use one of %s", name, strings.Join(slices.Sorted(maps.Keys(codes)), ", "))
	}
	if target == "" {
		a.whole[code] = true
		return nil
	}
	parsed, err := object.ParseTarget(target)
	if err == nil {
		_, err = parsed.In(a.scope).Select(a.objects)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	a.targets[code] = append(a.targets[code], parsed.In(a.scope))
	return nil
}

// Silences reports whether f is accepted.
func (a *Accepted) Silences(f Finding) bool {
	return a.whole[f.Code] || f.Object != nil && slices.ContainsFunc(a.targets[f.Code], func(t object.Target) bool { return t.Matches(f.Object) })
}
