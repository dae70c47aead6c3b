package diff

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// judgeMerge reports what an upgrade in place gets wrong while Helm reports success.
func (c *Comparison) judgeMerge(old, current *item) {
	if kept := LingeringAccount(old.Object, current.Object); kept != "" {
		c.add(accountLingers.about(old.label(), kept))
	}
	if t := apiType(current.Object); t != nil {
		for _, detail := range sharedMergeKeys(nil, t, old.Tree, current.Tree) {
			c.add(mergeKeyShared.about(old.label(), detail))
		}
	}
}

// LingeringAccount returns the account that a workload's pods keep though the upgrade should change it, or "".
// The server copies serviceAccountName and the deprecated serviceAccount into each other,
// and Helm removes only the one that the old chart set.
func LingeringAccount(old, current *object.Object) string {
	workload, ok := kinds.AsWorkload(current)
	if !ok || apiType(current) == nil {
		return ""
	}
	const name, deprecated = "serviceAccountName", "serviceAccount"
	before, after := old.Tree.Get(workload.Template...).Get("spec"), current.Tree.Get(workload.Template...).Get("spec")
	upgraded := func(field string) string {
		if before.Get(field).Is(tree.String) || after.Get(field).Is(tree.String) {
			return after.Str(field)
		}
		return cmp.Or(before.Str(name), before.Str(deprecated))
	}
	live := cmp.Or(upgraded(name), upgraded(deprecated), "default")
	if live == cmp.Or(after.Str(name), after.Str(deprecated), "default") {
		return ""
	}
	return live
}

// sharedMergeKeys describes each change to list items that a client-side patch cannot tell apart.
// It goes by one field of an item, such as a port's number, where server-side apply may go by two.
func sharedMergeKeys(path tree.Path, t reflect.Type, old, current *tree.Node) []string {
	var details []string
	for _, entry := range current.Entries() {
		field, before := apiField(t, entry.Key), old.Get(entry.Key)
		switch key := field.Tag.Get("patchMergeKey"); {
		case field.Type == nil || tree.Equal(before, entry.Value):
		case key == "":
			details = append(details, sharedMergeKeys(path.Key(entry.Key), field.Type, before, entry.Value)...)
		case len(before.List()) > 0: // A new list is taken whole.
			details = append(details, sharedInList(path.Key(entry.Key), field.Type, key, before.List(), entry.Value.List())...)
		}
	}
	return details
}

func sharedInList(path tree.Path, t reflect.Type, key string, old, current []*tree.Node) []string {
	var details []string
	for i, each := range current {
		differs := func(other *tree.Node) bool { return !tree.Equal(other.Get(key), each.Get(key)) }
		if each.Get(key) == nil || slices.IndexFunc(current, func(n *tree.Node) bool { return !differs(n) }) < i {
			continue
		}
		before, after := slices.DeleteFunc(slices.Clone(old), differs), slices.DeleteFunc(slices.Clone(current), differs)
		place := path.Index(i)
		if key == "name" {
			place = path.Named(each.Str(key))
		}
		switch {
		case len(before) == 1 && len(after) == 1:
			details = append(details, sharedMergeKeys(place, apiField(t, "").Type, before[0], after[0])...)
		case len(before) <= 1 && len(after) <= 1:
		case !tree.Equal(stored(t, tree.NewList(before...)), stored(t, tree.NewList(after...))):
			details = append(details, fmt.Sprintf("%s, %s %s: %s → %s",
				path, key, each.Get(key).Text, describeTwins(path, before), describeTwins(path, after)))
		}
	}
	return details
}

// describeTwins gives the protocols of ports, and otherwise only a count, as an item may contain a password.
func describeTwins(path tree.Path, items []*tree.Node) string {
	if path.KeyAt(0) != "ports" || len(items) == 0 {
		return fmt.Sprint(len(items))
	}
	protocols := make([]string, len(items))
	for i, port := range items {
		protocols[i] = cmp.Or(port.Str("protocol"), "TCP")
	}
	return strings.Join(protocols, " and ")
}
