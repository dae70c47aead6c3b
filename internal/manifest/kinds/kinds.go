// Package kinds has what chartpack knows about Kubernetes kinds, as tables.
package kinds

import (
	"cmp"
	"slices"

	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// Kinds that rules single out, as object.ID.GroupKind spells them.
const (
	ClusterRole           = "ClusterRole.rbac.authorization.k8s.io"
	ClusterRoleBinding    = "ClusterRoleBinding.rbac.authorization.k8s.io"
	ConfigMap             = "ConfigMap"
	CronJob               = "CronJob.batch"
	Autoscaler            = "HorizontalPodAutoscaler.autoscaling"
	Ingress               = "Ingress.networking.k8s.io"
	Job                   = "Job.batch"
	APIService            = "APIService.apiregistration.k8s.io"
	MutatingWebhooks      = "MutatingWebhookConfiguration.admissionregistration.k8s.io"
	ValidatingWebhooks    = "ValidatingWebhookConfiguration.admissionregistration.k8s.io"
	Namespace             = "Namespace"
	NetworkPolicy         = "NetworkPolicy.networking.k8s.io"
	PersistentVolume      = "PersistentVolume"
	PersistentVolumeClaim = "PersistentVolumeClaim"
	DisruptionBudget      = "PodDisruptionBudget.policy"
	ReplicationController = "ReplicationController"
	Role                  = "Role.rbac.authorization.k8s.io"
	RoleBinding           = "RoleBinding.rbac.authorization.k8s.io"
	ScaledObject          = "ScaledObject.keda.sh"
	Secret                = "Secret"
	Service               = "Service"
	ServiceAccount        = "ServiceAccount"
	StatefulSet           = "StatefulSet.apps"
)

// Workload describes a kind that runs pods from a template.
type Workload struct {
	// Template leads to the pod template.
	Template []string
	// Strategy is the field of spec that contains the update strategy, and Strategies are its types.
	Strategy   string
	Strategies []string
	// Scales means that it has replicas; Serves, that its pods keep running.
	Scales, Serves bool
	// SpecFields and PodFields are fields of a custom kind that its CRD, which the source may lack, adds to a spec and to a pod.
	SpecFields, PodFields []string
	// HadValuesInV1 marks the kinds that have had values since the first release.
	HadValuesInV1 bool
}

var (
	specTemplate = []string{"spec", "template"}
	workloads    = map[string]Workload{
		"Deployment.apps":     {Template: specTemplate, Strategy: "strategy", Strategies: []string{"RollingUpdate", "Recreate"}, Scales: true, Serves: true, HadValuesInV1: true},
		StatefulSet:           {Template: specTemplate, Strategy: "updateStrategy", Strategies: []string{"RollingUpdate", "OnDelete"}, Scales: true, Serves: true, HadValuesInV1: true},
		"DaemonSet.apps":      {Template: specTemplate, Strategy: "updateStrategy", Strategies: []string{"RollingUpdate", "OnDelete"}, Serves: true, HadValuesInV1: true},
		Job:                   {Template: specTemplate, HadValuesInV1: true},
		CronJob:               {Template: []string{"spec", "jobTemplate", "spec", "template"}, HadValuesInV1: true},
		"Pod":                 {},
		"ReplicaSet.apps":     {Template: specTemplate, Scales: true, Serves: true},
		ReplicationController: {Template: specTemplate, Scales: true},
		"Rollout.argoproj.io": {Template: specTemplate, Scales: true, Serves: true, SpecFields: []string{
			"analysis", "minReadySeconds", "paused", "progressDeadlineAbort", "progressDeadlineSeconds", "restartAt", "revisionHistoryLimit", "rollbackWindow", "strategy",
		}},
		"Service.serving.knative.dev": {Template: specTemplate, SpecFields: []string{"traffic"}, PodFields: []string{
			"containerConcurrency", "idleTimeoutSeconds", "responseStartTimeoutSeconds", "timeoutSeconds",
		}},
	}
)

// AsWorkload returns the description of o's kind if o is a workload with containers.
func AsWorkload(o *object.Object) (Workload, bool) {
	workload, ok := workloads[o.GroupKind()]
	return workload, ok && workload.HasContainers(o)
}

// AsWorkloadAmong is AsWorkload for the built-in kinds and the declared ones, which are by Kind.group.
func AsWorkloadAmong(o *object.Object, declared map[string]Workload) (Workload, bool) {
	if workload, ok := AsWorkload(o); ok {
		return workload, true
	}
	workload, ok := declared[o.GroupKind()]
	return workload, ok && workload.HasContainers(o)
}

// HasContainers reports whether o has a pod template with containers where w says.
func (w Workload) HasContainers(o *object.Object) bool {
	return len(o.Tree.At(w.PodSpec()).List("containers")) > 0
}

// PodSpec leads to the pod's spec.
func (w Workload) PodSpec() tree.Path { return tree.Keys(w.Template...).Key("spec") }

// Account returns the name of the ServiceAccount that the pods of o run as.
func (w Workload) Account(o *object.Object) string {
	return cmp.Or(o.Tree.At(w.PodSpec()).Str("serviceAccountName"), "default")
}

// ContainerLists are the fields of a pod spec that contain containers.
var ContainerLists = []string{"initContainers", "containers"}

// podSelectors says where kinds select pods of their namespace. A Service's selector is a bare map of labels.
var podSelectors = map[string][]string{
	Service:                            {"spec", "selector"},
	DisruptionBudget:                   {"spec", "selector"},
	NetworkPolicy:                      {"spec", "podSelector"},
	"PodMonitor.monitoring.coreos.com": {"spec", "selector"},
}

// groupsWithSpecImage are the API groups whose objects name a container's image in spec.image.
var groupsWithSpecImage = []string{"monitoring.coreos.com"}

// HasSpecImage reports whether spec.image of such an object is a container's image.
func HasSpecImage(id object.ID) bool { return slices.Contains(groupsWithSpecImage, id.Group) }

var namespaced = []string{
	ConfigMap, Secret, Service, ServiceAccount, PersistentVolumeClaim, "PodTemplate", "Endpoints",
	"LimitRange", "ResourceQuota", Role, RoleBinding, Autoscaler,
	DisruptionBudget, Ingress, NetworkPolicy, "Lease.coordination.k8s.io",
	"EndpointSlice.discovery.k8s.io",
}

// IsNamespaced reports whether id is of a built-in kind that is known to live in a namespace.
func IsNamespaced(id object.ID) bool {
	kind := id.GroupKind()
	_, isWorkload := workloads[kind]
	return isWorkload || slices.Contains(namespaced, kind)
}

// IsKept reports whether such an object contains data that an uninstall must not destroy.
func IsKept(id object.ID) bool {
	return id.IsCRD() || id.GroupKind() == PersistentVolumeClaim || id.GroupKind() == Namespace
}

// Defined returns the kind that a CRD defines, as object.ID.GroupKind spells it.
func Defined(crd *object.Object) string {
	return crd.Tree.Str("spec", "names", "kind") + "." + crd.Tree.Str("spec", "group")
}
