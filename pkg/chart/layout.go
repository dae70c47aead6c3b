package chart

import (
	"context"
	"fmt"
	"slices"

	"github.com/chartpack/chartpack/internal/generate/profile"
	"github.com/chartpack/chartpack/internal/helm/chartmeta"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/object"
)

// layOut chooses the CRD layout, and returns its charts in install order.
func (b *builder) layOut(ctx context.Context) ([]*part, error) {
	layout, reason := b.opts.CRDs, "as configured"
	auto := layout == "" || layout == CRDsAuto
	needsCRD := func(instance *object.Object) {
		layout, reason = CRDsChart, fmt.Sprintf("%s needs its CRD to be installed first", instance)
	}
	var objects []*object.Object
	for _, subject := range b.subjects {
		objects = append(objects, subject.Object)
	}
	switch instance := instanceOf(b.crds(), objects); {
	case len(b.crds()) == 0:
		layout, reason, auto = "", "", false
	case auto && instance != nil:
		needsCRD(instance)
	case auto:
		layout, reason = CRDsTemplates, "they upgrade with the chart and stay on uninstall"
	}
	parts, err := b.partsFor(ctx, layout)
	if err != nil {
		return nil, err
	}
	// Only a render shows what the starter and the members bring.
	if instance, own := parts[0].prematureObject(); auto && own {
		needsCRD(instance)
		if parts, err = b.partsFor(ctx, layout); err != nil {
			return nil, err
		}
	}
	if size := overflow(parts); auto && size > 0 {
		static, err := b.partsFor(ctx, CRDsDir)
		if err != nil {
			return nil, err
		}
		if overflow(static) == 0 {
			parts, layout = static, CRDsDir
			reason = fmt.Sprintf("as templates they would make a release of about %s, and Helm stores 1 MiB at most", mebibytes(size))
		}
	}
	b.result.CRDs, b.result.CRDsReason = layout, reason
	if auto && layout != CRDsTemplates {
		b.warnf("pin the CRD layout %s, as a change of layout would break upgrades: "+
			"set \"crds: %[1]s\" in chartpack.yaml, or pass --crds %[1]s", layout)
	}
	return parts, nil
}

func (b *builder) partsFor(ctx context.Context, layout CRDLayout) ([]*part, error) {
	parts := []*part{{builder: b, name: b.opts.Name, layout: layout}}
	if layout == CRDsChart {
		parts = slices.Insert(parts, 0, &part{builder: b, name: b.companionName(), layout: layout, companion: true})
	}
	for _, p := range parts {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if err := p.generate(); err != nil {
			return nil, err
		}
	}
	// Only a render shows what of an overlay the values cannot give. This ends, as each round holds one more field.
	if slices.ContainsFunc(b.profiles, (*profile.Profile).IsStale) {
		if err := b.lineUp(); err != nil {
			return nil, err
		}
		return b.partsFor(ctx, layout)
	}
	return parts, nil
}

func (b *builder) companionName() string { return chartmeta.CRDChartName(b.opts.Name) }

// overflow returns the size of the largest release that is too large, or 0.
func overflow(parts []*part) int {
	size := 0
	for _, p := range parts {
		size = max(size, p.overflow)
	}
	return size
}

func mebibytes(size int) string { return fmt.Sprintf("%.2f MiB", float64(size)/(1<<20)) }

func (b *builder) crds() []*object.Object {
	var crds []*object.Object
	for _, subject := range b.subjects {
		if subject.IsCRD() {
			crds = append(crds, subject.Object)
		}
	}
	return crds
}

// foreignKinds lists the kinds that the chart renders by default, and that neither Kubernetes nor the source defines.
func (b *builder) foreignKinds() []string {
	known := map[string]bool{}
	for _, crd := range b.crds() {
		known[kinds.Defined(crd)] = true
	}
	var foreign []string
	for _, o := range b.defaultObjects() {
		if kind := o.GroupKind(); !known[kind] && kinds.IsCustom(o) {
			known[kind], foreign = true, append(foreign, kind)
		}
	}
	return foreign
}

// instanceOf returns one of objects whose kind one of crds defines, if there is one.
func instanceOf(crds, objects []*object.Object) *object.Object {
	defined := map[string]bool{}
	for _, crd := range crds {
		defined[kinds.Defined(crd)] = true
	}
	if i := slices.IndexFunc(objects, func(o *object.Object) bool { return defined[o.GroupKind()] }); i >= 0 {
		return objects[i]
	}
	return nil
}

// prematureObject returns an object that is in one release with its templated CRD, which Helm
// cannot install, and whether that CRD is the source's own.
func (p *part) prematureObject() (instance *object.Object, own bool) {
	var objects, ownCRDs, otherCRDs []*object.Object
	for _, d := range p.bound.Drafts {
		if objects = append(objects, d.Object); d.IsCRD() && !d.Static {
			ownCRDs = append(ownCRDs, d.Object)
		}
	}
	for _, manifest := range p.others {
		// A hook is created in a step of its own.
		if manifest.Tree.Get("metadata", "annotations", chartmeta.Hook) == nil {
			objects = append(objects, manifest.Object)
		}
		if manifest.IsCRD() && !isCRDFile(manifest.Source) {
			otherCRDs = append(otherCRDs, manifest.Object)
		}
	}
	if instance := instanceOf(ownCRDs, objects); instance != nil {
		return instance, true
	}
	return instanceOf(otherCRDs, objects), false
}
