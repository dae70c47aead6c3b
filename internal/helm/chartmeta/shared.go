package chartmeta

import (
	"maps"
	"slices"
	"strings"
)

const podSecurity = "pod-security.kubernetes.io/enforce"

// SharedMetadata is the metadata of a namespace that several charts share. A key on which they disagree is left out.
// Pod Security takes the loosest level that any of them has, so that no chart's pods are refused.
// With others, the namespace also has pods of which wanted says nothing.
func SharedMetadata(wanted []NamespaceMetadata, others bool) NamespaceMetadata {
	agreed := func(of func(NamespaceMetadata) map[string]string) map[string]string {
		entries, disputed := map[string]string{}, map[string]bool{}
		for _, metadata := range wanted {
			for key, value := range of(metadata) {
				earlier, known := entries[key]
				entries[key], disputed[key] = value, disputed[key] || known && earlier != value
			}
		}
		maps.DeleteFunc(entries, func(key, _ string) bool { return disputed[key] })
		return entries
	}
	shared := NamespaceMetadata{
		Labels:      agreed(func(m NamespaceMetadata) map[string]string { return m.Labels }),
		Annotations: agreed(func(m NamespaceMetadata) map[string]string { return m.Annotations }),
	}
	var levels []string
	if others {
		levels = append(levels, "")
	}
	for _, metadata := range wanted {
		levels = append(levels, metadata.Labels[podSecurity])
	}
	// No level means the cluster's default, which may be any.
	for _, level := range []string{"privileged", "", "baseline"} {
		if slices.Contains(levels, level) {
			if shared.Labels[podSecurity] = level; level == "" {
				maps.DeleteFunc(shared.Labels, func(key, _ string) bool { return strings.HasPrefix(key, podSecurity) })
			}
			break
		}
	}
	return shared
}
