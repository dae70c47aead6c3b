package rules

import (
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/generate/bind"
	"github.com/chartpack/chartpack/internal/generate/values"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// unnamedContainer is the key of a pod's only container if that has no name, which Knative allows. It is the name that Knative gives.
const unnamedContainer = "user-container"

func (b *binder) bindContainers(d *Draft, workload kinds.Workload) {
	seen := map[string]bool{}
	// The main containers lead in values.yaml, as they matter most.
	for _, list := range slices.Backward(kinds.ContainerLists) {
		for _, o := range d.Variants {
			containers := o.Tree.At(workload.PodSpec()).List(list)
			for _, container := range containers {
				name := container.Str("name")
				path := workload.PodSpec().Key(list).Named(name)
				if name == "" && list == "containers" && len(containers) == 1 && !workload.HadValuesInV1 {
					name, path = unnamedContainer, workload.PodSpec().Key(list).Index(0)
				}
				if name != "" && !seen[name] && !strings.ContainsAny(name, `$],"'`) {
					seen[name] = true
					b.Registry.Collect(d.key.Child("containers"))
					b.bindContainer(d, path, d.key.Child("containers", name))
				}
			}
		}
	}
}

func (b *binder) bindContainer(d *Draft, path tree.Path, key values.Key) {
	d.name(variableName(key[len(key)-1]), key)
	describe := func(name, value, description string, schema *values.Schema, blank *tree.Node) field {
		return field{path: path.Key(name), key: key.Child(value), description: description, schema: schema, blank: blank, common: value == "resources" || value == "env"}
	}
	none, empty := tree.NewList(), tree.NewMap()
	b.noteOverlap(d, path.Key("image"), key.Child("image", "tag"))
	b.bindContainerImage(d, path.Key("image"), key.Child("image"))
	b.setting(d, field{
		path: path.Key("imagePullPolicy"), key: key.Child("image", "pullPolicy"), description: "Always, IfNotPresent or Never.",
		schema: values.OneOf("", "Always", "IfNotPresent", "Never"), blank: tree.NewString(""),
	})
	b.setting(d, describe("resources", "resources", "Requests and limits.", resources(), empty))
	b.setting(d, describe("securityContext", "securityContext", "The container's security context.", containerSecurityContext(), empty))
	b.setting(d, describe("args", "args", "All its arguments.", values.ListOf(text()), none))
	b.Registry.Add(key.Child("extraArgs"), values.Value{
		Description: "Further arguments, after args.", Default: none, Schema: values.ListOf(scalar()).OrNull(), Hidden: true,
	})
	b.addIfFree(key.Child("flags"), values.Value{
		Description: "Changes single flags in args or command, such as {log-level: debug}. A list repeats a flag, and null removes it.",
		Default:     tree.NewMap(), Schema: flags(),
	})
	b.shareFields(key, containerFields())
	for _, value := range containerOverrides() {
		b.layer(d, value.derive, describe(value.field, value.name, value.description, value.schema, value.blank))
	}
}

// variableName returns a name for a template variable, which starts with a letter.
func variableName(container string) string {
	name := camelCase(container)
	if !bind.IsIdentifier(name) {
		return "container" + name
	}
	return name
}

func flags() *values.Schema {
	flag := scalar().Or(tree.List)
	flag.Items = scalar()
	return values.MapOf(flag).OrNull()
}
