package findings

import (
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/chartpack/chartpack/internal/base/textfmt"
	"github.com/chartpack/chartpack/internal/manifest/object"
)

// AnyCode stands for every code.
const AnyCode = "*"

// Acceptance lets through the findings with Code, of the objects or files that Target matches or else of all.
type Acceptance struct {
	Code, Target string
	// MayMatchNothing is for one that is meant for several charts.
	MayMatchNothing bool
}

// Accepted is the findings that the maintainer has accepted.
type Accepted struct{ entries []entry }

type entry struct {
	Acceptance
	// objects is nil if the target can only be a file's path.
	objects *object.Target
	files   *regexp.Regexp
}

// NewAccepted reads acceptances, whose targets select in scope.
func NewAccepted(scope object.Scope, acceptances []Acceptance) (*Accepted, error) {
	accepted := &Accepted{}
	for _, acceptance := range acceptances {
		if err := CheckCode(acceptance.Code); err != nil {
			return nil, err
		}
		e := entry{Acceptance: acceptance, files: object.Glob(acceptance.Target)}
		if target, err := object.ParseTarget(acceptance.Target); err == nil {
			e.objects = new(target.In(scope))
		}
		accepted.entries = append(accepted.entries, e)
	}
	return accepted, nil
}

// CheckCode refuses a name that is not a finding's code.
func CheckCode(name string) error {
	if _, known := codes[name]; known || name == AnyCode {
		return nil
	}
	remedy := "a finding's message ends in its code"
	if nearest := textfmt.Nearest(name, slices.Sorted(maps.Keys(codes))); nearest != "" {
		remedy = "did you mean " + nearest + "?"
	}
	return fmt.Errorf("%q is not the code of a finding; %s", name, remedy)
}

func (e entry) covers(f Finding) bool {
	return (e.Code == AnyCode || e.Code == f.Code.Name) &&
		(e.Target == "" || f.File != "" && e.files.MatchString(filepath.ToSlash(f.File)) || f.Object != nil && e.objects != nil && e.objects.Matches(f.Object))
}

// Silences reports whether f is accepted.
func (a *Accepted) Silences(f Finding) bool {
	return slices.ContainsFunc(a.entries, func(e entry) bool { return e.covers(f) })
}

// CheckTargets refuses a target that matches none of a build's findings and none of its objects.
// Those of publish's codes are left alone, as they name what an earlier version had.
func (a *Accepted) CheckTargets(found []Finding, objects []*object.Object) error {
	for _, e := range a.entries {
		if e.Target == "" || e.MayMatchNothing || e.Code == AnyCode || codes[e.Code].Level == Publish || slices.ContainsFunc(found, e.covers) {
			continue
		}
		if e.objects == nil {
			return fmt.Errorf("%s: %s is neither a file that has this finding nor a target, [NAMESPACE/]Kind[.group]/name; correct or remove it", e.Code, e.Target)
		}
		if _, err := e.objects.Select(objects); err != nil {
			return fmt.Errorf("%s: %w", e.Code, err)
		}
	}
	return nil
}
