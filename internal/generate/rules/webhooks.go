package rules

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/chartpack/chartpack/internal/generate/bind"
	"github.com/chartpack/chartpack/internal/generate/values"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// bindWebhooks declares the values that apply to every webhook of a configuration.
func (b *binder) bindWebhooks(d *Draft) {
	b.switchable(d)
	timeout, longest := values.AtLeast(1), 30.0
	timeout.Maximum = &longest
	selector := kubernetesSchema[metav1.LabelSelector](3)
	const merges = " matchLabels merges into the source's, and matchExpressions replaces them."
	var set []bind.Expr
	add := func(name string, value values.Value) {
		value.Schema = value.Schema.OrNull()
		set = append(set, b.Registry.Add(d.key.Child(name), value))
	}
	add("failurePolicy", values.Value{
		Description: "Whether a request is refused (Fail) or let through (Ignore) when a call fails. Empty keeps the source's.",
		Default:     tree.NewString(""), Schema: values.OneOf("", "Fail", "Ignore"),
	})
	add("timeoutSeconds", values.Value{Description: "How long the API server waits for an answer.", Default: tree.NewNull(), Schema: timeout, Hidden: true})
	add("namespaceSelector", values.Value{Description: "The namespaces whose objects it sees." + merges, Default: tree.NewMap(), Schema: selector, Hidden: true})
	add("objectSelector", values.Value{Description: "The objects that it sees, by their labels." + merges, Default: tree.NewMap(), Schema: selector, Hidden: true})
	b.step(d, "webhooks", bind.And(bind.Or(set...), bind.Value(d.key)))
}
