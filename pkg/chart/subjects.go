package chart

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/chartpack/chartpack/internal/base/textfmt"
	"github.com/chartpack/chartpack/internal/generate/combination"
	"github.com/chartpack/chartpack/internal/generate/configure"
	"github.com/chartpack/chartpack/internal/generate/rules"
	"github.com/chartpack/chartpack/internal/manifest/object"
)

// findSubjects lines up the objects of all worlds, each with what the options say of it.
func (b *builder) findSubjects() error {
	entries, err := combination.Catalog(b.home.Name, b.worlds)
	if err != nil {
		return err
	}
	if len(entries) == 0 && len(b.members) == 0 {
		return errors.New("no object is left for the chart, as a chart cannot own its namespace; check the source, its filters and its secrets")
	}
	for _, entry := range entries {
		for _, form := range entry.Forms {
			if _, err := configure.HookEvents(form); err != nil {
				return err
			}
		}
		b.subjects = append(b.subjects, rules.Subject{Entry: entry})
	}
	for _, target := range slices.Sorted(maps.Keys(b.opts.Keys)) {
		subject, err := b.onlySubject(target)
		if err != nil {
			return fmt.Errorf("keys: %w", err)
		}
		if subject.PinnedKey = b.opts.Keys[target]; !regexp.MustCompile(keyPattern).MatchString(subject.PinnedKey) {
			return fmt.Errorf("keys: %q, for %s, is no key; use letters and digits, as in controllerManager", subject.PinnedKey, target)
		}
	}
	for _, expose := range b.opts.Expose {
		subject, err := b.onlySubject(expose.Target)
		if err != nil {
			return fmt.Errorf("expose %s: %w", expose.Value, err)
		}
		subject.Exposed = append(subject.Exposed, rules.Exposure{Value: expose.Value, Path: expose.Path, Description: expose.Description})
	}
	return nil
}

// onlySubject returns the one subject that a target matches.
func (b *builder) onlySubject(text string) (*rules.Subject, error) {
	target, err := object.ParseTarget(text)
	if err != nil {
		return nil, err
	}
	objects := make([]*object.Object, len(b.subjects))
	for i, subject := range b.subjects {
		objects[i] = subject.Object
	}
	matched, err := target.Select(objects)
	if err != nil {
		return nil, err
	}
	// A name in full, such as a clash's, also picks an object that names no namespace from among its twins.
	if exact := slices.IndexFunc(matched, func(o *object.Object) bool { return o.String() == text }); exact >= 0 {
		matched = matched[exact : exact+1]
	}
	if len(matched) > 1 {
		names := make([]string, len(matched))
		for i, o := range matched {
			names[i] = o.String()
		}
		return nil, fmt.Errorf("%s matches %s; name just one", text, textfmt.Brief(names, 5))
	}
	return &b.subjects[slices.Index(objects, matched[0])], nil
}
