package split

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// Patterns are wildcard patterns, which ignore case.
type Patterns struct {
	// Objects are written KIND/NAME.
	Objects, Kinds, Names, Groups []string
}

// Filters choose documents.
type Filters struct {
	Include, Exclude Patterns
	// SkipOthers leaves out the documents that lack an apiVersion, a kind or a name.
	SkipOthers bool
	// AllowEmptyKinds and AllowEmptyNames let patterns judge a document that lacks the field.
	AllowEmptyKinds, AllowEmptyNames bool
}

func (f Filters) check() error {
	for _, pair := range []struct {
		suffix           string
		include, exclude []string
		allowEmpty       bool
	}{
		{"", f.Include.Objects, f.Exclude.Objects, false},
		{"-kind", f.Include.Kinds, f.Exclude.Kinds, f.AllowEmptyKinds},
		{"-name", f.Include.Names, f.Exclude.Names, f.AllowEmptyNames},
		{"-group", f.Include.Groups, f.Exclude.Groups, false},
	} {
		flag, patterns := "--include"+pair.suffix, pair.include
		if len(patterns) == 0 {
			flag, patterns = "--exclude"+pair.suffix, pair.exclude
		} else if len(pair.exclude) > 0 {
			return fmt.Errorf("pass either %s or --exclude%s, not both", flag, pair.suffix)
		}
		if len(patterns) > 0 && pair.allowEmpty {
			return fmt.Errorf("pass either %s or --allow-empty%ss, not both", flag, pair.suffix)
		}
		for _, pattern := range patterns {
			if _, err := path.Match(pattern, ""); err != nil {
				return fmt.Errorf("%s %q is not a valid pattern; close its brackets, or escape them with a backslash", flag, pattern)
			}
			kind, name, _ := strings.Cut(pattern, "/")
			if pair.suffix == "" && (kind == "" || name == "" || strings.Contains(name, "/")) {
				return fmt.Errorf("%s %q is not KIND/NAME; write * for any kind or name", flag, pattern)
			}
		}
	}
	return nil
}

// reasonToSkip is empty for a document that is kept.
func (f Filters) reasonToSkip(doc document) (string, error) {
	apiVersion, kind, name := doc.field("apiVersion"), doc.field("kind"), doc.field("metadata", "name")
	byObject := f.Include.selectsObjects() || f.Exclude.selectsObjects()
	const remedy = "leave such documents out with --skip-non-k8s"
	switch {
	case doc.value == nil:
		return "it has no data", nil
	case f.SkipOthers && (apiVersion == "" || kind == "" || name == ""):
		return "it lacks an apiVersion, a kind or a name", nil
	case !isMapping(doc.value):
		return "", doc.errorf("the document is not a mapping; %s", remedy)
	case byObject && kind == "" && !f.AllowEmptyKinds:
		return "", doc.errorf("the document has no kind to filter by; %s, or pass --allow-empty-kinds", remedy)
	case byObject && name == "" && !f.AllowEmptyNames:
		return "", doc.errorf("the document has no metadata.name to filter by; %s, or pass --allow-empty-names", remedy)
	case f.Include.selectsObjects() && !f.Include.matchesObject(kind, name), f.Exclude.matchesObject(kind, name):
		return fmt.Sprintf("the filters leave out %s/%s", kind, name), nil
	case len(f.Include.Groups)+len(f.Exclude.Groups) > 0 && apiVersion == "":
		return "", doc.errorf("the document has no apiVersion to filter by; %s", remedy)
	}
	group, _, hasGroup := strings.Cut(apiVersion, "/")
	if !hasGroup {
		group = ""
	}
	if len(f.Include.Groups) > 0 && !matchesAny(f.Include.Groups, group) || matchesAny(f.Exclude.Groups, group) {
		return fmt.Sprintf("the filters leave out the group %q", group), nil
	}
	return "", nil
}

func (p Patterns) selectsObjects() bool { return len(p.Objects)+len(p.Kinds)+len(p.Names) > 0 }

func (p Patterns) matchesObject(kind, name string) bool {
	return matchesAny(p.Kinds, kind) || matchesAny(p.Names, name) || slices.ContainsFunc(p.Objects, func(pattern string) bool {
		kindPattern, namePattern, _ := strings.Cut(pattern, "/")
		return matches(kindPattern, kind) && matches(namePattern, name)
	})
}

func matchesAny(patterns []string, text string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return matches(pattern, text) })
}

func matches(pattern, text string) bool {
	// A slash is an ordinary character here.
	plain := func(s string) string { return strings.ReplaceAll(strings.ToLower(s), "/", "\x00") }
	matched, _ := path.Match(plain(pattern), plain(text)) // check has refused the bad patterns.
	return matched
}
