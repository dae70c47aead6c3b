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

const workloadComment = `Settings stand in the manifest. The steps at the end apply the other values, such as env and
tolerations, and add the objects that values switch on.`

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

func (b *binder) bindWorkload(d *Draft) {
	workload, around := *d.Workload, b.neighbours[d]
	d.comment = workloadComment
	d.name("workload", d.key)
	d.arguments = append(d.arguments, bind.Argument{Name: "values", Value: bind.Value(d.key)}, bind.Argument{Name: "podPath", Value: bind.List(workload.Template...)})
	b.step(d, "workload", b.helpers.Include("overridesWorkload", bind.Root, bind.Value(d.key)))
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
		b.bindAddedObjects(d, workload, around.objects)
	}
	// The pod of any other Job cannot change.
	if len(b.configs) > 0 && (d.GroupKind() != kinds.Job || d.JobMode == RerunJob) {
		b.finalStep(d, "followConfig", "$.ChangedConfig")
	}
	b.bindJobMode(d)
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
