package drift

import (
	"cmp"
	"encoding/base64"
	"slices"

	"github.com/chartpack/chartpack/internal/helm/chartmeta"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// normal returns a manifest without what makes no difference to a cluster, and without Helm's stamps.
func normal(o *object.Object, namespace string) *tree.Node {
	root := o.Tree.With(nil, "status").
		With(nil, "metadata", "labels", chartmeta.ChartLabel).With(nil, "metadata", "annotations", chartmeta.ChartLabel).
		With(nil, "metadata", "labels", chartmeta.ManagedByLabel)
	if NamespaceOf(o, namespace) == "" {
		root = root.With(nil, "metadata", "namespace")
	}
	switch {
	case o.IsCRD() || kinds.IsCustom(o):
		// What is empty may have a meaning there.
		return root.With(pruned("metadata", root.Get("metadata")), "metadata")
	case o.GroupKind() == kinds.Secret:
		root = withDecodedData(root)
	}
	return pruned("", root)
}

// NamespaceOf is empty for an object that is in the release's namespace, or that is known to be in none.
func NamespaceOf(o *object.Object, release string) string {
	if o.Namespace == cmp.Or(release, "default") || !kinds.IsNamespaced(o.ID) && !kinds.IsCustom(o) {
		return ""
	}
	return o.Namespace
}

func withDecodedData(secret *tree.Node) *tree.Node {
	data := tree.NewMap()
	for _, section := range []string{"data", "stringData"} {
		for _, field := range secret.Entries(section) {
			text := field.Value.Text
			if field.Value.Is(tree.Null) {
				text = ""
			} else if plain, err := base64.StdEncoding.DecodeString(text); section == "data" && err == nil {
				text = string(plain)
			}
			data = data.With(tree.NewString(text), field.Key)
		}
	}
	if secret.Str("type") == "Opaque" {
		secret = secret.With(nil, "type")
	}
	return secret.With(nil, "stringData").With(data, "data")
}

// idleWhenEmpty are the maps that do nothing if they are empty, unlike an emptyDir or a podSelector.
var idleWhenEmpty = []string{
	"metadata", "labels", "annotations", "data", "binaryData", "resources", "limits", "requests", "securityContext",
	"capabilities", "nodeSelector", "affinity", "strategy", "updateStrategy", "lifecycle", "dnsConfig",
}

// pruned returns the content of the field called key without nulls, idle collections and defaults, or nil for nothing.
func pruned(key string, n *tree.Node) *tree.Node {
	switch {
	case n == nil, n.Is(tree.Null), n.Is(tree.List) && len(n.Items) == 0,
		key == "protocol" && n.Text == "TCP", key == "apiGroup" && n.Text == "":
		return nil
	case n.Is(tree.List):
		items := make([]*tree.Node, len(n.Items))
		for i, item := range n.Items {
			items[i] = cmp.Or(pruned("", item), item)
		}
		return tree.NewList(items...)
	case !n.Is(tree.Map):
		return n
	}
	var fields []tree.Field
	for _, field := range n.Fields {
		value := pruned(field.Key, field.Value)
		if key == "data" && field.Value.Is(tree.String) {
			value = field.Value
		}
		if value != nil {
			fields = append(fields, tree.Field{Key: field.Key, Value: value})
		}
	}
	if len(fields) == 0 && slices.Contains(idleWhenEmpty, key) {
		return nil
	}
	return tree.NewMap(fields...)
}
