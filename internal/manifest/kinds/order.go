package kinds

import (
	"cmp"
	"strings"
	"sync"
)

// InstallOrder is the order in which Helm creates kinds.
var InstallOrder = []string{
	"PriorityClass", "Namespace", "NetworkPolicy", "ResourceQuota", "LimitRange", "PodSecurityPolicy",
	"PodDisruptionBudget", "ServiceAccount", "Secret", "SecretList", "ConfigMap", "StorageClass",
	"PersistentVolume", "PersistentVolumeClaim", "CustomResourceDefinition", "ClusterRole", "ClusterRoleList",
	"ClusterRoleBinding", "ClusterRoleBindingList", "Role", "RoleList", "RoleBinding", "RoleBindingList",
	"Service", "DaemonSet", "Pod", "ReplicationController", "ReplicaSet", "Deployment",
	"HorizontalPodAutoscaler", "StatefulSet", "Job", "CronJob", "IngressClass", "Ingress", "APIService",
}

// installRanks are negative, so that a kind that is not listed comes last.
var installRanks = sync.OnceValue(func() map[string]int {
	ranks := make(map[string]int, len(InstallOrder))
	for i, kind := range InstallOrder {
		ranks[kind] = i - len(InstallOrder)
	}
	return ranks
})

// Compare orders kinds as Helm installs them: those in InstallOrder, then the others by name.
func Compare(a, b string) int {
	ranks := installRanks()
	return cmp.Or(cmp.Compare(ranks[a], ranks[b]), strings.Compare(a, b))
}
