package drift

import (
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// Rank says how grave a difference is. The lowest is the gravest.
type Rank int

// The ranks.
const (
	Account Rank = iota
	Permission
	Image
	Security
	Data
	Behaviour
	Tuning
	Object
	Label
)

func (r Rank) String() string {
	return [...]string{"account", "permission", "image", "security", "data", "behaviour", "tuning", "object", "label"}[r]
}

var (
	rankOfKind = map[string]Rank{
		"ServiceAccount": Account, "RoleBinding": Account, "ClusterRoleBinding": Account,
		"Role": Permission, "ClusterRole": Permission,
		"NetworkPolicy": Security, "MutatingWebhookConfiguration": Security, "ValidatingWebhookConfiguration": Security,
		"ValidatingAdmissionPolicy": Security, "ValidatingAdmissionPolicyBinding": Security, "APIService": Security,
		"Certificate": Security, "Issuer": Security, "ClusterIssuer": Security,
		"Secret": Data, "PersistentVolume": Data, "PersistentVolumeClaim": Data, "StorageClass": Data,
		"CustomResourceDefinition": Data,
		"ConfigMap":                Behaviour,
		"HorizontalPodAutoscaler":  Tuning, "PodDisruptionBudget": Tuning,
	}
	fieldsOfRank = map[Rank][]string{
		Account:  {"serviceAccountName", "serviceAccount", "automountServiceAccountToken"},
		Image:    {"image", "imagePullSecrets"},
		Security: {"securityContext", "hostNetwork", "hostPID", "hostIPC", "hostUsers", "hostPath", "hostPort", "tls"},
		Data:     {"volumes", "volumeMounts", "volumeClaimTemplates", "persistentVolumeClaimRetentionPolicy"},
		Tuning: {
			"resources", "replicas", "livenessProbe", "readinessProbe", "startupProbe", "imagePullPolicy", "affinity",
			"tolerations", "nodeSelector", "topologySpreadConstraints", "priorityClassName", "strategy", "updateStrategy",
			"revisionHistoryLimit", "terminationGracePeriodSeconds", "minReadySeconds", "progressDeadlineSeconds",
		},
	}
	// actingMetadata are parts of the labels and annotations that do more than describe.
	actingMetadata = map[Rank][]string{
		Permission: {"aggregate-to"},
		Security:   {"inject-ca", "pod-security", "apparmor", "seccomp"},
		Data:       {"helm.sh/resource-policy"},
		Behaviour:  {"helm.sh/hook"},
	}
)

// RankOf ranks the difference at a path of the object that target names.
func RankOf(target, path string) Rank {
	if path == "" {
		return Object
	}
	if strings.Contains(path, "metadata.labels") || strings.Contains(path, "metadata.annotations") {
		return gravest(actingMetadata, Label, func(part string) bool { return strings.Contains(path, part) })
	}
	parts := strings.Split(target, "/")
	kind, _, _ := strings.Cut(parts[max(0, len(parts)-2)], ".")
	if rank, decides := rankOfKind[kind]; decides {
		return rank
	}
	steps, _ := tree.ParsePath(path) // One that quotes a line of text may not parse, and is about behaviour.
	return gravest(fieldsOfRank, Behaviour, func(field string) bool {
		return slices.ContainsFunc(steps, func(s tree.Step) bool { return s.Key == field })
	})
}

func gravest(table map[Rank][]string, otherwise Rank, applies func(string) bool) Rank {
	for rank := Account; rank <= Label; rank++ {
		if slices.ContainsFunc(table[rank], applies) {
			return rank
		}
	}
	return otherwise
}
