package diff

import (
	"reflect"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// serverDefaults gives, by API type and field and as JSON, what the server fills in. To write one out changes
// nothing. The API types do not carry their defaults, so this lists those that lie within an immutable field.
var serverDefaults = map[string]string{
	"StatefulSetSpec.podManagementPolicy": `"OrderedReady"`, "JobSpec.completionMode": `"NonIndexed"`, "Secret.type": `"Opaque"`,
	"PersistentVolumeClaimSpec.volumeMode": `"Filesystem"`, "PersistentVolumeSpec.volumeMode": `"Filesystem"`,
	"PersistentVolumeClaimStatus.phase": `"Pending"`, "HostPathVolumeSource.type": `""`,
	"StorageClass.reclaimPolicy": `"Delete"`, "StorageClass.volumeBindingMode": `"Immediate"`,
	"CSIDriverSpec.attachRequired": `true`, "CSIDriverSpec.volumeLifecycleModes": `["Persistent"]`,
	"PriorityClass.preemptionPolicy": `"PreemptLowerPriority"`, "RoleRef.apiGroup": `"rbac.authorization.k8s.io"`,
	"ContainerPort.protocol": `"TCP"`, "ServicePort.protocol": `"TCP"`,
	"PodSpec.dnsPolicy": `"ClusterFirst"`, "PodSpec.schedulerName": `"default-scheduler"`, "PodSpec.restartPolicy": `"Always"`,
	"PodSpec.terminationGracePeriodSeconds": `30`, "PodSpec.securityContext": `{}`,
	"Container.terminationMessagePolicy": `"File"`, "Container.terminationMessagePath": `"/dev/termination-log"`,
	"Probe.timeoutSeconds": `1`, "Probe.periodSeconds": `10`, "Probe.successThreshold": `1`, "Probe.failureThreshold": `3`,
	"HTTPGetAction.scheme": `"HTTP"`, "HTTPGetAction.path": `"/"`, "ObjectFieldSelector.apiVersion": `"v1"`,
	"SecretVolumeSource.defaultMode": `420`, "ConfigMapVolumeSource.defaultMode": `420`,
	"ProjectedVolumeSource.defaultMode": `420`, "DownwardAPIVolumeSource.defaultMode": `420`,
	"ServiceAccountTokenProjection.expirationSeconds": `3600`, "PodFailurePolicyOnPodConditionsPattern.status": `"True"`,
	"ExactDeviceRequest.allocationMode": `"ExactCount"`, "ExactDeviceRequest.count": `1`,
}

// apiType is Kubernetes' own Go type for the object's kind, or nil if it has none.
func apiType(o *object.Object) reflect.Type {
	return scheme.Scheme.AllKnownTypes()[schema.FromAPIVersionAndKind(o.Tree.Str("apiVersion"), o.Kind)]
}

// apiField finds what a map, a list or a struct has under a key. Its Type is nil if that is not known.
func apiField(t reflect.Type, key string) reflect.StructField {
	switch {
	case t == nil:
	case t.Kind() == reflect.Pointer:
		return apiField(t.Elem(), key)
	case t.Kind() == reflect.Map || t.Kind() == reflect.Slice:
		return reflect.StructField{Type: t.Elem()}
	case t.Kind() == reflect.Struct:
		for field := range t.Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if name == "" && field.Anonymous {
				if inlined := apiField(field.Type, key); inlined.Type != nil {
					return inlined
				}
			} else if name == key {
				return field
			}
		}
	}
	return reflect.StructField{}
}

// stored reduces a value of the API type t to what makes a difference to the server. It is nil if nothing does.
func stored(t reflect.Type, n *tree.Node) *tree.Node {
	if n == nil || n.Kind == tree.Null {
		return nil
	}
	if t == nil {
		return n
	}
	// Only an optional field tells an empty value from none.
	optional := t.Kind() == reflect.Pointer
	if optional {
		t = t.Elem()
	}
	if t == reflect.TypeFor[resource.Quantity]() {
		if amount, err := resource.ParseQuantity(n.Text); err == nil {
			return tree.NewNumber(amount.AsApproximateFloat64())
		}
	}
	if n.Kind < tree.Map {
		if !optional && reflect.ValueOf(n.Value()).IsZero() {
			return nil
		}
		return n
	}
	reduced := &tree.Node{Kind: n.Kind}
	for _, field := range n.Fields {
		value := stored(apiField(t, field.Key).Type, field.Value)
		if value == nil && t.Kind() == reflect.Map && field.Value.Kind != tree.Null {
			value = field.Value
		}
		if value != nil && !isDefault(t.Name()+"."+field.Key, value, n) {
			reduced.Fields = append(reduced.Fields, tree.Field{Key: field.Key, Value: value})
		}
	}
	for _, element := range n.Items {
		if value := stored(apiField(t, "").Type, element); value != nil {
			element = value
		}
		reduced.Items = append(reduced.Items, element)
	}
	if len(reduced.Fields)+len(reduced.Items) == 0 && !optional {
		return nil
	}
	return reduced
}

func isDefault(field string, value, parent *tree.Node) bool {
	if field == "PersistentVolumeClaim.apiVersion" || field == "PersistentVolumeClaim.kind" {
		return true // The server ignores them in a claim template.
	}
	if field != "Container.imagePullPolicy" {
		return serverDefaults[field] != "" && serverDefaults[field] == value.JSON()
	}
	image := parent.Str("image")
	name, _, digested := strings.Cut(image[strings.LastIndex(image, "/")+1:], "@")
	if _, tag, tagged := strings.Cut(name, ":"); tag == "latest" || (!tagged && !digested) {
		return value.Text == "Always"
	}
	return value.Text == "IfNotPresent"
}
