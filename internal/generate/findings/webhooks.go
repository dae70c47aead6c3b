package findings

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// webhook is one that fails closed and that the chart itself serves, so it refuses everything until its pods are ready.
type webhook struct {
	*tree.Node
	configuration, service *object.Object
}

// resource is what a webhook's rules select by.
type resource struct {
	group, version, name string
	namespaced           bool
}

func checkWebhooks(r *release) (found []Finding) {
	webhooks := r.ownWebhooks()
	if len(webhooks) == 0 {
		return nil
	}
	byResource := map[resource][]webhook{}
	calledFor := func(res resource) []webhook {
		called, known := byResource[res]
		if !known {
			called = slices.DeleteFunc(slices.Clone(webhooks), func(w webhook) bool { return !w.hasRuleFor(res) })
			byResource[res] = called
		}
		return called
	}
	for _, o := range r.Objects {
		found = append(found, r.checkAdmission(o, calledFor(r.resourceOf(o)))...)
		if o.GroupKind() != pod && podOf(o) != nil {
			found = append(found, r.checkOwnPods(o, calledFor(resource{"", "v1", "pods", true}))...)
		}
	}
	return found
}

func (r *release) ownWebhooks() (webhooks []webhook) {
	for _, o := range r.Objects {
		if o.GroupKind() != kinds.MutatingWebhooks && o.GroupKind() != kinds.ValidatingWebhooks {
			continue
		}
		for _, w := range o.Tree.List("webhooks") {
			named := w.Get("clientConfig", "service")
			service := r.byID[object.ID{Kind: kinds.Service, Namespace: cmp.Or(named.Str("namespace"), r.Home), Name: named.Str("name")}]
			if service != nil && service.Tree.Str("spec", "type") != "ExternalName" && w.Str("failurePolicy") != "Ignore" {
				webhooks = append(webhooks, webhook{w, o, service})
			}
		}
	}
	return webhooks
}

func (r *release) resourceOf(o *object.Object) resource {
	kind := schema.FromAPIVersionAndKind(o.Tree.Str("apiVersion"), o.Kind)
	guess, _ := meta.UnsafeGuessKindToResource(kind)
	res := resource{o.Group, kind.Version, guess.Resource, r.namespaceOf(o) != ""}
	if crd := r.crds[o.GroupKind()]; crd != nil {
		res.name = crd.Tree.Str("spec", "names", "plural")
	}
	return res
}

func (w webhook) hasRuleFor(res resource) bool {
	// The API server calls no webhook for these, so that they can always be repaired.
	if res.group == w.configuration.Group {
		return false
	}
	return slices.ContainsFunc(w.List("rules"), func(rule *tree.Node) bool {
		lists := func(field string, texts ...string) bool {
			return slices.ContainsFunc(rule.List(field), func(n *tree.Node) bool { return n.Text == "*" || slices.Contains(texts, n.Text) })
		}
		scope := cmp.Or(rule.Str("scope"), "*")
		return lists("operations", "CREATE") && lists("apiGroups", res.group) && lists("resources", res.name, res.name+"/*", "*/*") &&
			(w.Str("matchPolicy") != "Exact" || lists("apiVersions", res.version)) && (scope == "*" || (scope == "Namespaced") == res.namespaced)
	})
}

// selects reports whether the webhook's selectors pick an object with these labels. It has no namespace labels if it is cluster-scoped.
func (w webhook) selects(labels, namespaceLabels *tree.Node) bool {
	picks := func(field string, labels *tree.Node) bool {
		return !w.Get(field).Is(tree.Map) || kinds.Selects(w.Get(field), labels)
	}
	return picks("objectSelector", labels) && (namespaceLabels == nil || picks("namespaceSelector", namespaceLabels))
}

// labelsOfNamespace returns those that the source gives a namespace, or nil for none.
func (r *release) labelsOfNamespace(name string) *tree.Node {
	if name == "" {
		return nil
	}
	labels := tree.NewMap()
	if o := r.namespaceObject(name); o != nil {
		labels = liveLabels(o)
	} else if name == r.Home {
		for _, key := range slices.Sorted(maps.Keys(r.NamespaceLabels)) {
			labels = labels.With(tree.NewString(r.NamespaceLabels[key]), key)
		}
	}
	return labels.With(tree.NewString(name), "kubernetes.io/metadata.name")
}

// follows reports whether a first install creates o after a webhook configuration.
func follows(o, configuration *object.Object) bool {
	phase := func(o *object.Object) int {
		return slices.Index([]bool{runsAt(o, preInstall), !isHook(o), runsAt(o, postInstall)}, true)
	}
	switch own, other := phase(o), phase(configuration); {
	case own < 0 || other < 0:
		return false
	case own != other:
		return own > other
	case isHook(o):
		return compareHooks(o, configuration) > 0
	}
	// Helm 4 creates webhook configurations after the kinds that it knows, and before all others.
	return !slices.Contains(kinds.InstallOrder, o.Kind)
}

func (r *release) checkAdmission(o *object.Object, webhooks []webhook) (found []Finding) {
	for _, w := range webhooks {
		namespace := r.namespaceOf(o)
		if o.GroupKind() == kinds.Namespace {
			namespace = o.Name
		}
		if !follows(o, w.configuration) || !w.selects(liveLabels(o), r.labelsOfNamespace(namespace)) {
			continue
		}
		// Only the API server evaluates conditions, and with --wait a hook comes after the webhook is ready.
		code, verb := WebhookRefuses, "refuses"
		if len(w.List("matchConditions")) > 0 || isHook(o) {
			code, verb = WebhookMayRefuse, "may refuse"
		}
		f := code.About(o, o.String(), "")
		f.Before = "the chart's own webhook " + w.Str("name") + " " + verb + " "
		step := " in a first install"
		// Helm 3 creates webhook configurations among the kinds that it does not know, by name.
		if !isHook(o) && !isHook(w.configuration) && kinds.Compare(o.Kind, w.configuration.Kind) < 0 {
			step += " with Helm 4"
		}
		f.After = step + ", as Helm does not wait for the webhook's pods before it goes on"
		found = []Finding{f.Fix("move the object to a chart or feature that is installed later, or exempt it from the webhook").
			Advise("if the install fails for that, wait until the pods are ready, and then upgrade the release to the same chart")}
		if code == WebhookRefuses {
			break
		}
	}
	return found
}

// checkOwnPods finds a workload that serves a webhook which must admit that workload's pods.
func (r *release) checkOwnPods(o *object.Object, webhooks []webhook) []Finding {
	labels, namespace := podOf(o).Get("metadata", "labels"), r.namespaceOf(o)
	var names []string
	for _, w := range webhooks {
		if r.namespaceOf(w.service) == namespace && kinds.Selects(kinds.PodSelector(w.service), labels) && w.selects(labels, r.labelsOfNamespace(namespace)) {
			names = append(names, w.Str("name"))
		}
	}
	if len(names) == 0 {
		return nil
	}
	return []Finding{WebhookBlocksPods.About(o, o.String(), "the pods of %s serve a webhook that may have to admit them ("+strings.Join(names, ", ")+
		"), so while none is ready, no new one may start").
		Fix("exempt them with the webhook's objectSelector or namespaceSelector").
		Advise("if that happens, delete the webhook's configuration, wait for a pod, and upgrade the release to the same chart")}
}
