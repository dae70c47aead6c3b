package findings

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/namespace"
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
	// crd is nil unless the chart defines it.
	crd *object.Object
}

const (
	whyRefused       = ", as Helm does not wait for the webhook's pods before it goes on"
	upgradeOnceReady = "if the install fails for that, wait until the pods are ready, and then upgrade the release to the same chart"
)

func checkWebhooks(r *release) (found []Finding) {
	webhooks := r.ownWebhooks()
	if len(webhooks) == 0 {
		return nil
	}
	byResource := map[resource][]webhook{}
	calledFor := func(res resource) []webhook {
		called, known := byResource[res]
		if !known {
			called = slices.DeleteFunc(slices.Clone(webhooks), func(w webhook) bool { return !w.hasRuleFor(res, "CREATE") })
			byResource[res] = called
		}
		return called
	}
	for _, o := range r.Objects {
		found = append(found, r.checkAdmission(o, calledFor(r.resourceOf(o)))...)
		if o.GroupKind() != pod && podOf(o) != nil {
			found = append(found, r.checkOwnPods(o, calledFor(resource{version: "v1", name: "pods", namespaced: true}))...)
		}
	}
	return found
}

func isWebhookConfiguration(o *object.Object) bool {
	return o.GroupKind() == kinds.MutatingWebhooks || o.GroupKind() == kinds.ValidatingWebhooks
}

// ownService returns the Service that a webhook's clientConfig names, if the chart serves it.
func (r *release) ownService(clientConfig *tree.Node) *object.Object {
	named := clientConfig.Get("service")
	service := r.byID[object.ID{Kind: kinds.Service, Namespace: cmp.Or(named.Str("namespace"), r.Home), Name: named.Str("name")}]
	if service == nil || service.Tree.Str("spec", "type") == "ExternalName" {
		return nil
	}
	return service
}

func (r *release) ownWebhooks() (webhooks []webhook) {
	for _, o := range r.Objects {
		if !isWebhookConfiguration(o) {
			continue
		}
		for _, w := range o.Tree.List("webhooks") {
			if service := r.ownService(w.Get("clientConfig")); service != nil && w.Str("failurePolicy") != "Ignore" {
				webhooks = append(webhooks, webhook{w, o, service})
			}
		}
	}
	return webhooks
}

func (r *release) resourceOf(o *object.Object) resource {
	kind := schema.FromAPIVersionAndKind(o.Tree.Str("apiVersion"), o.Kind)
	guess, _ := meta.UnsafeGuessKindToResource(kind)
	res := resource{o.Group, kind.Version, guess.Resource, r.namespaceOf(o) != "", r.crds[o.GroupKind()]}
	endsIn := func(endings ...string) bool {
		return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(o.Kind, ending) })
	}
	// The guess would be "gatewaies" and "sandboxs".
	switch {
	case res.crd != nil:
		res.name = res.crd.Tree.Str("spec", "names", "plural")
	case endsIn("ay", "ey", "oy"):
		res.name = strings.ToLower(o.Kind) + "s"
	case endsIn("x", "ch", "sh"):
		res.name = strings.ToLower(o.Kind) + "es"
	}
	return res
}

// hasVersion reports whether the resource may be served in a version.
func (res resource) hasVersion(version string) bool {
	return res.crd == nil || slices.ContainsFunc(res.crd.Tree.List("spec", "versions"), func(n *tree.Node) bool { return n.Str("name") == version })
}

func (w webhook) hasRuleFor(res resource, operations ...string) bool {
	// The API server calls no webhook for these, so that they can always be repaired.
	if res.group == w.configuration.Group {
		return false
	}
	return slices.ContainsFunc(w.List("rules"), func(rule *tree.Node) bool {
		lists := func(field string, texts ...string) bool {
			return slices.ContainsFunc(rule.List(field), func(n *tree.Node) bool { return n.Text == "*" || slices.Contains(texts, n.Text) })
		}
		scope := cmp.Or(rule.Str("scope"), "*")
		equivalent := w.Str("matchPolicy") != "Exact" && slices.ContainsFunc(rule.List("apiVersions"), func(n *tree.Node) bool { return res.hasVersion(n.Text) })
		return lists("operations", operations...) && lists("apiGroups", res.group) && lists("resources", res.name, res.name+"/*", "*/*") &&
			(equivalent || lists("apiVersions", res.version)) && (scope == "*" || (scope == "Namespaced") == res.namespaced)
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
		if len(r.NamespaceLabels) == 0 && !namespace.IsShared(name) {
			// --create-namespace gives it this one.
			labels = labels.With(tree.NewString(name), "name")
		}
		for _, key := range slices.Sorted(maps.Keys(r.NamespaceLabels)) {
			labels = labels.With(tree.NewString(r.NamespaceLabels[key]), key)
		}
	}
	return labels.With(tree.NewString(name), nameLabel)
}

// nameLabel is the one that the API server gives every namespace.
const nameLabel = "kubernetes.io/metadata.name"

// mayBeExempt reports whether the webhook selects by labels of a namespace that something else creates.
func (r *release) mayBeExempt(w webhook, name string) bool {
	return name != "" && name != r.Home && r.namespaceObject(name) == nil &&
		slices.ContainsFunc(kinds.SelectorKeys(w.Get("namespaceSelector")), func(key string) bool { return key != nameLabel })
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
		place := r.namespaceOf(o)
		if o.GroupKind() == kinds.Namespace {
			place = o.Name
		}
		if !follows(o, w.configuration) || !w.selects(liveLabels(o), r.labelsOfNamespace(place)) {
			continue
		}
		// Only the API server evaluates conditions, and with --wait a hook comes after the webhook is ready.
		code, verb := WebhookRefuses, "refuses"
		if len(w.List("matchConditions")) > 0 || isHook(o) || r.mayBeExempt(w, place) {
			code, verb = WebhookMayRefuse, "may refuse"
		}
		f := code.About(o, o.String(), "")
		f.Before = "the chart's own webhook " + w.Str("name") + " " + verb + " "
		step := " in a first install"
		// Helm 3 creates webhook configurations among the kinds that it does not know, by name.
		if !isHook(o) && !isHook(w.configuration) && kinds.Compare(o.Kind, w.configuration.Kind) < 0 {
			step += " with Helm 4"
		}
		f.After = step + whyRefused
		found = []Finding{f.Fix("move the object to a chart or feature that is installed later, or exempt it from the webhook").
			Advise(upgradeOnceReady)}
		if code == WebhookRefuses {
			break
		}
	}
	return found
}

// checkConversions finds the objects that the API server cannot store until the chart's own webhook converts them.
func checkConversions(r *release) (found []Finding) {
	for _, o := range r.Objects {
		crd := r.crds[o.GroupKind()]
		if crd == nil || isHook(o) && !runsAt(o, preInstall) && !runsAt(o, postInstall) ||
			r.ownService(crd.Tree.Get("spec", "conversion", "webhook", "clientConfig")) == nil {
			continue
		}
		for _, version := range crd.Tree.List("spec", "versions") {
			stored := version.Str("name")
			if version.Get("storage").Value() != true || stored == r.resourceOf(o).version {
				continue
			}
			code, verb := WebhookRefuses, "cannot"
			if isHook(o) && !runsAt(o, preInstall) {
				code, verb = WebhookMayRefuse, "may fail to"
			}
			found = append(found, code.About(o, o.String(), "the chart's own webhook "+verb+" convert %s to the stored version "+stored+" in a first install"+whyRefused).
				Fix("write the object in that version, or move it to a chart or feature that is installed later").Advise(upgradeOnceReady))
		}
	}
	return found
}

// checkOwnPods finds a workload that serves a webhook which must admit that workload's pods.
func (r *release) checkOwnPods(o *object.Object, webhooks []webhook) []Finding {
	labels, place := podOf(o).Get("metadata", "labels"), r.namespaceOf(o)
	var names []string
	for _, w := range webhooks {
		if r.namespaceOf(w.service) == place && kinds.Selects(kinds.PodSelector(w.service), labels) && w.selects(labels, r.labelsOfNamespace(place)) {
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
