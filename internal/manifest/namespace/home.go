// Package namespace chooses a source's home namespace and finds the references to it.
package namespace

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/base/textfmt"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// Home is the namespace that follows the release.
type Home struct {
	Name   string
	Reason string
	// Assumed means that nothing names a namespace.
	Assumed bool
	// Rivals are namespaces that the objects suggest just as much.
	Rivals []string
}

// Choose picks the home: the one asked for, else the kustomization's, else the one that the objects suggest.
func Choose(asked, kustomization string, objects []*object.Object) (Home, error) {
	switch {
	case asked != "" && !IsValid(asked):
		return Home{}, fmt.Errorf("the home namespace %q is not valid; use up to 63 lower-case letters, digits and dashes", asked)
	case asked != "":
		return Home{Name: asked, Reason: "as configured"}, nil
	case IsValid(kustomization):
		return Home{Name: kustomization, Reason: "set by the kustomization"}, nil
	}
	for _, clue := range []struct {
		reason     string
		namespaces func([]*object.Object) []string
	}{
		{"inferred from the workloads", ofWorkloads},
		{"inferred from the binding subjects", ofSubjects},
		{"inferred from the objects", ofObjects},
	} {
		if leaders := mostCommon(clue.namespaces(objects)); len(leaders) > 0 {
			return Home{Name: leaders[0], Reason: clue.reason, Rivals: leaders[1:]}, nil
		}
	}
	return Home{Name: "default", Reason: "the source names none", Assumed: true}, nil
}

// Meant returns the namespace that the objects suggest, if they make no use of home: home is then likely mistyped.
func (h Home) Meant(objects []*object.Object) string {
	unplaced := false
	for _, o := range objects {
		if o.Namespace == h.Name || o.GroupKind() == kinds.Namespace && o.Name == h.Name ||
			slices.ContainsFunc(o.Tree.List("subjects"), func(subject *tree.Node) bool { return subject.Str("namespace") == h.Name }) {
			return ""
		}
		unplaced = unplaced || o.Namespace == "" && kinds.IsNamespaced(o.ID)
	}
	// Objects that name no namespace are at home, and those beside them in a shared one mean to be elsewhere.
	suggested, _ := Choose("", "", objects) // Only a name that is asked for can be invalid.
	if suggested.Assumed || unplaced && (IsShared(suggested.Name) || slices.Contains(ofWorkloads(objects), "") && len(mostCommon(ofSubjects(objects))) == 0) {
		return ""
	}
	return suggested.Name
}

// IsValid reports whether name can be a namespace's.
func IsValid(name string) bool {
	return name != "" && len(name) <= 63 && strings.Trim(name, "-") == name &&
		strings.Trim(name, textfmt.LowerAlphanumeric+"-") == ""
}

// IsShared reports whether every cluster has the namespace, and keeps things of its own there.
func IsShared(name string) bool { return name == "default" || IsSystem(name) }

// IsSystem reports whether the namespace is for the cluster's own components.
func IsSystem(name string) bool {
	return name == "kube-system" || name == "kube-public" || name == "kube-node-lease"
}

func ofWorkloads(objects []*object.Object) []string {
	var namespaces []string
	for _, o := range objects {
		// Kinds that became workloads later must not move the home of a chart that is published.
		if workload, ok := kinds.AsWorkload(o); ok && workload.HadValuesInV1 {
			namespaces = append(namespaces, o.Namespace)
		}
	}
	return namespaces
}

// ofSubjects looks only at the source's own service accounts.
func ofSubjects(objects []*object.Object) []string {
	own := map[[2]string]bool{}
	for _, o := range objects {
		if o.GroupKind() == kinds.ServiceAccount {
			own[[2]string{o.Namespace, o.Name}] = true
		}
		if workload, ok := kinds.AsWorkload(o); ok {
			own[[2]string{o.Namespace, workload.Account(o)}] = true
		}
	}
	var namespaces []string
	for _, o := range objects {
		for _, subject := range o.Tree.List("subjects") {
			name, namespace := subject.Str("name"), subject.Str("namespace")
			if subject.Str("kind") == "ServiceAccount" && (own[[2]string{"", name}] || own[[2]string{namespace, name}]) {
				namespaces = append(namespaces, namespace)
			}
		}
	}
	return namespaces
}

// ofObjects gives up where workloads name no namespace: what does name one then means to be elsewhere.
func ofObjects(objects []*object.Object) []string {
	var namespaces []string
	hasWorkloads := len(ofWorkloads(objects)) > 0
	for _, o := range objects {
		switch {
		case o.GroupKind() == kinds.Namespace:
			namespaces = append(namespaces, o.Name)
		case !hasWorkloads:
			namespaces = append(namespaces, o.Namespace)
		}
	}
	return namespaces
}

// mostCommon returns the valid namespaces that tie for first place, the cluster's own last.
func mostCommon(namespaces []string) []string {
	counts, most := map[string]int{}, 0
	for _, name := range namespaces {
		if IsValid(name) {
			counts[name]++
			most = max(most, counts[name])
		}
	}
	maps.DeleteFunc(counts, func(_ string, count int) bool { return count < most })
	leaders := slices.Sorted(maps.Keys(counts))
	own := slices.DeleteFunc(slices.Clone(leaders), IsShared)
	return append(own, slices.DeleteFunc(leaders, func(name string) bool { return !IsShared(name) })...)
}
