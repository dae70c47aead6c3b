package takeover

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/manifest/tree"
	"github.com/chartpack/chartpack/pkg/chart"
)

// crdLayout is where the old chart has its CRDs. Helm deletes one that leaves a release, and refuses one that joins it.
func (t *takeover) crdLayout() (layout chart.CRDLayout) {
	for _, o := range t.old {
		if o.isInCRDFolder() {
			return chart.CRDsDir
		} else if o.IsCRD() {
			layout = chart.CRDsTemplates
		}
	}
	return layout
}

// checkCRDLayout refuses only a layout that would change the old chart's releases.
func (t *takeover) checkCRDLayout() error {
	if t.CRDs == "auto" {
		t.CRDs = ""
	}
	if own := string(t.crdLayout()); own != "" && t.CRDs != "" && t.CRDs != own {
		return fmt.Errorf("the old chart's CRDs have the layout %s, and its releases could not upgrade to the layout %s; drop --crds",
			own, t.CRDs)
	}
	return nil
}

// whyCRDStays returns "" if the source's CRD can take the place of the old chart's in a live cluster.
func whyCRDStays(p *pair) string {
	old, source := p.old.Tree.Get("spec"), p.source.Tree.Get("spec")
	for _, version := range old.List("versions") {
		if source.Get("versions").At(tree.Path{}.Named(version.Str("name"))) == nil {
			return "the source lacks its version " + version.Str("name")
		}
	}
	oldConverts, sourceConverts := old.Get("conversion", "webhook") != nil, source.Get("conversion", "webhook") != nil
	switch {
	case old.Str("scope") != source.Str("scope") || old.Str("names", "kind") != source.Str("names", "kind"):
		return "the source gives it another scope or kind"
	case oldConverts && !sourceConverts:
		return "only the old chart gives it a conversion webhook"
	case sourceConverts && !oldConverts:
		return "only the source gives it a conversion webhook"
	case oldConverts && p.old.isInCRDFolder():
		return "it has a conversion webhook, whose address cannot follow the release in crds/"
	}
	return ""
}

// crdDifference words what a CRD that follows the source means for the chart's users.
func crdDifference(p *pair) string {
	if tree.Equal(p.old.Tree.Get("spec", "versions"), p.source.Tree.Get("spec", "versions")) {
		return "from the source, with the same schema"
	}
	return "from the source, with another schema; `chartpack diff` judges that"
}

// withoutMovedCRDs drops each file of crds/ all of whose objects can come from the source, and says why the others stay.
func (t *takeover) withoutMovedCRDs(files []helm.File) []helm.File {
	isRead := slices.ContainsFunc(t.Old.Templates(), func(f helm.File) bool {
		return bytes.Contains(f.Data, []byte("Files")) && bytes.Contains(f.Data, []byte("crds"))
	})
	reasons := map[string]string{}
	for _, o := range t.old {
		switch file := o.file(); {
		case strings.Contains("/"+file, "/templates/"):
		case !strings.HasPrefix(file, "crds/"):
			reasons[file] = "it is a subchart's"
		case isRead:
			reasons[file] = "a template reads the files of crds/"
		case !t.isPaired(o) || !o.IsCRD():
			reasons[file] = "its file also has " + o.label()
		}
	}
	inFolder := slices.DeleteFunc(slices.Clone(t.pairs), func(p *pair) bool { return !p.old.isInCRDFolder() })
	for _, p := range inFolder {
		if p.stays != "" {
			reasons[p.old.file()] = cmp.Or(reasons[p.old.file()], "its file also has "+p.old.label())
		}
	}
	for _, p := range inFolder {
		if p.stays = cmp.Or(p.stays, reasons[p.old.file()]); p.stays == "" {
			files = slices.DeleteFunc(slices.Clone(files), func(f helm.File) bool { return f.Path == p.old.file() })
		}
	}
	return files
}
