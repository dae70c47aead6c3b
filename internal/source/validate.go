package source

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/chartpack/chartpack/internal/base/textfmt"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// flaw is what keeps a tree from being a Kubernetes object.
type flaw struct {
	keys    []string
	problem string
}

func flawAt(keys []string, format string, args ...any) *flaw {
	return &flaw{keys, fmt.Sprintf(format, args...)}
}

func findFlaw(root *tree.Node) *flaw {
	if !root.Is(tree.Map) {
		return flawAt(nil, "this document is %s, not a Kubernetes object; remove it, or give it apiVersion, kind and metadata.name", describe(root))
	}
	if root.Get("metadata", "name") == nil && strings.HasPrefix(root.Str("apiVersion"), "kustomize.config.k8s.io/") {
		return flawAt(nil, "this is a kustomization, not a manifest; call it kustomization.yaml and name its folder as the source")
	}
	if metadata := root.Get("metadata"); isSet(metadata) && !metadata.Is(tree.Map) {
		return flawAt([]string{"metadata"}, "metadata of %s is %s; make it a map with a name", mention(root), describe(metadata))
	}
	for _, keys := range [][]string{{"kind"}, {"apiVersion"}, {"metadata", "name"}, {"metadata", "namespace"}} {
		if found := findIdentityFlaw(root, keys); found != nil {
			return found
		}
	}
	return cmp.Or(findKindFlaw(root), findTextMapFlaw(root, "labels"), findTextMapFlaw(root, "annotations"))
}

// findKindFlaw catches a mistyped kind, which would get no values and which no cluster accepts.
func findKindFlaw(root *tree.Node) *flaw {
	kind := root.Str("kind")
	if strings.ContainsFunc(kind, func(r rune) bool { return !textfmt.IsAlphanumeric(r) && r != '-' }) {
		return flawAt([]string{"kind"}, "%q cannot be a kind; write it in plain letters and digits", kind)
	}
	group, _, _ := strings.Cut(root.Str("apiVersion"), "/")
	if strings.Contains(group, ".") && !strings.HasSuffix(group, ".k8s.io") {
		return nil
	}
	for _, known := range kinds.InstallOrder {
		if kind != known && strings.EqualFold(kind, known) {
			return flawAt([]string{"kind"}, "there is no kind %s; write %s", kind, known)
		}
	}
	return nil
}

func findIdentityFlaw(root *tree.Node, keys []string) *flaw {
	field, value := strings.Join(keys, "."), root.Get(keys...)
	switch {
	case isSet(value) && !value.Is(tree.String):
		return flawAt(keys, "%s of %s is %s, not text; put it in quotes", field, mention(root), describe(value))
	case strings.TrimSpace(root.Str(keys...)) != "", field == "metadata.namespace":
		return nil
	case field == "metadata.name" && root.Get("metadata", "generateName") != nil:
		return flawAt(keys, "%s has no metadata.name; Helm cannot track a generateName, so give it a name", mention(root))
	}
	return flawAt(keys, "%s has no %s; add it", mention(root), field)
}

func findTextMapFlaw(root *tree.Node, key string) *flaw {
	entries := root.Get("metadata", key)
	if isSet(entries) && !entries.Is(tree.Map) {
		return flawAt([]string{"metadata", key}, "metadata.%s of %s is %s; write it as a map of key: value", key, mention(root), describe(entries))
	}
	for _, entry := range entries.Entries() {
		if isSet(entry.Value) && !entry.Value.Is(tree.String) {
			return flawAt([]string{"metadata", key, entry.Key}, "the %s %s of %s is %s, not text; put it in quotes",
				strings.TrimSuffix(key, "s"), entry.Key, mention(root), describe(entry.Value))
		}
	}
	return nil
}

func isSet(n *tree.Node) bool { return n != nil && !n.Is(tree.Null) }

// mention names an object by as much of its identity as it has.
func mention(root *tree.Node) string {
	kind, name := root.Str("kind"), root.Str("metadata", "name")
	switch {
	case kind != "" && name != "":
		return kind + "/" + name
	case kind != "":
		return "this " + kind
	case name != "":
		return "the object " + name
	}
	return "this object"
}

func describe(n *tree.Node) string {
	switch n.Kind {
	case tree.Map:
		return "a map"
	case tree.List:
		return "a list"
	case tree.String:
		return "plain text"
	case tree.Null:
		return "empty"
	default:
		return "the " + n.Kind.String() + " " + n.Text
	}
}
