package findings

import (
	"cmp"

	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

const pod = "Pod"

// podOf returns the pod template of a workload, or a Pod itself, or nil.
func podOf(o *object.Object) *tree.Node {
	if workload, ok := kinds.AsWorkload(o); ok {
		return o.Tree.Get(workload.Template...)
	}
	if o.GroupKind() == pod {
		return o.Tree
	}
	return nil
}

func accountOf(template *tree.Node) string {
	return cmp.Or(template.Str("spec", "serviceAccountName"), template.Str("spec", "serviceAccount"), "default")
}

// need is an object that another refers to.
type need struct {
	object.ID
	// certain means that the other cannot start without it.
	certain bool
}

// podNeeds lists the objects that the pods of o refer to, but not those that they mark as optional.
func (r *release) podNeeds(o *object.Object) []need {
	template := podOf(o)
	if template == nil {
		return nil
	}
	var needs []need
	add := func(group, kind, namespace, name string, certain bool) {
		if name != "" {
			needs = append(needs, need{object.ID{Group: group, Kind: kind, Namespace: namespace, Name: name}, certain})
		}
	}
	spec, namespace := template.Get("spec"), r.namespaceOf(o)
	// Every namespace has a default account, though not with what the chart gives it.
	add("", kinds.ServiceAccount, namespace, accountOf(template), accountOf(template) != "default")
	add("scheduling.k8s.io", "PriorityClass", "", spec.Str("priorityClassName"), true)
	add("node.k8s.io", "RuntimeClass", "", spec.Str("runtimeClassName"), true)
	for _, volume := range spec.List("volumes") {
		add("", kinds.PersistentVolumeClaim, namespace, volume.Str("persistentVolumeClaim", "claimName"), true)
	}
	for _, reference := range kinds.References(o) {
		if o.Tree.At(reference.Path[:len(reference.Path)-1]).Get("optional").Value() != true {
			// An image may be public, or on the node already.
			add("", reference.Kind, namespace, reference.Name, reference.Path.KeyAt(2) != "imagePullSecrets")
		}
	}
	return needs
}
