package generate

import (
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/generate/differences"
	"github.com/chartpack/chartpack/internal/generate/findings"
	"github.com/chartpack/chartpack/internal/generate/rules"
	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/helm/chartmeta"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// newSourceKeeper decides which of the source's objects gain the keep policy.
func (p *plan) newSourceKeeper() *differences.Keeper {
	keeper := p.newKeeper(nil)
	isUndecided := func(o rules.SourceObject) bool {
		return differences.MayNeedOperator(o.Object) && !keeper.Keeps(o.Object)
	}
	if len(p.subcharts) > 0 && slices.ContainsFunc(p.objects, isUndecided) {
		return p.newKeeper(p.subchartObjects())
	}
	return keeper
}

// newKeeper looks at the source, at others, and at the CRDs that subcharts list, which a feature or a CRD chart may have.
func (p *plan) newKeeper(others []helm.Manifest) *differences.Keeper {
	var objects []*object.Object
	for _, o := range p.objects {
		objects = append(objects, o.Variants...)
	}
	for _, manifest := range others {
		objects = append(objects, manifest.Object)
	}
	var defined []string
	for _, s := range p.subcharts {
		listed, _ := helm.ParseYAML([]byte(s.chart.Metadata().Annotations[crdsAnnotation])) // A broken list is left out.
		for _, card := range listed.List() {
			_, group, _ := strings.Cut(card.Str("name"), ".")
			defined = append(defined, card.Str("kind")+"."+group)
		}
	}
	return differences.NewKeeper(objects, defined...)
}

// subchartObjects renders each subchart by itself. One that does not render is off by default, or fails the build later.
func (p *plan) subchartObjects() (objects []helm.Manifest) {
	for _, s := range p.subcharts {
		set := helm.AsValues(tree.Overlay(s.chart.PlaceholderValues(), p.starter.Values().Get(s.key())))
		if output, err := s.chart.Render(helm.RenderOptions{Values: set, SkipSchema: true}); err == nil {
			manifests, _ := helm.ParseForeign(slices.Concat(output.Documents, output.CRDFiles))
			objects = append(objects, manifests...)
		}
	}
	return objects
}

// unkeptObjects finds what the starter and the subcharts render without the keep policy that the source's objects would gain.
func (r *rendered) unkeptObjects() (found []findings.Finding) {
	if len(r.others) == 0 {
		return nil
	}
	keeper := r.newKeeper(r.others)
	for _, manifest := range r.others {
		o, annotations := manifest.Object, manifest.Tree.Get("metadata", "annotations")
		// A template's Secret may be empty only for want of a value.
		if isCRDFile(manifest.Source) || annotations.Get(chartmeta.Hook) != nil ||
			annotations.Str(chartmeta.ResourcePolicy) == chartmeta.Keep ||
			!kinds.IsKept(o.ID) && !keeper.Keeps(o) || o.GroupKind() == kinds.Secret {
			continue
		}
		sentence := "an uninstall would delete %s, and the data that depends on it"
		if differences.MayNeedOperator(o) && keeper.Operates(o.GroupKind()) {
			sentence = "an uninstall would delete %s together with its operator, so a finalizer could hold it for ever"
		}
		place := "with the values of the subchart " + strings.Split(manifest.Source, "/")[2]
		if strings.HasPrefix(manifest.Source, r.name+"/templates/") {
			place = "in the starter's template"
		}
		found = append(found, findings.UninstallDeletesData.About(o, o.String(), sentence).
			Fix("give it the annotation "+chartmeta.ResourcePolicy+": keep "+place))
	}
	return found
}
