package source

import (
	"fmt"
	"slices"

	"github.com/chartpack/chartpack/internal/manifest/namespace"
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

func parseTargets(option string, texts []string) ([]object.Target, error) {
	targets := make([]object.Target, len(texts))
	for i, text := range texts {
		var err error
		if targets[i], err = object.ParseTarget(text); err != nil {
			return nil, fmt.Errorf("%s: %w", option, err)
		}
	}
	return targets, nil
}

func (f filters) in(scope object.Scope) filters {
	scoped := func(targets []object.Target) []object.Target {
		targets = slices.Clone(targets)
		for i, target := range targets {
			targets[i] = target.In(scope)
		}
		return targets
	}
	return filters{scoped(f.include), scoped(f.exclude)}
}

// chooseHome infers the home namespace from the objects that the filters keep without knowing it,
// so that a namespace that is filtered out does not become the home.
func (s *Set) chooseHome() (namespace.Home, error) {
	clues := s.filters.kept(s.all)
	if len(clues) == 0 {
		clues = s.all
	}
	return namespace.Choose(s.opts.HomeNamespace, s.kustomization.Namespace, clues)
}

// Home returns the home namespace, in which the filters look for the objects that name none. Components do not change it.
func (s *Set) Home() namespace.Home { return s.home }

func (f filters) kept(all []*object.Object) []*object.Object {
	return slices.DeleteFunc(slices.Clone(all), func(o *object.Object) bool { return !f.keep(o) })
}

// keep is true for what any include matches, or everything if there is none, less what any exclude matches.
func (f filters) keep(names ...*object.Object) bool {
	matches := func(target object.Target) bool { return slices.ContainsFunc(names, target.Matches) }
	return !slices.ContainsFunc(f.exclude, matches) && (len(f.include) == 0 || slices.ContainsFunc(f.include, matches))
}

// apply returns the objects to keep, and an error for each target that matches none of all.
func (f filters) apply(all []*object.Object) (kept []*object.Object, unmatched map[string]error) {
	unmatched = map[string]error{}
	check := func(option string, targets []object.Target) {
		for _, target := range targets {
			if _, err := target.Select(all); err != nil {
				unmatched[target.String()] = fmt.Errorf("%s: %w", option, err)
			}
		}
	}
	check("include", f.include)
	check("exclude", f.exclude)
	return f.kept(all), unmatched
}

// Unfiltered returns all that the source builds.
func (s *Set) Unfiltered() []*object.Object { return slices.Clone(s.all) }

// Keeps reports whether the filters keep an object that goes by each of these names.
func (s *Set) Keeps(names ...*object.Object) bool { return s.filters.keep(names...) }
