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

	"github.com/chartpack/chartpack/internal/generate/differences"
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

// desired is an object as Helm would send it to the cluster.
type desired struct {
	helm.Resource
	kind   schema.GroupVersionKind
	client dynamic.ResourceInterface
	// crd is the name that the CRD of its kind would have.
	crd string
}

// newDesired settles the object's namespace, and marks it as the release's. Its client is nil if the kind is not served.
func (c *Cluster) newDesired(resource helm.Resource, release, namespace string) *desired {
	root := resource.Tree
	d := &desired{Resource: resource, kind: schema.FromAPIVersionAndKind(root.Str("apiVersion"), resource.Kind)}
	info, served := c.kinds[d.kind]
	if !served {
		return d
	}
	d.crd = info.resource.GroupResource().String()
	if info.namespaced {
		home := cmp.Or(resource.Namespace, namespace)
		root, d.client = root.With(tree.NewString(home), "metadata", "namespace"), c.client.Resource(info.resource).Namespace(home)
	} else {
		root, d.client = root.With(nil, "metadata", "namespace"), c.client.Resource(info.resource)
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
	d.Object = object.New(root.With(nil, "metadata", "creationTimestamp"))
	return d
}

func (d *desired) unstructured() *unstructured.Unstructured {
	content, _ := d.Tree.Value().(map[string]any)
	return &unstructured.Unstructured{Object: content}
}

// get returns the live object, or nil if there is none.
func (d *desired) get(ctx context.Context) (*unstructured.Unstructured, error) {
	live, err := d.client.Get(ctx, d.Name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return nil, nil
	}
	return live, err
}

// otherOwner names the release that owns live, unless it is none or the chart's own.
func (d *desired) otherOwner(live *unstructured.Unstructured) string {
	name, namespace := live.GetAnnotations()[releaseNameKey], live.GetAnnotations()[releaseNamespaceKey]
	own := d.Tree.Get("metadata", "annotations")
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
		"annotations": append([]string{
			releaseNameKey, releaseNamespaceKey, chartmeta.LastApplied, chartmeta.ChartLabel, resourcePolicyKey,
			"deprecated.daemonset.template.generation",
		}, differences.Bookkeeping...),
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
