package rules

import (
	"slices"

	"github.com/chartpack/chartpack/internal/generate/values"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
)

// The top-level groups of objects' values.
const (
	workloads       = "workloads"
	serviceAccounts = "serviceAccounts"
	services        = "services"
	configMaps      = "configMaps"
	secrets         = "secrets"
	claims          = "persistentVolumeClaims"
	ingresses       = "ingresses"
)

// Reserved lists the top-level keys that nothing else may take. Keys that came later step aside instead, so it never grows.
var Reserved = []string{
	"global", "commonLabels", "commonAnnotations", "crds", "rbac", workloads, serviceAccounts, services,
	configMaps, secrets, claims, ingresses, "features", "profiles", "variables", "patches", "extraObjects",
}

// section is a top-level group of values.
type section struct {
	name, description string
	// kinds are those whose objects have a key in it, and bind declares one object's values.
	kinds []string
	bind  func(*binder, *Draft)
}

// sections lists them in the order of values.yaml.
func sections() []section {
	return []section{
		{name: "features", description: "Optional parts of the chart."},
		{name: "profiles", description: "The values-NAME.yaml files switch these on themselves."},
		{name: "variables", description: "What fills the source's ${NAME} placeholders."},
		{name: "crds", description: "The CustomResourceDefinitions."},
		{name: "rbac", description: "The Roles, ClusterRoles and their bindings."},
		{name: imagesSection, description: "Each image, wherever it is named. Set its registry, repository, tag or digest; a container's own image values win."},
		{name: workloads, description: "What runs pods. Maps merge by key, and null removes a key."},
		{serviceAccounts, "The ServiceAccounts.", []string{kinds.ServiceAccount}, (*binder).bindServiceAccount},
		{services, "The Services.", []string{kinds.Service}, (*binder).bindService},
		{ingresses, "The Ingresses.", []string{kinds.Ingress}, (*binder).bindIngress},
		{"webhooks", "The admission webhook configurations. A value applies to each webhook of one.", []string{kinds.MutatingWebhooks, kinds.ValidatingWebhooks}, (*binder).bindWebhooks},
		{name: "certificates", description: "cert-manager's Certificates, and how to do without it.", kinds: []string{certificateKind}},
		{"routes", "The Gateway API routes.", kinds.Routes, (*binder).bindRoute},
		{"monitors", "The ServiceMonitors and PodMonitors.", []string{kinds.ServiceMonitor, kinds.PodMonitor}, (*binder).bindMonitor},
		{"roles", "The Roles and ClusterRoles. Each takes extraRules.", []string{kinds.Role, kinds.ClusterRole}, (*binder).bindRole},
		{
			"clusterRoleBindings", "The ClusterRoleBindings. Each takes namespaces, to bind only there.",
			[]string{kinds.ClusterRoleBinding}, (*binder).bindClusterRoleBinding,
		},
		{configMaps, "The ConfigMaps.", []string{kinds.ConfigMap}, (*binder).bindConfigMap},
		{secrets, "The Secrets.", []string{kinds.Secret}, (*binder).bindSecret},
		{claims, "The PersistentVolumeClaims. They outlive an uninstall.", []string{kinds.PersistentVolumeClaim}, (*binder).bindClaim},
	}
}

func sectionsByKind() map[string]section {
	byKind := map[string]section{}
	for _, s := range sections() {
		for _, kind := range s.kinds {
			byKind[kind] = s
		}
	}
	return byKind
}

// hasSection is false for one that steps aside.
func (b *binder) hasSection(s section) bool {
	return slices.Contains(Reserved, s.name) || !b.isTaken(values.Key{s.name})
}
