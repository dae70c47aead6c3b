package rules

import (
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/generate/bind"
	"github.com/chartpack/chartpack/internal/generate/values"
	"github.com/chartpack/chartpack/internal/manifest/image"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

func (b *binder) bindContainers(d *Draft, workload kinds.Workload) {
	seen := map[string]bool{}
	// The main containers lead in values.yaml, as they matter most.
	for _, list := range slices.Backward(kinds.ContainerLists) {
		for _, form := range d.Forms {
			for _, container := range form.Tree.At(workload.PodSpec()).List(list) {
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
	b.layer(d, Env, describe("env", "env",
		"Environment variables by name. Each is a scalar, null to remove it, or a valueFrom source, such as {secretKeyRef: {name: db, key: url}}.", env(), empty))
	b.layer(d, Appended, describe("envFrom", "envFrom", "Further ConfigMaps and Secrets to take variables from.", envFrom(), none))
	b.layer(d, Ports, describe("ports", "ports", "Port numbers by name; null removes a port.", ports(), empty))
	b.layer(d, Mounts, describe("volumeMounts", "mounts",
		"Mounts by name; null removes one. Each holds its volume source too, so one entry is enough: {mountPath: /cache, emptyDir: {}}.", mounts(), empty))
}

// variableName returns a name for a template variable, which starts with a letter.
func variableName(container string) string {
	name := camelCase(container)
	if !bind.IsIdentifier(name) {
		return "container" + name
	}
	return name
}

// bindContainerImage makes settings of the registry and repository, and overrides of the tag and digest.
func (b *binder) bindContainerImage(d *Draft, path tree.Path, key values.Key) {
	var texts []string
	for i, form := range d.Forms {
		text := form.Tree.At(path).Str()
		// An image that expose has taken is no longer this rule's.
		if text == "" || !isText(d.trees[i].At(path)) {
			continue
		}
		texts = append(texts, text)
		d.trees[i] = d.trees[i].Set(path, b.helpers.Print("image", bind.Root, d.ref(key), b.textOf(text)))
	}
	if len(texts) == 0 {
		return
	}
	first := image.Parse(texts[0])
	registry, repository := tree.NewString(first.Registry), tree.NewString(first.Repository)
	var holds []string
	if slices.ContainsFunc(texts, func(text string) bool {
		return image.Parse(text).Name() != first.Name() || strings.Contains(text, "${")
	}) {
		registry, repository, holds = tree.NewNull(), tree.NewString(""), []string{texts[0]}
	}
	add := func(name, description string, content *tree.Node, schema *values.Schema, holds ...string) {
		holds = slices.DeleteFunc(holds, func(s string) bool { return s == "" })
		b.Registry.Add(key.Child(name), values.Value{Description: description, Default: content, Schema: schema.OrNull(), Holds: holds})
	}
	add("registry", "The image's registry, unless global.imageRegistry is set.", registry, text())
	add("repository", "Its repository.", repository, text(), holds...)
	add("tag", "Another tag. It drops the template's digest.", tree.NewString(""), values.Of(tree.String, tree.Int), first.Tag)
	add("digest", "Another digest, as sha256:...", tree.NewString(""), values.Matching("^([a-z0-9+._-]+:[A-Za-z0-9=_-]+)?$"), first.Digest)
	d.Knobs = append(d.Knobs, Knob{Image, key, path})
}

// bindImages lets global.imageRegistry reach the images that have no values of their own.
func (b *binder) bindImages(d *Draft) {
	for i, form := range d.Forms {
		for _, use := range image.Find(form) {
			if isText(d.trees[i].At(use.Path)) {
				d.trees[i] = d.trees[i].Set(use.Path, b.helpers.Print("image", bind.Root, "dict", b.textOf(use.Text)))
			}
		}
	}
}

// isText holds for a string that no value has taken as a whole.
func isText(n *tree.Node) bool {
	if n.Is(tree.Bound) {
		_, ok := n.Binding.(bind.Text)
		return ok
	}
	return n.Is(tree.String)
}

func (d *Draft) hasImages() bool {
	return slices.ContainsFunc(d.Forms, func(form *object.Object) bool { return len(image.Find(form)) > 0 })
}
