package rules

import (
	"github.com/chartpack/chartpack/internal/generate/values"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

type properties = map[string]*values.Schema

func text() *values.Schema    { return values.Of(tree.String) }
func boolean() *values.Schema { return values.Of(tree.Bool) }
func integer() *values.Schema { return values.Of(tree.Int) }
func anyMap() *values.Schema  { return values.Of(tree.Map) }

// scalar is for text, which --set may well turn into a number or a boolean.
func scalar() *values.Schema { return values.Of(tree.String, tree.Float, tree.Bool) }

func textMap() *values.Schema { return values.MapOf(scalar()).OrNull() }

func countOrPercent() *values.Schema { return values.Of(tree.Int, tree.String) }

func patches() *values.Schema {
	patch := values.Object(properties{"merge": anyMap(), "replace": anyMap(), "delete": boolean()})
	patch.Properties["target"] = text()
	patch.Required, patch.MinProperties = []string{"target"}, 2
	return values.ListOf(patch).OrNull()
}

func resources() *values.Schema {
	quantities := values.MapOf(values.Of(tree.String, tree.Float))
	return values.Object(properties{"limits": quantities, "requests": quantities, "claims": values.ListOf(anyMap())})
}

func securityContext(own properties) *values.Schema {
	for _, name := range []string{"appArmorProfile", "seLinuxOptions", "seccompProfile", "windowsOptions"} {
		own[name] = anyMap()
	}
	own["runAsUser"], own["runAsGroup"], own["runAsNonRoot"] = integer(), integer(), boolean()
	return values.Object(own)
}

func containerSecurityContext() *values.Schema {
	return securityContext(properties{
		"allowPrivilegeEscalation": boolean(), "privileged": boolean(), "readOnlyRootFilesystem": boolean(),
		"procMount":    text(),
		"capabilities": values.Object(properties{"add": values.ListOf(text()), "drop": values.ListOf(text())}),
	})
}

func podSecurityContext() *values.Schema {
	return securityContext(properties{
		"fsGroup": integer(), "fsGroupChangePolicy": text(), "seLinuxChangePolicy": text(),
		"supplementalGroups": values.ListOf(integer()), "supplementalGroupsPolicy": text(), "sysctls": values.ListOf(anyMap()),
	})
}

func affinity() *values.Schema {
	return values.Object(properties{"nodeAffinity": anyMap(), "podAffinity": anyMap(), "podAntiAffinity": anyMap()})
}

func tolerations() *values.Schema {
	return values.ListOf(values.Object(properties{
		"key": text(), "operator": text(), "value": text(), "effect": text(), "tolerationSeconds": integer(),
	}))
}

func pullSecrets() *values.Schema {
	return values.ListOf(values.Object(properties{"name": text()}).Or(tree.String))
}

func strategy(types []string) *values.Schema {
	return values.Object(properties{"type": values.OneOf(types...), "rollingUpdate": values.Object(properties{
		"maxSurge": countOrPercent(), "maxUnavailable": countOrPercent(), "partition": integer(),
	})})
}

func env() *values.Schema {
	sources := properties{}
	for _, name := range []string{"valueFrom", "configMapKeyRef", "fieldRef", "fileKeyRef", "resourceFieldRef", "secretKeyRef"} {
		sources[name] = anyMap()
	}
	variable := values.Object(sources).Or(tree.String, tree.Float, tree.Bool)
	variable.MinProperties = 1
	return values.MapOf(variable)
}

func envFrom() *values.Schema {
	return values.ListOf(values.Object(properties{"configMapRef": anyMap(), "secretRef": anyMap(), "prefix": text()}))
}

func ports() *values.Schema {
	port, highest := values.AtLeast(1), 65535.0
	port.Maximum = &highest
	return values.MapOf(port)
}

func mounts() *values.Schema {
	mount := properties{
		"mountPath": text(), "mountPropagation": text(), "readOnly": boolean(), "recursiveReadOnly": text(),
		"subPath": text(), "subPathExpr": text(),
	}
	for _, source := range []string{
		"configMap", "csi", "downwardAPI", "emptyDir", "ephemeral", "fc", "hostPath", "image", "iscsi", "nfs",
		"persistentVolumeClaim", "projected", "secret",
	} {
		mount[source] = anyMap()
	}
	return values.MapOf(values.Object(mount))
}

func serviceType() *values.Schema { return values.OneOf("ClusterIP", "NodePort", "LoadBalancer") }
