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
			// Helm 4 would also want the CRDs of other projects.
			env := testenv.New(t).WithCluster(cluster).WithHelm("helm3")
			chart := env.Build(tree.Name, append([]string{tree.Entry, "--name", tree.Name, "--accept=*", "--crds=dir"}, tree.Flags...)...)
			folder := chart.File("charts/crds/crds")
			files, _ := filepath.Glob(filepath.Join(folder, "*"))
			if len(files) == 0 {
				return
			}
			env.Run("kubectl", "apply", "--server-side", "--force-conflicts", "--validate=false", "--filename="+folder)
			render := []string{"template", chart.Dir, "--dry-run=server", "--api-versions=v1/Secret", "--namespace=default"}
			env.Run("helm", render...)
			env.Run("kubectl", "patch", "--filename="+files[0], "--type=json",
				`--patch=[{"op": "add", "path": "/spec/versions/0/schema/openAPIV3Schema/title", "value": "changed"}]`)
			env.Fail("differ from those of", "helm", render...)
		})
	}
}
