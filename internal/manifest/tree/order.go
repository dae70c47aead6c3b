package tree

import (
	"cmp"
	"strings"
)

// Keys that people write first or last in a manifest, in that order. All others sort between them.
var (
	leadingKeys = []string{
		"target", "apiVersion", "apiGroup", "kind", "name", "namespace", "metadata", "labels", "annotations",
		"description", "type", "replicas", "schedule", "selector", "serviceAccountName",
		"image", "imagePullPolicy", "command", "args", "env", "envFrom", "ports",
		"key", "operator", "apiGroups", "resources", "requests", "roleRef",
	}
	trailingKeys = []string{
		"verbs", "template", "jobTemplate", "initContainers", "containers", "volumeMounts", "volumes",
		"properties", "schema", "spec", "status",
	}
	keyRank = rankKeys()
)

func rankKeys() map[string]int {
	ranks := make(map[string]int, len(leadingKeys)+len(trailingKeys))
	for i, key := range leadingKeys {
		ranks[key] = i - len(leadingKeys)
	}
	for i, key := range trailingKeys {
		ranks[key] = i + 1
	}
	return ranks
}

// compareKeys is the canonical order of map keys.
func compareKeys(a, b string) int {
	return cmp.Or(cmp.Compare(keyRank[a], keyRank[b]), strings.Compare(a, b))
}
