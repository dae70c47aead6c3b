package source

import (
	"fmt"
	"slices"

	"github.com/chartpack/chartpack/internal/manifest/object"
)

type filters struct {
	include, exclude []object.Target
}

func parseFilters(include, exclude []string) (parsed filters, err error) {
	if parsed.include, err = parseTargets("include", include); err != nil {
		return parsed, err
	}
	parsed.exclude, err = parseTargets("exclude", exclude)
	return parsed, err
}

func parseTargets(role string, texts []string) ([]object.Target, error) {
	targets := make([]object.Target, len(texts))
	for i, text := range texts {
		var err error
		if targets[i], err = object.ParseTarget(text); err != nil {
			return nil, fmt.Errorf("%s: %w", role, err)
		}
	}
	return targets, nil
}

// keep holds for what any include matches, or everything if there is none, less what any exclude matches.
func (f filters) keep(names ...*object.Object) bool {
	matches := func(target object.Target) bool { return slices.ContainsFunc(names, target.Matches) }
	return !slices.ContainsFunc(f.exclude, matches) && (len(f.include) == 0 || slices.ContainsFunc(f.include, matches))
}

// apply returns the objects to keep, and an error for each target that matches none of all.
func (f filters) apply(all []*object.Object) (kept []*object.Object, unmatched map[string]error) {
	unmatched = map[string]error{}
	check := func(role string, targets []object.Target) {
		for _, target := range targets {
			if _, err := target.Select(all); err != nil {
				unmatched[target.String()] = fmt.Errorf("%s: %w", role, err)
			}
		}
	}
	check("include", f.include)
	check("exclude", f.exclude)
	return slices.DeleteFunc(slices.Clone(all), func(o *object.Object) bool { return !f.keep(o) }), unmatched
}

// Unfiltered returns all that the source builds.
func (s *Set) Unfiltered() []*object.Object { return slices.Clone(s.all) }

// Keeps reports whether the filters keep an object that goes by each of these names.
func (s *Set) Keeps(names ...*object.Object) bool { return s.filters.keep(names...) }
