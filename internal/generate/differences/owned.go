package differences

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"slices"
	"strings"
	"sync"

	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// Owned is a field that a controller writes once the object is live. A chart that rendered
// it would undo that on each upgrade under Helm 3, and conflict with it under Helm 4.
type Owned struct {
	Path tree.Path
	// Owner says what writes it, for a message.
	Owner string
	// Required means that the API server or a pod needs the key, so the chart must create it.
	Required bool
}

// LeftOutAnnotation lists, on a live object, the owned fields that its revision left out.
const LeftOutAnnotation = "chartpack/left-out"

// Replicas is the field that an autoscaler owns.
var Replicas = tree.Keys("spec", "replicas")

// IsReplicas reports whether an autoscaler owns the field.
func (f Owned) IsReplicas() bool { return f.Path.HasPrefix(Replicas) }

// Owners finds the owned fields among objects that are installed together.
type Owners struct {
	home    string
	scalers map[object.ID]*object.Object
	// reads has the keys that pods need, by the Secret or ConfigMap that has them.
	reads  func() map[object.ID][]string
	grants func() []grant
}

// everyKey stands among the keys that are read for a ConfigMap that is mounted whole. It is no valid key.
const everyKey = "*"

// NewOwners looks at the objects of one build. Home is the namespace of those that name none.
func NewOwners(home string, objects []*object.Object) *Owners {
	w := &Owners{home: home, scalers: map[object.ID]*object.Object{}}
	for _, o := range objects {
		if target, ok := kinds.ScaleTarget(o); ok {
			w.scalers[w.installed(target)] = o
		}
	}
	w.reads = sync.OnceValue(func() map[object.ID][]string { return w.findReads(objects) })
	w.grants = sync.OnceValue(func() []grant { return findGrants(home, objects) })
	return w
}

func (w *Owners) installed(id object.ID) object.ID {
	id.Namespace = cmp.Or(id.Namespace, w.home)
	return id
}

func (w *Owners) findReads(objects []*object.Object) map[object.ID][]string {
	reads := map[object.ID][]string{}
	for _, o := range objects {
		for _, reference := range kinds.References(o) {
			parent := o.Tree.At(reference.Path[:len(reference.Path)-1])
			var keys []string
			if parent.Get("optional").Value() != true {
				keys = append(keys, parent.Str("key"))
				for _, item := range parent.List("items") {
					keys = append(keys, item.Str("key"))
				}
			}
			if reference.Path.KeyAt(1) == "configMap" && parent.Get("items") == nil {
				keys = append(keys, everyKey)
			}
			o.Tree.Any(func(n *tree.Node) bool {
				if subPath := n.Str("subPath"); subPath != "" {
					keys = append(keys, subPath)
				}
				return false
			})
			id := w.installed(object.ID{Kind: reference.Kind, Namespace: reference.Namespace, Name: reference.Name})
			reads[id] = append(reads[id], keys...)
		}
	}
	return reads
}

// IsNamedKey reports whether a pod names the key at path of the Secret o, which is rendered for that namespace.
func (w *Owners) IsNamedKey(o *object.Object, path tree.Path, namespace string) bool {
	if o.GroupKind() != kinds.Secret {
		return false
	}
	id := o.ID
	if id.Namespace == namespace {
		id.Namespace = ""
	}
	return slices.Contains(w.reads()[w.installed(id)], path.KeyAt(0))
}

// isDemanded reports whether the API server or a pod needs that key of a Secret or ConfigMap to exist.
func (w *Owners) isDemanded(o *object.Object, key string) bool {
	read := w.reads()[w.installed(o.ID)]
	return slices.Contains(read, key) || slices.Contains(read, everyKey) || slices.Contains(requiredKeys[o.Tree.Str("type")], key)
}

// Of returns the owned fields that o has.
func (w *Owners) Of(o *object.Object) []Owned {
	var owned []Owned
	if scaler := w.scalers[w.installed(o.ID)]; scaler != nil && o.Tree.At(Replicas) != nil {
		owned = append(owned, Owned{Path: Replicas, Owner: scaler.Kind + "/" + scaler.Name})
	}
	if o.GroupKind() == kinds.ClusterRole && o.Tree.Get("aggregationRule").Is(tree.Map) && o.Tree.Get("rules") != nil {
		owned = append(owned, Owned{Path: tree.Keys("rules"), Owner: "the aggregation controller"})
	}
	for _, path := range kinds.CABundles(o) {
		if isBlankCA(o, o.Tree.At(path)) {
			owned = append(owned, Owned{Path: path, Owner: "whatever injects the CA"})
		}
	}
	for _, path := range emptyKeys(o) {
		owned = append(owned, Owned{Path: path, Owner: "whatever fills the Secret", Required: w.isDemanded(o, path.KeyAt(0))})
	}
	return owned
}

// LeaveOut removes the fields that are not required, and a Secret's data if no key is left.
func LeaveOut(root *tree.Node, owned []Owned) *tree.Node {
	for _, field := range owned {
		if field.Required {
			continue
		}
		root = root.Set(field.Path, nil)
		if top := field.Path[0].Key; (top == "data" || top == "stringData") && len(root.Entries(top)) == 0 {
			root = root.With(nil, top)
		}
	}
	return root
}

// requiredKeys are those without which the API server refuses a Secret of a type.
var requiredKeys = map[string][]string{
	"kubernetes.io/tls":              {"tls.crt", "tls.key"},
	"kubernetes.io/basic-auth":       {"username", "password"},
	"kubernetes.io/ssh-auth":         {"ssh-privatekey"},
	"kubernetes.io/dockercfg":        {".dockercfg"},
	"kubernetes.io/dockerconfigjson": {".dockerconfigjson"},
}

// emptyKeys leads to a Secret's keys that have no content. Nothing can fill those of an immutable one.
func emptyKeys(o *object.Object) []tree.Path {
	if o.GroupKind() != kinds.Secret || isImmutable(o) {
		return nil
	}
	var paths []tree.Path
	for _, field := range []string{"data", "stringData"} {
		for _, entry := range o.Tree.Entries(field) {
			if isEmpty(o.Tree.Get("data", entry.Key)) && isEmpty(o.Tree.Get("stringData", entry.Key)) {
				paths = append(paths, tree.Keys(field, entry.Key))
			}
		}
	}
	return paths
}

// isBlankCA is true for a blank bundle, such as Cg==, and for any but a certificate where an injector is asked to replace it.
func isBlankCA(o *object.Object, bundle *tree.Node) bool {
	if !bundle.Is(tree.String) {
		return bundle.Is(tree.Null)
	}
	decoded, err := base64.StdEncoding.DecodeString(bundle.Text)
	if err == nil && strings.TrimSpace(strings.ReplaceAll(string(decoded), `\n`, "")) == "" {
		return true
	}
	injected := slices.ContainsFunc(o.Tree.Entries("metadata", "annotations"), func(f tree.Field) bool { return strings.Contains(f.Key, "/inject-ca") })
	return injected && !strings.Contains(bundle.Text, "${") && !bytes.Contains(decoded, []byte("-----BEGIN"))
}
