package diff

import (
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// immutableRule names a field that the API server will not let change.
type immutableRule struct {
	kind, path string
	// only, if set, must be true too. It is given the two objects as the server stores them.
	only func(old, current *tree.Node) bool
}

var immutableRules = []immutableRule{
	{kind: "Deployment.apps", path: "spec.selector"},
	{kind: "ReplicaSet.apps", path: "spec.selector"},
	{kind: "DaemonSet.apps", path: "spec.selector"},
	{kind: "StatefulSet.apps", path: "spec.selector"},
	{kind: "StatefulSet.apps", path: "spec.serviceName"},
	{kind: "StatefulSet.apps", path: "spec.podManagementPolicy"},
	{kind: "StatefulSet.apps", path: "spec.volumeClaimTemplates"},
	{kind: "Job.batch", path: "spec.selector"},
	{kind: "Job.batch", path: "spec.template", only: beyondScheduling},
	{kind: "Job.batch", path: "spec.completions", only: notElastic},
	{kind: "Job.batch", path: "spec.completionMode"},
	{kind: "Job.batch", path: "spec.podFailurePolicy"},
	{kind: "Job.batch", path: "spec.successPolicy"},
	{kind: "Job.batch", path: "spec.backoffLimitPerIndex"},
	{kind: "Job.batch", path: "spec.managedBy"},
	{kind: "Pod", path: "spec", only: beyondPodUpdates},
	{kind: "RoleBinding.rbac.authorization.k8s.io", path: "roleRef"},
	{kind: "ClusterRoleBinding.rbac.authorization.k8s.io", path: "roleRef"},
	{kind: "Service", path: "spec.clusterIP", only: setsAddress},
	{kind: "Service", path: "spec.loadBalancerClass", only: staysLoadBalancer},
	{kind: "Service", path: "spec.clusterIPs", only: changesFirst("clusterIPs")},
	{kind: "Service", path: "spec.ipFamilies", only: changesFirst("ipFamilies")},
	{kind: "Service", path: "spec.healthCheckNodePort", only: movesHealthCheck},
	{kind: "ServiceCIDR.networking.k8s.io", path: "spec.cidrs", only: beyondSecondRange},
	{kind: "EndpointSlice.discovery.k8s.io", path: "addressType"},
	{kind: "ResourceQuota", path: "spec.scopes", only: otherScopes},
	{kind: "Secret", path: "type"},
	{kind: "Secret", path: "immutable", only: wasImmutable},
	{kind: "Secret", path: "data", only: changesLockedData},
	{kind: "Secret", path: "stringData", only: changesLockedData},
	{kind: "ConfigMap", path: "immutable", only: wasImmutable},
	{kind: "ConfigMap", path: "data", only: wasImmutable},
	{kind: "ConfigMap", path: "binaryData", only: wasImmutable},
	{kind: "PersistentVolumeClaim", path: "spec.accessModes"},
	{kind: "PersistentVolumeClaim", path: "spec.storageClassName", only: wasSet("spec", "storageClassName")},
	{kind: "PersistentVolumeClaim", path: "spec.volumeMode"},
	{kind: "PersistentVolumeClaim", path: "spec.volumeName", only: wasSet("spec", "volumeName")},
	{kind: "PersistentVolumeClaim", path: "spec.selector"},
	{kind: "PersistentVolumeClaim", path: "spec.dataSource"},
	{kind: "PersistentVolumeClaim", path: "spec.dataSourceRef"},
	{kind: "PersistentVolumeClaim", path: "spec.resources.requests.storage", only: shrinks},
	{kind: "PersistentVolumeClaim", path: "spec.resources.requests", only: beyondStorage},
	{kind: "PersistentVolumeClaim", path: "spec.resources.limits"},
	{kind: "PersistentVolume", path: "spec.volumeMode"},
	{kind: "PersistentVolume", path: "spec.nodeAffinity", only: wasSet("spec", "nodeAffinity")},
	{kind: "PersistentVolume", path: "spec.volumeAttributesClassName", only: unsetsAttributesClass},
	{kind: "StorageClass.storage.k8s.io", path: "provisioner"},
	{kind: "StorageClass.storage.k8s.io", path: "parameters"},
	{kind: "StorageClass.storage.k8s.io", path: "reclaimPolicy"},
	{kind: "StorageClass.storage.k8s.io", path: "volumeBindingMode"},
	{kind: "CSIDriver.storage.k8s.io", path: "spec.attachRequired"},
	{kind: "CSIDriver.storage.k8s.io", path: "spec.volumeLifecycleModes"},
	{kind: "CSIStorageCapacity.storage.k8s.io", path: "nodeTopology"},
	{kind: "CSIStorageCapacity.storage.k8s.io", path: "storageClassName"},
	{kind: "VolumeAttributesClass.storage.k8s.io", path: "driverName"},
	{kind: "VolumeAttributesClass.storage.k8s.io", path: "parameters"},
	{kind: "ResourceClaim.resource.k8s.io", path: "spec"},
	{kind: "ResourceClaimTemplate.resource.k8s.io", path: "spec"},
	{kind: "PriorityClass.scheduling.k8s.io", path: "value"},
	{kind: "PriorityClass.scheduling.k8s.io", path: "preemptionPolicy"},
	{kind: "IngressClass.networking.k8s.io", path: "spec.controller"},
	{kind: "RuntimeClass.node.k8s.io", path: "handler"},
	{kind: "CustomResourceDefinition.apiextensions.k8s.io", path: "spec.scope"},
	{kind: "CustomResourceDefinition.apiextensions.k8s.io", path: "spec.names.kind"},
}

// immutableChanges lists the paths at which the server would refuse the change.
func immutableChanges(old, current *object.Object, schemas map[string]*tree.Node) []string {
	var paths []string
	before, after := stored(apiType(old), old.Tree), stored(apiType(current), current.Tree)
	for _, rule := range rulesFor(current.GroupKind()) {
		keys := strings.Split(rule.path, ".")
		if !tree.Equal(before.Get(keys...), after.Get(keys...)) && (rule.only == nil || rule.only(before, after)) {
			paths = append(paths, rule.path)
		}
	}
	return append(paths, immutableBySchema(nil, schemas[current.Tree.Str("apiVersion")+" "+current.Kind], old.Tree, current.Tree)...)
}

func rulesFor(kind string) []immutableRule {
	rules := slices.DeleteFunc(slices.Clone(immutableRules), func(rule immutableRule) bool { return rule.kind != kind })
	if kind == "PersistentVolume" {
		for source := range reflect.TypeFor[corev1.PersistentVolumeSource]().Fields() {
			name, _, _ := strings.Cut(source.Tag.Get("json"), ",")
			rule := immutableRule{kind: kind, path: "spec." + name}
			if name == "csi" {
				rule.only = beyondExpandSecret
			}
			rules = append(rules, rule)
		}
	}
	return rules
}

// assignedFields are, by kind, the fields of spec that the cluster fills in if a manifest does not, and that then cannot change.
var assignedFields = map[string][]string{
	"PersistentVolumeClaim": {"storageClassName", "volumeName"},
	"Service":               {"clusterIPs", "ipFamilies", "healthCheckNodePort"},
}

// newlySetFields lists the assigned fields that only the new object sets. Whether that is a change depends on the cluster.
func newlySetFields(old, current *object.Object) []string {
	var paths []string
	for _, key := range assignedFields[current.GroupKind()] {
		if stored(apiType(old), old.Tree).Get("spec", key) == nil && stored(apiType(current), current.Tree).Get("spec", key) != nil {
			paths = append(paths, "spec."+key)
		}
	}
	return paths
}
