package adopt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/chartpack/chartpack/internal/helm"
)

const requestTimeout = 2 * time.Minute

// Cluster is a connection to one API server.
type Cluster struct {
	// Context is the kubeconfig's context, and Namespace that context's namespace.
	Context, Namespace, Server string

	client  dynamic.Interface
	facts   helm.Cluster
	kinds   map[schema.GroupVersionKind]kindInfo
	schemas *schemas
}

// kindInfo is where the objects of a kind live in the API.
type kindInfo struct {
	resource   schema.GroupVersionResource
	namespaced bool
}

// Connect reads a kubeconfig as kubectl does, and asks the cluster what it serves.
// Without a kubeconfig it fails: it never guesses which cluster is meant.
func Connect(ctx context.Context, kubeconfig, chosen string) (*Cluster, error) {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath, rules.MigrationRules, rules.WarnIfAllMissing = kubeconfig, nil, false
	file, err := rules.Load()
	if err != nil {
		return nil, fmt.Errorf("reading the kubeconfig: %w", err)
	}
	if chosen = cmp.Or(chosen, file.CurrentContext); chosen == "" {
		return nil, errors.New("no cluster is chosen; set KUBECONFIG or pass --kubeconfig, and --kube-context if it has no current context")
	}
	loaded := clientcmd.NewNonInteractiveClientConfig(*file, chosen, &clientcmd.ConfigOverrides{}, rules)
	config, err := loaded.ClientConfig()
	if err != nil {
		return nil, fmt.Errorf("reading the kubeconfig's context %q: %w", chosen, err)
	}
	// The server's own fairness rules limit the rate. Its warnings would repeat with each dry run.
	config.QPS, config.Timeout, config.UserAgent, config.WarningHandler = -1, requestTimeout, "chartpack", rest.NoWarnings{}

	c := &Cluster{Context: chosen, Server: config.Host, Namespace: cmp.Or(file.Contexts[chosen].Namespace, "default")}
	if c.client, err = dynamic.NewForConfig(config); err == nil {
		err = c.discover(ctx, config)
	}
	if err != nil {
		return nil, fmt.Errorf("reaching the cluster of the context %q: %w", chosen, err)
	}
	return c, nil
}

func (c *Cluster) discover(ctx context.Context, config *rest.Config) error {
	client, err := discovery.NewDiscoveryClientForConfig(config)
	if err != nil {
		return err
	}
	version, err := client.ServerVersionWithContext(ctx)
	if err != nil {
		return err
	}
	// An aggregated API that is down must not stop the adoption of others.
	_, lists, err := client.ServerGroupsAndResourcesWithContext(ctx)
	if err != nil && !discovery.IsGroupDiscoveryFailedError(err) {
		return err
	}
	c.facts, c.schemas = helm.Cluster{Version: *version, Config: config}, newSchemas(client.OpenAPIV3())
	c.kinds = map[schema.GroupVersionKind]kindInfo{}
	for _, list := range lists {
		group, err := schema.ParseGroupVersion(list.GroupVersion)
		if err != nil {
			return err
		}
		for _, served := range list.APIResources {
			if !strings.Contains(served.Name, "/") {
				c.serve(group.WithKind(served.Kind), kindInfo{group.WithResource(served.Name), served.Namespaced})
			}
		}
	}
	return nil
}

func (c *Cluster) serve(kind schema.GroupVersionKind, info kindInfo) {
	c.kinds[kind] = info
	c.facts.APIVersions = append(c.facts.APIVersions, kind.GroupVersion().String(), kind.GroupVersion().String()+"/"+kind.Kind)
}

// expect counts a CRD's kinds as served, as they will be when their turn comes.
func (c *Cluster) expect(crd helm.Resource) {
	spec := crd.Tree.Get("spec")
	for _, version := range spec.List("versions") {
		group := schema.GroupVersion{Group: spec.Str("group"), Version: version.Str("name")}
		c.serve(group.WithKind(spec.Str("names", "kind")),
			kindInfo{group.WithResource(spec.Str("names", "plural")), spec.Str("scope") == "Namespaced"})
	}
}

func (c *Cluster) secrets(namespace string) dynamic.ResourceInterface {
	return c.client.Resource(schema.GroupVersionResource{Version: "v1", Resource: "secrets"}).Namespace(namespace)
}
