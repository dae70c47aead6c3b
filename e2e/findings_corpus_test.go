//go:build corpus

package e2e

import (
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chartpack/chartpack/internal/testenv"
)

// A wall of refusals would drive people to accept everything, and a wall of notes would go unread.
func TestMostTreesBuildWithNoConfigAndTheRestWithThePrintedOne(t *testing.T) {
	t.Parallel()
	trees := testenv.Corpus(t)
	var stopped, notes atomic.Int64
	t.Cleanup(func() {
		t.Logf("of %d trees, %d need a config; there are %d notes", len(trees), stopped.Load(), notes.Load())
		if int(stopped.Load()) > len(trees)/4 || int(notes.Load()) > len(trees) {
			t.Error("want a config for at most a quarter of the trees, and at most as many notes as trees")
		}
	})
	for _, tree := range trees {
		t.Run(tree.Name, func(t *testing.T) {
			t.Parallel()
			env := testenv.New(t).In(t.TempDir())
			build := append([]string{"build", tree.Entry, "--name", tree.Name, "--version", testenv.ChartVersion}, tree.Flags...)
			result := env.Try("chartpack", build...)
			if result.Code != 0 {
				stopped.Add(1)
				_, config, printed := strings.Cut(result.Stderr, ":\n\n")
				if !printed {
					t.Fatal(result)
				}
				testenv.WriteFile(t, env.Path("chartpack.yaml"), config)
				result = env.Run("chartpack", append(build, "--config=chartpack.yaml")...)
			}
			notes.Add(int64(len(testenv.Commands(result.Stderr, "note: ")) + len(testenv.Commands(result.Stderr, "warning: "))))
		})
	}
}
