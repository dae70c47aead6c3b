package differences

import (
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// Hashes is what a chart adds so that Kubernetes acts on a change that values make.
type Hashes struct {
	// Annotations are the checksums that pods may gain.
	Annotations []string
	// SourceNames gives the source's name for each that has gained a hash: that of a Job, or of an immutable ConfigMap or Secret.
	SourceNames map[string]string
	// Workloads describes the kinds that run pods, where they are not built in.
	Workloads map[string]kinds.Workload
}

// IsHashedName reports whether name is the source's name, cut short if need be, with a hash at its end.
func IsHashedName(name, source string) bool {
	const longestJobStem = 52
	stem, hashed := CutHash(name)
	return hashed && (stem == source || stem == strings.Trim(source[:min(len(source), longestJobStem)], "-."))
}

// CutHash returns a name without the hash that a chart may have added, and whether it had one.
func CutHash(name string) (string, bool) {
	const hashLength = 10
	if cut := len(name) - hashLength - 1; cut > 0 && name[cut] == '-' && strings.Trim(name[cut+1:], "0123456789abcdef") == "" {
		return name[:cut], true
	}
	return name, false
}

// Remove returns an object without the hashes, and without the empty maps that may be left of pod annotations.
func (h Hashes) Remove(o *object.Object) *object.Object {
	root := o.Tree
	if workload, ok := kinds.AsWorkloadAmong(o, h.Workloads); ok {
		metadata := tree.Keys(workload.Template...).Key("metadata")
		annotations := root.At(metadata).Get("annotations")
		for _, field := range annotations.Entries() {
			if strings.HasPrefix(field.Key, "checksum/") && slices.Contains(h.Annotations, field.Key) {
				root = root.Set(metadata.Key("annotations", field.Key), nil)
			}
		}
		root = withoutEmpty(root, metadata.Key("annotations"), metadata)
	}
	if len(h.SourceNames) == 0 || o.IsCRD() {
		return o.WithTree(root)
	}
	return object.New(root.Rewrite(func(_ tree.Path, n *tree.Node) (*tree.Node, bool) {
		if name, hashed := h.SourceNames[n.Str()]; hashed {
			return tree.NewString(name), false
		}
		return n, true
	}))
}

func withoutEmpty(root *tree.Node, paths ...tree.Path) *tree.Node {
	for _, path := range paths {
		if n := root.At(path); n != nil && len(n.Fields) == 0 {
			root = root.Set(path, nil)
		}
	}
	return root
}
