package rules

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/chartpack/chartpack/internal/base/textfmt"
	"github.com/chartpack/chartpack/internal/generate/combination"
	"github.com/chartpack/chartpack/internal/generate/values"
	"github.com/chartpack/chartpack/internal/manifest/object"
)

// sectionOf returns the name of the section in which the object has a key, or "".
func (b *binder) sectionOf(d *Draft) string {
	if b.Plain != nil && !d.asksForData() {
		return ""
	}
	if d.Workload != nil {
		return workloads
	}
	s := b.sections[d.GroupKind()]
	if s.name != "" && !slices.Contains(Reserved, s.name) && !b.isFree(values.Key{s.name}) {
		return ""
	}
	return s.name
}

// assignKeys gives a key to each object that has values of its own. Kinds that got
// values later come second, so that they move no key that users know, and their clashes need no warning.
func (b *binder) assignKeys() error {
	var first, later []*Draft
	for _, d := range b.Drafts {
		if section := b.sectionOf(d); d.PinnedKey != "" || slices.Contains(Reserved, section) && (d.Workload == nil || d.Workload.HadValuesInV1) {
			first = append(first, d)
		} else {
			later = append(later, d)
		}
	}
	taken := map[[2]string]*Draft{}
	if err := b.assignKeysTo(first, taken); err != nil {
		return err
	}
	clashes := maps.Clone(b.ClashingKeys)
	for _, d := range later {
		if wish := b.wishOf(d); wish[0] != "" && taken[wish] == nil && b.isTaken(wish[:]) {
			taken[wish] = &Draft{SourceObject: SourceObject{Entry: &combination.Entry{Object: &object.Object{}}}}
		}
	}
	err := b.assignKeysTo(later, taken)
	b.ClashingKeys = clashes
	return err
}

func (b *binder) wishOf(d *Draft) [2]string {
	return [2]string{b.sectionOf(d), camelCase(cmp.Or(strings.TrimPrefix(d.BaseName, b.NamePrefix), d.BaseName))}
}

func (b *binder) assignKeysTo(drafts []*Draft, taken map[[2]string]*Draft) error {
	var wishes [][2]string
	rivals := map[[2]string][]*Draft{}
	for _, d := range drafts {
		section := b.sectionOf(d)
		switch pinned := [2]string{section, d.PinnedKey}; {
		case d.PinnedKey != "" && section == "":
			return fmt.Errorf("keys: %s has no values of its own, so it takes no key; remove it, or use expose", d)
		case d.PinnedKey != "" && taken[pinned] != nil:
			return fmt.Errorf("keys: %s and %s both have the key %s; change one", taken[pinned], d, d.PinnedKey)
		case d.PinnedKey != "":
			taken[pinned], d.key = d, pinned[:]
		case section != "":
			wish := b.wishOf(d)
			if rivals[wish] = append(rivals[wish], d); len(rivals[wish]) == 1 {
				wishes = append(wishes, wish)
			}
		}
	}
	// Unrivalled keys go first, so that no clash elsewhere can move them.
	wishes = slices.DeleteFunc(wishes, func(wish [2]string) bool {
		alone := len(rivals[wish]) == 1 && taken[wish] == nil
		if alone {
			taken[wish], rivals[wish][0].key = rivals[wish][0], wish[:]
		}
		return alone
	})
	for _, wish := range wishes {
		b.settle(wish, rivals[wish], taken)
	}
	return nil
}

// settle tells rivals apart by kind, then namespace, then a number. The source's own object at home keeps the shortest key.
func (b *binder) settle(wish [2]string, rivals []*Draft, taken map[[2]string]*Draft) {
	kindsSeen, namespacesSeen := map[string]bool{}, map[[2]string]bool{}
	original := 0
	for _, d := range rivals {
		kindsSeen[d.Kind], namespacesSeen[[2]string{d.Kind, cmp.Or(d.Namespace, b.Home)}] = true, true
		if d.In[0] != combination.Absent {
			original++
		}
	}
	if holder := taken[wish]; holder != nil {
		kindsSeen[holder.Kind] = true
	}
	next := map[string]int{}
	for _, d := range rivals {
		name := wish[1]
		if len(kindsSeen) > 1 && (original != 1 || d.In[0] == combination.Absent || taken[wish] != nil) {
			name += d.Kind
		}
		if cmp.Or(d.Namespace, b.Home) != b.Home && len(namespacesSeen) > len(kindsSeen) {
			name += upperFirst(camelCase(d.Namespace))
		}
		key := [2]string{wish[0], name}
		for taken[key] != nil {
			next[name] = max(next[name], 1) + 1
			key[1] = name + strconv.Itoa(next[name])
		}
		taken[key], d.key = d, values.Key{key[0], key[1]}
		target := d.ID
		target.Name = d.BaseName
		b.ClashingKeys[target.String()] = key[1]
	}
}

// camelCase turns web-api.v2 into webApiV2, and ${CLUSTER_NAME}-md into clusterNameMd.
func camelCase(name string) string {
	words := strings.FieldsFunc(name, func(r rune) bool { return !textfmt.IsAlphanumeric(r) })
	for i, word := range words {
		if word == strings.ToUpper(word) {
			word = strings.ToLower(word)
		}
		if words[i] = word; i > 0 {
			words[i] = upperFirst(word)
		}
	}
	return cmp.Or(strings.Join(words, ""), "object")
}

func upperFirst(word string) string { return strings.ToUpper(word[:1]) + word[1:] }
