package diff

import (
	"strings"

	"github.com/chartpack/chartpack/internal/command/change"
	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/helm/chartmeta"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// stamped is an object and the chart that made it.
type stamped struct {
	root  *tree.Node
	chart *helm.Metadata
}

func (s stamped) isStamp(key string, value *tree.Node) bool {
	version := key == "app.kubernetes.io/version" && (value.Text == s.chart.AppVersion || value.Text == s.chart.Version)
	return version || key == chartmeta.ChartLabel || value.Text == strings.ReplaceAll(s.chart.Name+"-"+s.chart.Version, "+", "_")
}

// withoutStamps drops the labels and annotations that only say which version made an object.
// Selectors keep theirs, as there a version matters. One that is not a stamp on the other side is
// the source's own, and equals this side's version by chance.
func (s stamped) withoutStamps(other stamped) *tree.Node {
	return s.root.Rewrite(func(path tree.Path, n *tree.Node) (*tree.Node, bool) {
		if len(path) == 0 || path[len(path)-1].Key != "metadata" || !n.Is(tree.Map) {
			// A CRD's schema is large and has no stamps.
			return n, len(path) == 0 || path[len(path)-1].Key != "openAPIV3Schema"
		}
		for _, section := range []string{"labels", "annotations"} {
			for _, field := range n.Entries(section) {
				twin := other.root.At(path).Get(section, field.Key)
				if s.isStamp(field.Key, field.Value) && (twin == nil || other.isStamp(field.Key, twin)) {
					n = n.With(nil, section, field.Key)
				}
			}
			if len(n.Entries(section)) == 0 {
				n = n.With(nil, section)
			}
		}
		return n, false
	})
}

// followsVersion reports an image whose tag differs only because git gave the two builds their versions.
// Every commit would otherwise count as a change. Between two releases, the new image is real.
func (u *upgrade) followsVersion(field change.Field) bool {
	return u.fromSource && field.Old.Is(tree.String) && field.New.Is(tree.String) &&
		tagFollows(field.Old.Text, field.New.Text, u.old.Chart, u.new.Chart)
}

// tagFollows also tries the charts' subcharts, which have versions of their own.
func tagFollows(from, to string, before, after *helm.Chart) bool {
	old, current := before.Metadata(), after.Metadata()
	untagged := strings.Contains(old.Version, "0.dev") || strings.Contains(current.Version, "0.dev")
	for _, tags := range [][2]string{{old.AppVersion, current.AppVersion}, {old.Version, current.Version}} {
		if image, tagged := strings.CutSuffix(from, ":"+tags[0]); untagged && tagged && to == image+":"+tags[1] {
			return true
		}
	}
	subcharts := after.Subcharts()
	for key, subchart := range before.Subcharts() {
		if subcharts[key] != nil && tagFollows(from, to, subchart, subcharts[key]) {
			return true
		}
	}
	return false
}
