package adopt

import (
	"cmp"
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"

	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/helm/chartmeta"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// Helm knows a release's objects by these.
const (
	releaseNameKey      = "meta.helm.sh/release-name"
	releaseNamespaceKey = "meta.helm.sh/release-namespace"
)

const resourcePolicyKey = chartmeta.ResourcePolicy

// target is an object as Helm would send it to the cluster.
type target struct {
	helm.Resource
	kind   schema.GroupVersionKind
	client dynamic.ResourceInterface
	// crd is the name that the CRD of its kind would have.
	crd string
}

// newTarget settles the object's namespace, and marks it as the release's. Its client is nil if the kind is not served.
func (c *Cluster) newTarget(resource helm.Resource, release, namespace string) *target {
	root := resource.Tree
	t := &target{Resource: resource, kind: schema.FromAPIVersionAndKind(root.Str("apiVersion"), resource.Kind)}
	info, served := c.kinds[t.kind]
	if !served {
		return t
	}
	t.crd = info.resource.GroupResource().String()
	if info.namespaced {
		home := cmp.Or(resource.Namespace, namespace)
		root, t.client = root.With(tree.NewString(home), "metadata", "namespace"), c.client.Resource(info.resource).Namespace(home)
	} else {
		root, t.client = root.With(nil, "metadata", "namespace"), c.client.Resource(info.resource)
	}
	if resource.Role == helm.Managed {
		root = root.With(tree.NewString("Helm"), "metadata", "labels", chartmeta.ManagedByLabel).
			With(tree.NewString(release), "metadata", "annotations", releaseNameKey).
			With(tree.NewString(namespace), "metadata", "annotations", releaseNamespaceKey)
	}
	// A controller fills in an aggregated role's rules. To empty them would cut access off until it noticed.
	if root.Get("aggregationRule") != nil && len(root.List("rules")) == 0 {
		root = root.With(nil, "rules")
	}
	t.Object = object.New(root.With(nil, "metadata", "creationTimestamp"))
	return t
}

func (t *target) unstructured() *unstructured.Unstructured {
	content, _ := t.Tree.Value().(map[string]any)
	return &unstructured.Unstructured{Object: content}
}

// get returns the live object, or nil if there is none.
func (t *target) get(ctx context.Context) (*unstructured.Unstructured, error) {
	live, err := t.client.Get(ctx, t.Name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return nil, nil
	}
	return live, err
}

// otherOwner names the release that owns live, unless it is none or the target's own.
func (t *target) otherOwner(live *unstructured.Unstructured) string {
	name, namespace := live.GetAnnotations()[releaseNameKey], live.GetAnnotations()[releaseNamespaceKey]
	own := t.Tree.Get("metadata", "annotations")
	if name == "" || (name == own.Str(releaseNameKey) && (namespace == "" || namespace == own.Str(releaseNamespaceKey))) {
		return ""
	}
	return fmt.Sprintf("the release %s in the namespace %s", name, cmp.Or(namespace, "(none given)"))
}

// content is a live object as a tree, less what the server keeps for itself.
func content(live *unstructured.Unstructured) *tree.Node {
	root, _ := tree.FromValue(live.Object) // Decoded JSON always converts.
	return withoutServerFields(root)
}

func withoutServerFields(root *tree.Node) *tree.Node {
	for _, key := range []string{"managedFields", "resourceVersion", "generation"} {
		root = root.With(nil, "metadata", key)
	}
	return root
}

// withoutBookkeeping drops what every adoption changes, which a plan therefore leaves unsaid.
func withoutBookkeeping(root *tree.Node) *tree.Node {
	for section, keys := range map[string][]string{
		"labels": {chartmeta.ManagedByLabel, chartmeta.ChartLabel},
		"annotations": {
			releaseNameKey, releaseNamespaceKey, chartmeta.LastApplied, chartmeta.ChartLabel, resourcePolicyKey,
			"deprecated.daemonset.template.generation",
		},
	} {
		for _, key := range keys {
			root = root.With(nil, "metadata", section, key)
		}
		if len(root.Entries("metadata", section)) == 0 {
			root = root.With(nil, "metadata", section)
		}
	}
	return root.With(nil, "status")
}
