package rules

import "github.com/chartpack/chartpack/internal/manifest/tree"

func (b *binder) bindIngress(d *Draft) {
	b.class(d, "kubernetes.io/ingress.class", field{
		path: tree.Keys("spec", "ingressClassName"), key: d.key.Child("className"),
		description: "Its IngressClass: null for the cluster's default.", schema: text(), common: true,
	})
	b.annotations(d, "Further annotations, such as the ingress controller's settings.")
}
