package rules

import (
	"cmp"
	"fmt"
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

// podOverride is a value that both global and each workload have, and that the workload helper merges into the pod template.
type podOverride struct {
	name, description string
	derive            deriver
	blank             *tree.Node
	schema            *values.Schema
	path              []string
}

func podOverrides() []podOverride {
	none, empty := tree.NewList(), tree.NewMap()
	return []podOverride{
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
	b.switchable(d)
	settings := b.bindSpec(d, workload)
	b.bindContainers(d, workload)
	b.bindPod(d, workload)
	if workload.Strategy != "" {
		b.bindStrategy(d, workload)
	}
	b.metadataTexts(d, "labels")
	b.metadataTexts(d, "annotations")
	b.bindClaimTemplates(d)
	b.bindWorkloadFields(d, workload, settings)
	b.protectSelectors(d, workload, around.labels)

	own, podPath := b.builtInValues(d.key), workload.Template
	if len(podPath) == 0 {
		podPath = []string{""} // A Pod is its own template.
	}
	d.arguments = append(d.arguments, bind.Argument{Name: "key", Value: bind.Quote(d.key[1])}, bind.Argument{Name: "values", Value: own},
		bind.Argument{Name: "podPath", Value: bind.List(podPath...)}, bind.Argument{Name: "settings", Value: bind.List(settings...)})
	overridden := b.helpers.Include("overridesWorkload", bind.Root, own, bind.List(settings...))
	if b.openshift != "" {
		d.arguments, overridden = append(d.arguments, bind.Argument{Name: "openshift", Value: b.openshift}), bind.Or(b.openshift, overridden)
	}
	b.step(d, "workload", overridden)
	if workload.Serves {
		b.bindAddedObjects(d, workload, around.objects)
	}
	// The pod of any other Job cannot change.
	if len(b.configs) > 0 && (d.GroupKind() != kinds.Job || d.JobMode == RerunJob) {
		b.finalStep(d, "followConfig", "$.ChangedConfig")
	}
	b.bindJobMode(d)
}

// bindSpec makes settings of the fields of the workload's own spec that people change most. It returns their names, and the strategy's.
func (b *binder) bindSpec(d *Draft, workload kinds.Workload) (settings []string) {
	spec := func(name, description string, schema *values.Schema) {
		settings = append(settings, name)
		b.setting(d, field{path: tree.Keys("spec", name), key: d.key.Child(name), description: description, schema: schema, common: true})
	}
	if workload.Scales {
		spec("replicas", "How many pods to run, unless an autoscaler decides.", values.AtLeast(0))
	}
	if d.GroupKind() == kinds.CronJob {
		spec("schedule", "When to run, in cron's format.", text())
		spec("suspend", "Start no further Jobs.", boolean())
	}
	if workload.Strategy != "" {
		settings = append(settings, "strategy")
	}
	return settings
}

// bindClaimTemplates lets a StatefulSet's claims be sized as a PersistentVolumeClaim is.
func (b *binder) bindClaimTemplates(d *Draft) {
	byName := properties{}
	var content []string
	for _, o := range d.Variants {
		for _, claim := range o.Tree.List("spec", "volumeClaimTemplates") {
			if name := claim.Str("metadata", "name"); byName[name] == nil {
				byName[name] = values.Object(properties{"size": values.Of(tree.String, tree.Float), "storageClassName": text(), "accessModes": values.ListOf(text())})
				content = append(content, fmt.Sprintf("%s: {size: %s}", tree.Spell(name), brief(cmp.Or(claim.Get("spec", "resources", "requests", "storage"), tree.NewNull()))))
			}
		}
	}
	if len(byName) > 0 {
		b.addIfFree(d.key.Child("volumeClaims"), values.Value{
			Description: "The size, storageClassName and accessModes of its claim templates, by name. Kubernetes takes them only at install.",
			Default:     tree.NewMap(), Schema: values.Object(byName).OrNull(), SourceContent: content,
		})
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
	for _, layer := range podOverrides() {
		b.layer(d, layer.derive, field{
			path: tree.Keys(workload.Template...).Key(layer.path...), key: d.key.Child(layer.name),
			description: layer.description, schema: layer.schema, blank: layer.blank,
			common: layer.name == "nodeSelector" || layer.name == "tolerations",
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
	for _, list := range [][2]string{{"extraContainers", "containers"}, {"extraInitContainers", "init containers"}} {
		b.addIfFree(d.key.Child(list[0]), values.Value{
			Description: "Further " + list[1] + ", after the source's. global.imageRegistry reaches them.",
			Default:     tree.NewList(), Schema: values.ListOf(b.Registry.Define("container", wholeContainer)).OrNull(), Hidden: true,
		})
	}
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

// protectSelectors tells the helpers which pod labels values must leave alone.
func (b *binder) protectSelectors(d *Draft, workload kinds.Workload, keys []string) {
	for _, o := range d.Variants {
		selector := o.Tree.Get(workload.Template[:max(len(workload.Template)-1, 0)]...).Get("selector")
		if d.GroupKind() == kinds.ReplicationController {
			selector = tree.NewMap().With(selector, "matchLabels")
		}
		keys = append(keys, kinds.SelectorKeys(selector)...)
	}
	slices.Sort(keys)
	if keys = slices.Compact(keys); len(keys) > 0 {
		d.arguments = append(d.arguments, bind.Argument{Name: "selected", Value: bind.List(keys...)})
		b.keepSelectedLabels(d, workload, keys)
	}
}
