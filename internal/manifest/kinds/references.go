package kinds

import (
	"cmp"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// Reference is a place where an object names a ConfigMap or Secret.
type Reference struct {
	Path tree.Path
	// Kind is ConfigMap or Secret.
	Kind, Namespace, Name string
}

// nameFields gives the kind that a field names, by the field or else by PARENT.FIELD. A list's items count as the list.
var nameFields = map[string]string{
	"configMap.name": ConfigMap, "configMapRef.name": ConfigMap, "configMapKeyRef.name": ConfigMap, "configMapName": ConfigMap,
	"secret.name": Secret, "secretRef.name": Secret, "secretKeyRef.name": Secret, "secretName": Secret,
	"imagePullSecrets.name": Secret, "secrets.name": Secret, "certificateRefs.name": Secret,
}

// ReferenceAt reports whether the string at path names a ConfigMap or Secret. It knows Kubernetes'
// own fields, and the spellings that custom resources have taken from them.
func ReferenceAt(o *object.Object, path tree.Path, name string) (Reference, bool) {
	field, parent := path.KeyAt(0), cmp.Or(path.KeyAt(1), path.KeyAt(2))
	if field != "name" && !strings.HasSuffix(field, "Name") || o.IsCRD() || path[0].Key == "metadata" {
		return Reference{}, false
	}
	kind, siblings := cmp.Or(nameFields[field], nameFields[parent+"."+field]), o.Tree.At(path[:len(path)-1])
	switch stated := siblings.Str("kind"); {
	case field == "name" && stated != "":
		kind = stated
	case kind == "" && (strings.HasSuffix(field, "SecretName") || field == "name" && strings.HasSuffix(parent, "SecretRef")):
		kind = Secret
	}
	return Reference{slices.Clone(path), kind, cmp.Or(siblings.Str("namespace"), o.Namespace), name}, kind == ConfigMap || kind == Secret
}

// References returns the places where o names a ConfigMap or Secret.
func References(o *object.Object) []Reference {
	var found []Reference
	o.Tree.Rewrite(func(path tree.Path, n *tree.Node) (*tree.Node, bool) {
		if n.Is(tree.String) {
			if reference, ok := ReferenceAt(o, path, n.Text); ok {
				found = append(found, reference)
			}
		}
		return n, !o.IsCRD()
	})
	return found
}

// ScaleTarget returns the object that o autoscales, if it is a HorizontalPodAutoscaler or KEDA's ScaledObject.
func ScaleTarget(o *object.Object) (object.ID, bool) {
	if o.GroupKind() != Autoscaler && o.GroupKind() != ScaledObject {
		return object.ID{}, false
	}
	target := o.Tree.Get("spec", "scaleTargetRef")
	id := object.ID{Group: "apps", Kind: cmp.Or(target.Str("kind"), "Deployment"), Namespace: o.Namespace, Name: target.Str("name")}
	switch group, _, grouped := strings.Cut(target.Str("apiVersion"), "/"); {
	case id.Kind == "ReplicationController":
		id.Group = ""
	case grouped && group != "extensions":
		id.Group = group
	}
	return id, true
}

// CABundles leads to where o gives the API server the CA of a webhook or an aggregated API. The fields may be absent.
func CABundles(o *object.Object) []tree.Path {
	var paths []tree.Path
	switch kind := o.GroupKind(); {
	case kind == MutatingWebhooks, kind == ValidatingWebhooks:
		for _, webhook := range o.Tree.List("webhooks") {
			paths = append(paths, tree.Keys("webhooks").Named(webhook.Str("name")).Key("clientConfig", "caBundle"))
		}
	case kind == APIService:
		paths = append(paths, tree.Keys("spec", "caBundle"))
	case o.IsCRD() && o.Tree.Get("spec", "conversion", "webhook", "clientConfig") != nil:
		paths = append(paths, tree.Keys("spec", "conversion", "webhook", "clientConfig", "caBundle"))
	}
	return paths
}
