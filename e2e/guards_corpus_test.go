//go:build corpus && long

package e2e

import (
	"path/filepath"
	"testing"

	"github.com/chartpack/chartpack/internal/testenv"
)

// The build must know how the API server stores a CRD, or a chart would take its own CRDs for stale ones.
func TestCorpusChartsAcceptTheirOwnCRDs(t *testing.T) {
	t.Parallel()
	cluster := testenv.StartCluster(t)
	for _, tree := range testenv.Corpus(t) {
		t.Run(tree.Name, func(t *testing.T) {
			env := testenv.New(t).WithCluster(cluster)
			chart := env.Build(tree.Name, append([]string{tree.Entry, "--name", tree.Name, "--accept=*", "--crds=dir"}, tree.Flags...)...)
			folder := chart.File("charts/crds/crds")
			if files, _ := filepath.Glob(filepath.Join(folder, "*")); len(files) == 0 {
				return
			}
			env.Run("kubectl", "apply", "--server-side", "--force-conflicts", "--validate=false", "--filename="+folder)
			env.Run("helm", "template", chart.Dir, "--dry-run=server", "--api-versions=v1/Secret", "--namespace=default")
		})
	}
}
