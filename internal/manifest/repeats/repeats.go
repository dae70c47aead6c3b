// Package repeats finds the list items that server-side apply refuses, because an earlier item has their key.
package repeats

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// Item is a list item that has the key of an earlier one.
type Item struct {
	Path string
	// Valid means that the API server takes it from a client-side apply.
	Valid bool
}

// secondKeys completes the keys of the lists whose items are told apart by two fields, and gives that field's default.
var secondKeys = map[string]struct{ field, byDefault string }{
	"containerPort": {"protocol", "TCP"}, "port": {"protocol", "TCP"}, "topologyKey": {"whenUnsatisfiable", ""},
}

// unvalidated are the keyed lists in which the API server's own validation admits a repeat.
var unvalidated = []string{
	"Container.env", "Container.ports", "PodSpec.imagePullSecrets", "PodSpec.hostAliases", "ServiceAccount.secrets",
	"ObjectMeta.finalizers", "ObjectMeta.ownerReferences",
}

// In lists the repeated items of an object of a built-in kind. A custom resource's are invalid however it is applied.
func In(o *object.Object) []Item {
	var w walker
	w.visit(scheme.Scheme.AllKnownTypes()[schema.FromAPIVersionAndKind(o.Tree.Str("apiVersion"), o.Kind)], o.Tree)
	return w.found
}

type walker struct {
	path  tree.Path
	found []Item
}

func (w *walker) visit(t reflect.Type, n *tree.Node) {
	if t == nil || t.Kind() != reflect.Struct || !n.Is(tree.Map) {
		return
	}
	known, depth := fieldsOf(t), len(w.path)
	for _, entry := range n.Fields {
		f := known[entry.Key]
		w.path = append(w.path[:depth], tree.Step{Key: entry.Key})
		if entry.Value.Is(tree.List) {
			w.visitList(f, entry.Value.Items)
		} else {
			w.visit(f.content, entry.Value)
		}
	}
}

func (w *walker) visitList(f field, items []*tree.Node) {
	depth := len(w.path)
	var counts map[[2]string]int
	if f.keyed && len(items) > 1 {
		counts = make(map[[2]string]int, len(items))
	}
	for i, item := range items {
		step, key := tree.Step{InList: true, Index: i}, f.keyOf(item)
		if f.key == "name" {
			step = tree.Path{}.Named(key[0])[0]
		}
		w.path = append(w.path[:depth], step)
		if counts != nil {
			// Items that go by name share one path, which is listed once.
			if counts[key]++; counts[key] == 2 || counts[key] > 2 && f.key != "name" {
				w.found = append(w.found, Item{w.path.String(), f.unvalidated})
			}
		}
		w.visit(f.content, item)
	}
}

// field is what Kubernetes' Go types say of one field.
type field struct {
	// content is the type of the field, or of its items.
	content reflect.Type
	// A keyed list with no key is a set of strings.
	keyed, unvalidated bool
	key                string
}

func (f field) keyOf(item *tree.Node) [2]string {
	text := func(n *tree.Node) string {
		if n == nil || n.Is(tree.Null) {
			return ""
		}
		return n.Text
	}
	if f.key == "" {
		return [2]string{text(item)}
	}
	second := secondKeys[f.key]
	return [2]string{text(item.Get(f.key)), cmp.Or(item.Str(second.field), second.byDefault)}
}

var fieldsByType sync.Map

func fieldsOf(t reflect.Type) map[string]field {
	if fields, known := fieldsByType.Load(t); known {
		return fields.(map[string]field)
	}
	fields := map[string]field{}
	for f := range t.Fields() {
		content := f.Type
		for content.Kind() == reflect.Pointer || content.Kind() == reflect.Slice {
			content = content.Elem()
		}
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		if name == "" && f.Anonymous && content.Kind() == reflect.Struct {
			maps.Copy(fields, fieldsOf(content))
			continue
		}
		fields[name] = field{
			content: content, keyed: strings.Contains(f.Tag.Get("patchStrategy"), "merge"), key: f.Tag.Get("patchMergeKey"),
			unvalidated: slices.Contains(unvalidated, t.Name()+"."+name),
		}
	}
	fieldsByType.Store(t, fields)
	return fields
}
