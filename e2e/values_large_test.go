//go:build corpus && long

package e2e

import (
	"testing"

	"github.com/chartpack/chartpack/internal/testenv"
)

func TestEveryValueOfTheLargeCorpusCharts(t *testing.T) {
	proveEveryValue(t, func(tree testenv.Tree) bool { return tree.OutputBytes > largeTreeBytes })
}
