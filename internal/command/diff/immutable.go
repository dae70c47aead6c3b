package diff

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// immutableRule names a field that the API server will not let change.
type immutableRule struct {
	kind, path string
	// only, if set, must be true too. It is given the two objects.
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
	{kind: "Job.batch", path: "spec.template"},
	{kind: "Job.batch", path: "spec.completions", only: notElastic},
	{kind: "Job.batch", path: "spec.completionMode"},
	{kind: "Job.batch", path: "spec.podFailurePolicy"},
	{kind: "Job.batch", path: "spec.successPolicy"},
	{kind: "Job.batch", path: "spec.backoffLimitPerIndex"},
	{kind: "Job.batch", path: "spec.managedBy"},
	{kind: "Pod", path: "spec", only: beyondImages},
	{kind: "RoleBinding.rbac.authorization.k8s.io", path: "roleRef"},
	{kind: "ClusterRoleBinding.rbac.authorization.k8s.io", path: "roleRef"},
	{kind: "Service", path: "spec.clusterIP", only: setsAddress},
	{kind: "Service", path: "spec.loadBalancerClass", only: staysLoadBalancer},
	{kind: "EndpointSlice.discovery.k8s.io", path: "addressType"},
	{kind: "ResourceQuota", path: "spec.scopes", only: otherScopes},
	{kind: "Secret", path: "type"},
	{kind: "Secret", path: "immutable", only: wasImmutable},
	{kind: "Secret", path: "data", only: wasImmutable},
	{kind: "Secret", path: "stringData", only: wasImmutable},
	{kind: "ConfigMap", path: "immutable", only: wasImmutable},
	{kind: "ConfigMap", path: "data", only: wasImmutable},
	{kind: "ConfigMap", path: "binaryData", only: wasImmutable},
	{kind: "PersistentVolumeClaim", path: "spec.accessModes"},
	{kind: "PersistentVolumeClaim", path: "spec.storageClassName"},
	{kind: "PersistentVolumeClaim", path: "spec.volumeMode"},
	{kind: "PersistentVolumeClaim", path: "spec.volumeName"},
	{kind: "PersistentVolumeClaim", path: "spec.selector"},
	{kind: "PersistentVolumeClaim", path: "spec.dataSource"},
	{kind: "PersistentVolumeClaim", path: "spec.dataSourceRef"},
	{kind: "PersistentVolumeClaim", path: "spec.resources.requests.storage", only: shrinks},
	{kind: "PersistentVolume", path: "spec.csi"},
	{kind: "PersistentVolume", path: "spec.hostPath"},
	{kind: "PersistentVolume", path: "spec.local"},
	{kind: "PersistentVolume", path: "spec.nfs"},
	{kind: "PersistentVolume", path: "spec.volumeMode"},
	{kind: "PersistentVolume", path: "spec.nodeAffinity", only: wasPinned},
	{kind: "StorageClass.storage.k8s.io", path: "provisioner"},
	{kind: "StorageClass.storage.k8s.io", path: "parameters"},
	{kind: "StorageClass.storage.k8s.io", path: "reclaimPolicy"},
	{kind: "StorageClass.storage.k8s.io", path: "volumeBindingMode"},
	{kind: "CSIDriver.storage.k8s.io", path: "spec.attachRequired"},
	{kind: "CSIDriver.storage.k8s.io", path: "spec.volumeLifecycleModes"},
	{kind: "PriorityClass.scheduling.k8s.io", path: "value"},
	{kind: "PriorityClass.scheduling.k8s.io", path: "preemptionPolicy"},
	{kind: "IngressClass.networking.k8s.io", path: "spec.controller"},
	{kind: "RuntimeClass.node.k8s.io", path: "handler"},
	{kind: "CustomResourceDefinition.apiextensions.k8s.io", path: "spec.scope"},
	{kind: "CustomResourceDefinition.apiextensions.k8s.io", path: "spec.names.kind"},
}

// serverDefaults gives, by key and as JSON, what the server fills in within those fields. To write one out changes nothing.
var serverDefaults = map[string]string{
	"podManagementPolicy": `"OrderedReady"`, "completionMode": `"NonIndexed"`, "type": `"Opaque"`,
	"volumeMode": `"Filesystem"`, "reclaimPolicy": `"Delete"`, "volumeBindingMode": `"Immediate"`,
	"attachRequired": `true`, "volumeLifecycleModes": `["Persistent"]`, "preemptionPolicy": `"PreemptLowerPriority"`,
	"apiGroup": `"rbac.authorization.k8s.io"`, "apiVersion": `"v1"`, "kind": `"PersistentVolumeClaim"`,
	"protocol": `"TCP"`, "dnsPolicy": `"ClusterFirst"`, "schedulerName": `"default-scheduler"`,
	"terminationGracePeriodSeconds": `30`, "terminationMessagePolicy": `"File"`, "terminationMessagePath": `"/dev/termination-log"`,
}

// usersKeys are the maps whose keys mean nothing to the server, so that none has a default.
var usersKeys = []string{"data", "stringData", "binaryData", "parameters", "labels", "annotations", "matchLabels", "nodeSelector"}

// immutableChanges lists the paths at which the server would refuse the change.
func immutableChanges(old, current *object.Object, schemas map[string]*tree.Node) []string {
	var paths []string
	kind := current.GroupKind()
	for _, rule := range immutableRules {
		if rule.kind != kind {
			continue
		}
		keys := strings.Split(rule.path, ".")
		key := keys[len(keys)-1]
		if !tree.Equal(stored(key, old.Tree.Get(keys...)), stored(key, current.Tree.Get(keys...))) &&
			(rule.only == nil || rule.only(old.Tree, current.Tree)) {
			paths = append(paths, rule.path)
		}
	}
	return append(paths, immutableBySchema(nil, schemas[current.Tree.Str("apiVersion")+" "+current.Kind], old.Tree, current.Tree)...)
}

// stored reduces the field called key to what makes a difference to the server: no nulls, empty collections or defaults.
func stored(key string, n *tree.Node) *tree.Node {
	if n == nil || n.Kind == tree.Null || (serverDefaults[key] != "" && serverDefaults[key] == n.JSON()) {
		return nil
	}
	if n.Kind < tree.Map {
		if amount, err := resource.ParseQuantity(n.Text); err == nil && slices.Contains([]string{"storage", "cpu", "memory"}, key) {
			return tree.NewInt(amount.MilliValue())
		}
		return n
	}
	if len(n.Fields) > 0 && slices.Contains(usersKeys, key) {
		return n
	}
	reduced := &tree.Node{Kind: n.Kind}
	for _, field := range n.Fields {
		if value := stored(field.Key, field.Value); value != nil {
			reduced.Fields = append(reduced.Fields, tree.Field{Key: field.Key, Value: value})
		}
	}
	for _, element := range n.Items {
		reduced.Items = append(reduced.Items, stored("", element))
	}
	if len(reduced.Fields)+len(reduced.Items) == 0 {
		return nil
	}
	return reduced
}

// notElastic is false for an Indexed Job whose completions move with its parallelism, and for the default written out.
func notElastic(old, current *tree.Node) bool {
	completions := func(job *tree.Node) *tree.Node {
		if job.Get("spec", "completions") == nil && job.Get("spec", "parallelism") == nil {
			return tree.NewInt(1)
		}
		return job.Get("spec", "completions")
	}
	elastic := current.Str("spec", "completionMode") == "Indexed" && tree.Equal(completions(current), current.Get("spec", "parallelism"))
	return !elastic && !tree.Equal(completions(old), completions(current))
}

// beyondImages reports a change to more than the few fields of a Pod that may change.
func beyondImages(old, current *tree.Node) bool {
	mutable := []string{"image", "tolerations", "activeDeadlineSeconds", "schedulingGates"}
	return slices.ContainsFunc(tree.Diff(stored("", old.Get("spec")), stored("", current.Get("spec"))), func(c tree.Change) bool {
		return !slices.ContainsFunc(c.Path, func(step tree.Step) bool { return slices.Contains(mutable, step.Key) })
	})
}

// setsAddress is false where the new Service names no address, as the server then keeps the one it has.
func setsAddress(old, current *tree.Node) bool {
	return current.Str("spec", "clusterIP") != "" && old.Str("spec", "type") != "ExternalName"
}

func staysLoadBalancer(old, current *tree.Node) bool {
	return old.Str("spec", "type") == "LoadBalancer" && current.Str("spec", "type") == "LoadBalancer"
}

func wasImmutable(old, _ *tree.Node) bool {
	return tree.Equal(old.Get("immutable"), tree.NewBool(true))
}

func wasPinned(old, _ *tree.Node) bool { return old.Get("spec", "nodeAffinity") != nil }

// otherScopes is false for the same scopes in another order.
func otherScopes(old, current *tree.Node) bool {
	scopes := func(quota *tree.Node) []string {
		return slices.Sorted(slices.Values(texts(quota.Get("spec"), "scopes")))
	}
	return !slices.Equal(scopes(old), scopes(current))
}

func shrinks(old, current *tree.Node) bool {
	size := func(claim *tree.Node) int64 {
		bytes, _ := stored("storage", claim.Get("spec", "resources", "requests", "storage")).Value().(int64)
		return bytes
	}
	return size(current) < size(old)
}
