package rules

import (
	"maps"
	"slices"

	"github.com/chartpack/chartpack/internal/generate/bind"
	"github.com/chartpack/chartpack/internal/generate/values"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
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
