package rules

import (
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/generate/bind"
	"github.com/chartpack/chartpack/internal/generate/values"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

func (b *binder) bindContainers(d *Draft, workload kinds.Workload) {
	seen := map[string]bool{}
	// The main containers lead in values.yaml, as they matter most.
	for _, list := range slices.Backward(kinds.ContainerLists) {
		for _, variant := range d.Variants {
			for _, container := range variant.Tree.At(workload.PodSpec()).List(list) {
				name := container.Str("name")
				if name != "" && !seen[name] && !strings.ContainsAny(name, `$],"'`) {
					seen[name] = true
					b.bindContainer(d, workload.PodSpec().Key(list).Named(name), d.key.Child("containers", name))
				}
			}
		}
	}
}

func (b *binder) bindContainer(d *Draft, path tree.Path, key values.Key) {
	d.name(variableName(key[len(key)-1]), key)
	describe := func(name, value, description string, schema *values.Schema, blank *tree.Node) field {
		return field{path: path.Key(name), key: key.Child(value), description: description, schema: schema, blank: blank}
	}
	none, empty := tree.NewList(), tree.NewMap()
	b.bindContainerImage(d, path.Key("image"), key.Child("image"))
	b.setting(d, field{
		path: path.Key("imagePullPolicy"), key: key.Child("image", "pullPolicy"), description: "Always, IfNotPresent or Never.",
		schema: values.OneOf("", "Always", "IfNotPresent", "Never"), blank: tree.NewString(""),
	})
	b.setting(d, describe("resources", "resources", "Requests and limits.", resources(), empty))
	b.setting(d, describe("securityContext", "securityContext", "The container's security context.", containerSecurityContext(), empty))
	b.setting(d, describe("args", "args", "All its arguments.", values.ListOf(text()), none))
	b.Registry.Add(key.Child("extraArgs"), values.Value{
		Description: "Further arguments, after args.", Default: none, Schema: values.ListOf(scalar()).OrNull(),
	})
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
