package rules

import (
	"cmp"
	"maps"
	"slices"

	"github.com/chartpack/chartpack/internal/generate/bind"
	"github.com/chartpack/chartpack/internal/generate/values"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// scrapeFields are the fields that the endpoints of ServiceMonitors and of PodMonitors share.
func scrapeFields() properties {
	duration := values.Matching(`^(0|([0-9]+(y|w|d|h|m|s|ms))*)$`)
	return properties{
		"interval": duration, "scrapeTimeout": duration, "path": text(), "scheme": values.OneOf("http", "https"),
		"honorLabels": boolean(), "relabelings": values.ListOf(anyMap()), "metricRelabelings": values.ListOf(anyMap()),
		"tlsConfig": anyMap(), "authorization": anyMap(), "basicAuth": anyMap(), "params": anyMap(),
	}
}

func (b *binder) bindMonitor(d *Draft) {
	b.switchable(d)
	if labels := d.key.Child("labels"); b.isFree(labels) {
		b.texts(d, labels, "Further labels, such as the one that Prometheus selects monitors by.", nil, "metadata", "labels")
	}
	b.metadataTexts(d, "annotations")
	if interval, ok := b.addIfFree(d.key.Child("interval"), values.Value{
		Description: "How often to scrape each endpoint, such as 30s.", Default: tree.NewString(""), Schema: scrapeFields()["interval"].OrNull(),
	}); ok {
		b.step(d, "scrape", bind.And(interval, bind.Dict(bind.Argument{Name: "interval", Value: interval})))
	}
	var names []string
	fields := scrapeFields()
	delete(fields, "interval")
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if _, ok := b.addIfFree(d.key.Child(name), values.Value{
			Description: "Sets " + name + " of each endpoint.", Default: tree.NewNull(), Schema: fields[name].OrNull(), Hidden: true,
		}); ok {
			names = append(names, name)
		}
	}
	b.step(d, "scrape", withKeys("pick", d.key, names))
}

// followMonitor follows the container ports that a monitor's endpoints name by number.
func (b *binder) followMonitor(f *portFollower, monitor *object.Object, index podIndex) {
	for _, endpoint := range slices.Concat(monitor.Tree.List("spec", "endpoints"), monitor.Tree.List("spec", "podMetricsEndpoints")) {
		if number := cmp.Or(endpoint.Get("portNumber"), endpoint.Get("targetPort")); number.Is(tree.Int) {
			b.follow(f, b.scraped(monitor, index), number, "TCP", "")
		}
	}
}

// scraped returns the workloads whose pods a monitor selects, by itself or through Services.
func (b *binder) scraped(monitor *object.Object, index podIndex) []*Draft {
	selector, namespaces := monitor.Tree.Get("spec", "selector"), monitor.Tree.Get("spec", "namespaceSelector")
	watches := func(namespace string) bool {
		if namespaces.Get("any").Value() == true {
			return true
		}
		if names := namespaces.List("matchNames"); len(names) > 0 {
			return slices.ContainsFunc(names, func(name *tree.Node) bool { return name.Text == namespace })
		}
		return namespace == cmp.Or(monitor.Namespace, b.Home)
	}
	var found []*Draft
	for _, d := range b.Drafts {
		namespace := cmp.Or(d.Namespace, b.Home)
		if !watches(namespace) {
			continue
		}
		for _, o := range d.Variants {
			switch {
			case monitor.GroupKind() == kinds.PodMonitor:
				if d.Workload != nil && kinds.Selects(selector, o.Tree.Get(d.Workload.Template...).Get("metadata", "labels")) {
					found = append(found, d)
				}
			case d.GroupKind() == kinds.Service && kinds.Selects(selector, o.Tree.Get("metadata", "labels")):
				found = append(found, index.selected(namespace, kinds.PodSelector(o))...)
			}
		}
	}
	return found
}

func (b *binder) offerServiceMonitor(service *Draft) {
	fields := scrapeFields()
	fields["bearerTokenFile"], fields["jobLabel"], fields["sampleLimit"] = text(), text(), values.AtLeast(0)
	fields["targetLabels"], fields["podTargetLabels"] = values.ListOf(text()), values.ListOf(text())
	const description = "With enabled: true, adds a ServiceMonitor for it. Takes port, labels, annotations, jobLabel, targetLabels, " +
		"and an endpoint's fields, such as interval, path, scheme, tlsConfig and relabelings."
	if enabled := b.offerForService(service, "serviceMonitor", kinds.ServiceMonitor, description, fields); enabled != "" {
		b.step(service, "monitored", enabled)
	}
}
