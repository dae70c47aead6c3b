package rules

import (
	"slices"

	networkingv1 "k8s.io/api/networking/v1"

	"github.com/chartpack/chartpack/internal/generate/bind"
	"github.com/chartpack/chartpack/internal/generate/values"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

func hostName() *values.Schema {
	return values.Matching(`^(\*\.)?[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$`)
}

func ingressTLS() *values.Schema { return kubernetesSchema[[]networkingv1.IngressTLS](1) }

func (b *binder) bindIngress(d *Draft) {
	b.switchable(d)
	b.class(d, "kubernetes.io/ingress.class", field{
		path: tree.Keys("spec", "ingressClassName"), key: d.key.Child("className"),
		description: "Its IngressClass: null for the cluster's default.", schema: text(), common: true,
	})
	var own []string
	for _, rule := range d.Tree.List("spec", "rules") {
		if host := tree.Spell(rule.Str("host")); !slices.Contains(own, host) {
			own = append(own, host)
		}
	}
	if hosts, ok := b.addIfFree(d.key.Child("hosts"), values.Value{
		Description: "Hosts that replace its own, in order; null drops one. Further hosts get the rules of the last. TLS hosts follow.",
		Default:     tree.NewList(), Schema: values.ListOf(hostName().OrNull()).OrNull(), SourceContent: own,
	}); ok {
		b.namedStep(d, "ingressHosts", d.key.Child("hosts"), hosts)
	}
	if tls, ok := b.addIfFree(d.key.Child("tls"), values.Value{
		Description: "Replaces its TLS entries. One without hosts gets all of them.",
		Default:     tree.NewList(), Schema: ingressTLS().OrNull(), SourceContent: d.sourceContent(tree.Keys("spec", "tls")),
	}); ok {
		b.step(d, "ingressTLS", tls)
	}
	b.annotations(d, "Further annotations, such as the ingress controller's settings.")
	b.metadataTexts(d, "labels")
}

func (b *binder) offerIngress(service *Draft) {
	b.offerForService(service, "ingress", kinds.Ingress,
		"With enabled: true, adds an Ingress for it. Takes className, hosts, tls, path, pathType, port, labels and annotations.",
		properties{
			"className": text(), "hosts": values.ListOf(hostName()), "tls": ingressTLS(),
			"path": values.Matching("^/"), "pathType": values.OneOf("Prefix", "Exact", "ImplementationSpecific"),
		})
}

func (b *binder) bindRoute(d *Draft) {
	b.switchable(d)
	replace := func(name, description string, item *values.Schema) {
		key, path := d.key.Child(name), tree.Keys("spec", name)
		if list, ok := b.addIfFree(key, values.Value{
			Description: description, Default: tree.NewList(), Schema: values.ListOf(item).OrNull(), SourceContent: d.sourceContent(path),
		}); ok {
			// An empty map, unlike an empty list, overrides nothing.
			d.layOver(path, bind.Or(list, "dict"))
		}
	}
	if d.Kind != "TCPRoute" && d.Kind != "UDPRoute" {
		replace("hostnames", "Replaces its host names.", hostName())
	}
	parent := values.Object(properties{"group": text(), "kind": text(), "namespace": text(), "name": text(), "sectionName": text(), "port": portNumber()})
	parent.Required = []string{"name"}
	replace("parentRefs", "Replaces the Gateways that it attaches to.", parent)
	b.metadataTexts(d, "labels")
	b.metadataTexts(d, "annotations")
}
