package rules

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/chartpack/chartpack/internal/generate/bind"
	"github.com/chartpack/chartpack/internal/generate/values"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

const workloadComment = `Settings stand in the manifest. The helper at the end lays the other values over it: pod labels,
annotations and scheduling; each container's env, envFrom, extraArgs, ports and mounts; then patches.`

const addsComment = `
It also renders the objects under "adds" that the workload's values switch on.`

// podLayer is a value that both global and each workload have, and that the workload helper lays over the pod template.
type podLayer struct {
	name, description string
	derive            deriver
	blank             *tree.Node
	schema            *values.Schema
	path              []string
}

func podLayers() []podLayer {
	none, empty := tree.NewList(), tree.NewMap()
	return []podLayer{
		{"imagePullSecrets", "Further Secrets to pull images with.", deriveAppended, none, pullSecrets(), []string{"spec", "imagePullSecrets"}},
		{"nodeSelector", "Further labels that a pod's node must have.", deriveTexts, empty, textMap(), []string{"spec", "nodeSelector"}},
		{"tolerations", "Further taints that the pods tolerate.", deriveAppended, none, kubernetesSchema[[]corev1.Toleration](1), []string{"spec", "tolerations"}},
		{"podLabels", "Further pod labels. Those that a selector relies on stay as they are.", deriveTexts, empty, textMap(), []string{"metadata", "labels"}},
		{"podAnnotations", "Further pod annotations.", deriveTexts, empty, textMap(), []string{"metadata", "annotations"}},
	}
}

func (b *binder) bindWorkload(d *Draft, workload kinds.Workload, around neighbours) {
	d.helper, d.comment = "workload", workloadComment
	d.name("workload", d.key)
	d.arguments = append(d.arguments, bind.Argument{Name: "values", Value: bind.Value(d.key)})
	spec := func(name, description string, schema *values.Schema) {
		b.setting(d, field{path: tree.Keys("spec", name), key: d.key.Child(name), description: description, schema: schema})
	}
	if workload.Scales {
		spec("replicas", "How many pods to run, unless autoscaling decides.", values.AtLeast(0))
	}
	if d.GroupKind() == kinds.CronJob {
		spec("schedule", "When to run, in cron's format.", text())
		spec("suspend", "Start no further Jobs.", boolean())
	}
	b.bindContainers(d, workload)
	b.bindPod(d, workload)
	if workload.Strategy != "" {
		b.bindStrategy(d, workload)
	}
	b.protectSelectors(d, workload, around.labels)
	if workload.Serves {
		b.rollOnConfigMaps(d, workload)
		b.bindAddedObjects(d, workload, around.objects)
	}
}

func (b *binder) bindStrategy(d *Draft, workload kinds.Workload) {
	path, description := tree.Keys("spec", workload.Strategy), "How pods are replaced: "+strings.Join(workload.Strategies, " or ")+"."
	rolling := !slices.ContainsFunc(d.Variants, func(variant *object.Object) bool { return variant.Tree.At(path).Str("type") == workload.Strategies[1] })
	// Server-side apply cannot remove the rollingUpdate that the API server added by default.
	if rolling && workload.Scales && d.Tree.At(path).Get("rollingUpdate") == nil {
		description += " To change the type of a live release, give Helm 4 --server-side=false."
	}
	b.setting(d, field{path: path, key: d.key.Child("strategy"), description: description, schema: strategy(workload.Strategies), blank: tree.NewMap()})
	if rolling && d.Kind == "StatefulSet" {
		d.arguments = append(d.arguments, bind.Argument{Name: "rolling", Value: "true"})
	}
}

func (b *binder) bindPod(d *Draft, workload kinds.Workload) {
	for _, layer := range podLayers() {
		b.layer(d, layer.derive, field{
			path: tree.Keys(workload.Template...).Key(layer.path...), key: d.key.Child(layer.name),
			description: layer.description, schema: layer.schema, blank: layer.blank,
		})
	}
	spec := workload.PodSpec()
	b.layer(d, deriveOverride, field{
		path: spec.Key("priorityClassName"), key: d.key.Child("priorityClassName"),
		description: `The pods' PriorityClass, over the global one; "" for none.`, schema: text(), blank: tree.NewNull(),
	})
	b.followDefaultAccount(d, spec)
	b.setting(d, field{
		path: spec.Key("securityContext"), key: d.key.Child("podSecurityContext"),
		description: "The pods' security context.", schema: kubernetesSchema[corev1.PodSecurityContext](1), blank: tree.NewMap(),
	})
	b.setting(d, field{
		path: spec.Key("affinity"), key: d.key.Child("affinity"),
		description: "Which nodes and pods the pods seek or avoid.", schema: kubernetesSchema[corev1.Affinity](1), blank: tree.NewMap(),
	})
	b.setting(d, field{
		path: spec.Key("topologySpreadConstraints"), key: d.key.Child("topologySpreadConstraints"),
		description: "How the pods spread over zones and nodes.", schema: values.ListOf(anyMap()), blank: tree.NewList(),
	})
}

// followDefaultAccount lets pods that name no ServiceAccount follow the name of the source's own default one.
func (b *binder) followDefaultAccount(d *Draft, spec tree.Path) {
	const implied = "default"
	account := b.find(kinds.ServiceAccount, d.Namespace, implied)
	if account == nil {
		return
	}
	name, path := bind.Value(account.key.Child("name")), spec.Key("serviceAccountName")
	renamed := bind.Choice{{When: bind.Call("ne", name, bind.Quote(implied)), Node: bind.Text{{Expr: name, IsName: true}}.Node()}}
	for i, root := range d.trees {
		if hasParent(root, path) && root.At(path) == nil && root.At(spec.Key("serviceAccount")) == nil {
			d.trees[i] = root.Set(path, tree.NewBound(renamed))
		}
	}
}

// protectSelectors tells the helper which pod labels podLabels must leave alone.
func (b *binder) protectSelectors(d *Draft, workload kinds.Workload, keys []string) {
	for _, variant := range d.Variants {
		keys = append(keys, kinds.SelectorKeys(variant.Tree.Get(workload.Template[:len(workload.Template)-1]...).Get("selector"))...)
	}
	if slices.Sort(keys); len(keys) > 0 {
		d.arguments = append(d.arguments, bind.Argument{Name: "selected", Value: bind.List(slices.Compact(keys)...)})
	}
}

// rollOnConfigMaps tells the helper which ConfigMaps the pods read.
func (b *binder) rollOnConfigMaps(d *Draft, workload kinds.Workload) {
	var used []bind.Argument
	for _, variant := range d.Variants {
		variant.Tree.At(workload.PodSpec()).Any(func(n *tree.Node) bool {
			for _, reference := range []string{"configMap", "configMapRef", "configMapKeyRef"} {
				name := n.Str(reference, "name")
				if name == "" {
					continue
				}
				configMap := b.find(kinds.ConfigMap, d.Namespace, name)
				if configMap != nil && !slices.ContainsFunc(used, func(a bind.Argument) bool { return a.Name == configMap.key[1] }) {
					used = append(used, bind.Argument{Name: configMap.key[1], Value: bind.Value(configMap.key.Child("data"))})
				}
			}
			return false
		})
	}
	if len(used) > 0 {
		d.arguments = append(d.arguments, bind.Argument{Name: "rollOn", Entries: used})
	}
}

// IgnoreChecksums keeps a profile's own ConfigMap data, known by its checksum, from adding to the pod templates.
func (o *Output) IgnoreChecksums(checksums []string) {
	for _, d := range o.Drafts {
		rolls := slices.ContainsFunc(d.arguments, func(a bind.Argument) bool { return a.Name == "rollOn" })
		if rolls && len(checksums) > 0 {
			d.Template.Arguments = append(d.Template.Arguments, bind.Argument{Name: "settled", Value: bind.List(checksums...)})
		}
	}
}
