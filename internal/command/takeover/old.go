package takeover

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/command/parity"
	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/manifest/object"
)

// oldObject is an object of the old chart, as the release that has the chart's name has it in the home namespace.
type oldObject struct {
	helm.Manifest
	slot slot
	view *view
}

// slot finds an object again in a render under other names.
type slot struct {
	source, kind string
	position     int
}

// view is a render of the old chart: the default one, or one with switches that show further objects.
type view struct {
	parity.Variant
	isDefault bool
	manifests []helm.Manifest
}

// file is the path of its template, or of its file in a crds/ folder, from the chart's folder.
func (o *oldObject) file() string {
	_, below, _ := strings.Cut(o.Source, "/")
	return below
}

func (o *oldObject) isInCRDFolder() bool {
	return o.IsCRD() && !strings.Contains("/"+o.file(), "/templates/")
}

func (o *oldObject) label() string { return o.Kind + "/" + o.Name }

func (o *oldObject) hookEvents() []string { return helm.Resource{Object: o.Object}.HookEvents() }

func (o *oldObject) isTest() bool {
	return slices.ContainsFunc(o.hookEvents(), func(event string) bool { return strings.HasPrefix(event, "test") })
}

// readOld lists the objects of the default render, and those behind a switch that are of a kind which the source has.
func (t *takeover) readOld(ctx context.Context) error {
	variants, err := t.baseline.Variants(ctx)
	if err != nil {
		return err
	}
	t.usual = &view{Variant: variants[0]}
	seen := map[object.ID]bool{}
	for i, variant := range variants {
		if i > 0 && (variant.KubeVersion != t.usual.KubeVersion || !slices.ContainsFunc(variant.Objects, t.sourceHasKindOf)) {
			continue
		}
		variant.Values = t.withoutCredentials(variant.Values)
		v := &view{Variant: variant, isDefault: i == 0}
		rendered, err := t.repeatable.Render(t.optionsOf(v, t.release, nil))
		if err == nil {
			v.manifests, err = t.parse(rendered.Documents)
		}
		if err != nil && v.isDefault {
			return err
		}
		all := v.manifests
		if slices.ContainsFunc(variant.Objects, func(o *parity.Object) bool { return o.Role == helm.CRDFile }) {
			// A repeatable chart may lack its files.
			if rendered, err := t.Old.Render(t.optionsOf(v, t.release, nil)); err == nil {
				crds, _ := t.parse(rendered.CRDFiles) // Broken ones stay as they are.
				all = slices.Concat(crds, all)
			}
		}
		for j, place := range slotsOf(all) {
			id := all[j].ID
			if id.Namespace = t.namespaceOf(all[j].Object); !seen[id] && id.Name != "" {
				seen[id], t.old = true, append(t.old, &oldObject{all[j], place, v})
			}
		}
	}
	return nil
}

func (t *takeover) sourceHasKindOf(o *parity.Object) bool {
	return slices.ContainsFunc(t.source, func(own *object.Object) bool { return own.GroupKind() == o.GroupKind() })
}

func (t *takeover) optionsOf(v *view, release string, more map[string]any) helm.RenderOptions {
	return helm.RenderOptions{
		Release: release, Namespace: t.home, Values: helm.MergeValues(v.Values, more),
		APIVersions: v.APIVersions, KubeVersion: v.KubeVersion, SkipSchema: true,
	}
}

// parse reads each text once, as most documents are the same in most renders.
func (t *takeover) parse(documents []helm.Document) (all []helm.Manifest, err error) {
	for _, document := range documents {
		manifests, known := t.parsed[document]
		if !known {
			if manifests, err = helm.ParseForeign([]helm.Document{document}); err != nil {
				return nil, err
			}
			t.parsed[document] = manifests
		}
		all = append(all, manifests...)
	}
	return all, nil
}

func slotsOf(manifests []helm.Manifest) []slot {
	slots, counts := make([]slot, len(manifests)), map[slot]int{}
	for i, m := range manifests {
		first := slot{source: m.Source, kind: m.Kind}
		slots[i] = slot{m.Source, m.Kind, counts[first]}
		counts[first]++
	}
	return slots
}

// again returns the paired objects, less the CRDs, as another render has them. Those that it lacks have no entry.
func (t *takeover) again(chart *helm.Chart, options func(*view) helm.RenderOptions) map[*oldObject]*object.Object {
	found, renders := map[*oldObject]*object.Object{}, map[*view]map[slot]*object.Object{}
	for _, p := range t.pairs {
		v := p.old.view
		if p.old.IsCRD() {
			continue
		}
		if renders[v] == nil {
			renders[v] = map[slot]*object.Object{}
			// A chart may refuse a name, which then says nothing of its habits.
			rendered, _ := chart.Render(options(v))
			manifests, _ := t.parse(slices.DeleteFunc(cmp.Or(rendered, &helm.Rendered{}).Documents, isCRDText))
			for i, place := range slotsOf(manifests) {
				renders[v][place] = manifests[i].Object
			}
		}
		if o := renders[v][p.old.slot]; o != nil {
			found[p.old] = o
		}
	}
	return found
}

func isCRDText(d helm.Document) bool {
	return strings.Contains(d.Text, "\nkind: CustomResourceDefinition\n")
}
