//go:build e2e

package e2e

import (
	"testing"

	"github.com/chartpack/chartpack/internal/testenv"
)

// An earlier init wrote aliases where today's keeps templates.
func TestAConfigOfAnEarlierTakeoverStillBuilds(t *testing.T) {
	t.Parallel()
	project := testenv.New(t).In(testenv.Copy(t, testenv.Root("testdata", "released", "takeover")))
	o := takeover{old: project.Path("relay-1.0.0.tgz"), chart: project.Build("relay", "--version=1.0.0")}
	if !o.expectEqual(t, project, oldUse{"blue", []string{"--values=my-values.yaml"}}) {
		t.Error("the released chart does not render")
	}
}
