package kinds

import (
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// storageFields are those by which a claim, a StatefulSet and most custom resources ask for a volume.
var storageFields = []string{
	"persistence", "storage", "storageClass", "storageClassName", "volumeClaimSpec", "volumeClaimTemplate", "volumeClaimTemplates",
}

// StoragePattern matches the JSON of a spec that asks for a volume.
func StoragePattern() string { return `"(` + strings.Join(storageFields, "|") + `)":` }

// AsksForStorage reports whether the spec of o asks for a volume.
func AsksForStorage(o *object.Object) bool {
	kind := o.GroupKind()
	if kind != PersistentVolume && kind != PersistentVolumeClaim && kind != StatefulSet && !IsCustom(o) {
		return false
	}
	return o.Tree.Get("spec").Any(func(n *tree.Node) bool {
		return slices.ContainsFunc(n.Entries(), func(f tree.Field) bool { return slices.Contains(storageFields, f.Key) })
	})
}

var plainConfig = slices.Concat(Monitors, Routes, []string{
	"Probe.monitoring.coreos.com", "ScrapeConfig.monitoring.coreos.com", "AlertmanagerConfig.monitoring.coreos.com",
	"Certificate.cert-manager.io", "Issuer.cert-manager.io", "ClusterIssuer.cert-manager.io",
})

// IsPlainConfig reports whether a custom kind is known to have neither data nor a finalizer.
func IsPlainConfig(groupKind string) bool { return slices.Contains(plainConfig, groupKind) }

// DeletesClaims reports whether o is a StatefulSet that takes its claims with it.
func DeletesClaims(o *object.Object) bool {
	return o.GroupKind() == StatefulSet && len(o.Tree.List("spec", "volumeClaimTemplates")) > 0 &&
		o.Tree.Str("spec", "persistentVolumeClaimRetentionPolicy", "whenDeleted") == "Delete"
}
