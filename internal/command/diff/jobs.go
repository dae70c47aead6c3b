package diff

import (
	"github.com/chartpack/chartpack/internal/command/chartref"
	"github.com/chartpack/chartpack/internal/generate/differences"
	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/helm/chartmeta"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/object"
)

func (i *item) isJob() bool { return isPlainJob(i.Resource) }

func isPlainJob(r helm.Resource) bool { return r.GroupKind() == kinds.Job && r.Role == helm.Managed }

// withoutChartHash takes out of BaseName the hash that a chart gives a Job that reruns, or an immutable ConfigMap or Secret.
func withoutChartHash(r helm.Resource) helm.Resource {
	if stem, hashed := differences.CutHash(r.Name); hashed && (isPlainJob(r) || r.Tree.Get("immutable").Value() == true) {
		r.Object = r.WithTree(r.Tree)
		r.BaseName = stem
	}
	return r
}

// jobsThatRunOnce finds the Jobs of an install that a chart of chartpack's leaves out of an upgrade, when they are not live.
func (u *upgrade) jobsThatRunOnce(part chartref.Part, namespace string, installed []helm.Resource) (map[object.ID]bool, error) {
	once := map[object.ID]bool{}
	for _, r := range installed {
		if isPlainJob(r) && part.Chart.Metadata().Annotations[chartmeta.Format] != "" {
			once[r.ID] = true
		}
	}
	if len(once) == 0 {
		return once, nil
	}
	opts := u.renderOptions(u.opts.Release, namespace, part.Chart.WithPlaceholderValues(part.Values))
	opts.SkipSchema, opts.IsUpgrade = true, true
	rendered, err := part.Chart.Render(opts)
	if err != nil {
		return nil, err
	}
	upgraded, err := rendered.Resources()
	for _, r := range upgraded {
		delete(once, r.ID)
	}
	return once, err
}
