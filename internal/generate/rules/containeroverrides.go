package rules

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"

	"github.com/chartpack/chartpack/internal/generate/values"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// containerOverride is a value of each container that starts empty. The template helper of the same name applies it.
type containerOverride struct {
	// name is its key, and field the container's field that it changes.
	name, field, description string
	blank                    *tree.Node
	schema                   *values.Schema
	derive                   deriver
	// canOrder, if set, reports whether the value can put the items of have in the order of want.
	canOrder func(have, want []*tree.Node) bool
}

var containerOverrides = sync.OnceValue(func() []containerOverride {
	return []containerOverride{env(), envFrom(), ports(), mounts()}
})

// WithOrderOf returns a container with those of wanted's lists whose order its values could not give.
func WithOrderOf(container, wanted *tree.Node) *tree.Node {
	for _, value := range containerOverrides() {
		if value.canOrder != nil && !value.canOrder(container.List(value.field), wanted.List(value.field)) {
			container = container.With(wanted.Get(value.field), value.field)
		}
	}
	return container
}

func env() containerOverride {
	sources := kubernetesSchema[corev1.EnvVarSource](1).Or(tree.String, tree.Float, tree.Bool)
	sources.Properties["valueFrom"], sources.MinProperties = anyMap().OrNull(), 1
	return containerOverride{
		name: "env", field: "env", blank: tree.NewMap(), schema: values.MapOf(sources), canOrder: canOrderEnv,
		description: "Environment variables by name. Each is a scalar, null to remove it, " +
			"or a valueFrom source, such as {secretKeyRef: {name: db, key: url}}.",
		derive: func(c change) *tree.Node {
			return deriveByName(c, func(variable *tree.Node) *tree.Node { return cmp.Or(variable.Get("valueFrom"), variable.Get("value")) })
		},
	}
}

// canOrderEnv knows that the helper adds variables at the end, by name, but before any that refers to them.
func canOrderEnv(have, want []*tree.Node) bool {
	had, wanted := itemNames(have), itemNames(want)
	kept := slices.DeleteFunc(slices.Clone(had), func(name string) bool { return !slices.Contains(wanted, name) })
	if len(kept) > len(wanted) || !slices.Equal(kept, wanted[:len(kept)]) {
		return false
	}
	return slices.IsSorted(wanted[len(kept):]) && !strings.Contains(tree.NewList(want[len(kept):]...).JSON(), "$(")
}

func itemNames(items []*tree.Node) []string {
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = item.Str("name")
	}
	return names
}

func envFrom() containerOverride {
	return containerOverride{
		name: "envFrom", field: "envFrom", blank: tree.NewList(), schema: kubernetesSchema[[]corev1.EnvFromSource](1),
		description: "Further ConfigMaps and Secrets to take variables from.", derive: deriveAppended,
	}
}

func ports() containerOverride {
	return containerOverride{
		name: "ports", field: "ports", blank: tree.NewMap(), schema: values.MapOf(portNumber()),
		description: "Port numbers by name, or by the number of a port without one; null removes a port. Probes and Services follow.",
		derive: func(c change) *tree.Node {
			return deriveByName(c, func(port *tree.Node) *tree.Node { return port.Get("containerPort") })
		},
	}
}

func portNumber() *values.Schema {
	port := values.AtLeast(1)
	port.Maximum = new(65535.0)
	return port
}

func mounts() containerOverride {
	mount := kubernetesSchema[corev1.VolumeMount](1)
	maps.Copy(mount.Properties, kubernetesSchema[corev1.VolumeSource](1).Properties)
	// The key is the name, and the rest are deprecated or not yet stable.
	for _, name := range strings.Fields("name bindMountOptions awsElasticBlockStore azureDisk azureFile cephfs cinder flexVolume flocker " +
		"gcePersistentDisk gitRepo glusterfs photonPersistentDisk portworxVolume quobyte rbd scaleIO storageos vsphereVolume") {
		delete(mount.Properties, name)
	}
	return containerOverride{
		name: "mounts", field: "volumeMounts", blank: tree.NewMap(), schema: values.MapOf(mount),
		description: "Mounts by name; null removes one. Each has its volume source too, so one entry is enough: {mountPath: /cache, emptyDir: {}}.",
		derive: func(c change) *tree.Node {
			volumes := c.path[:len(c.path)-3].Key("volumes")
			return deriveByName(c, func(mount *tree.Node) *tree.Node {
				for _, source := range c.object.At(volumes.Named(mount.Str("name"))).Entries() {
					mount = mount.With(source.Value, source.Key)
				}
				return mount.With(nil, "name")
			})
		},
	}
}
