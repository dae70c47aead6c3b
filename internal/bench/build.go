package main

import (
	"fmt"
	"slices"

	"github.com/chartpack/chartpack/internal/testenv"
)

// Below smallTreeBytes of output, start-up takes most of any tool's time.
const smallTreeBytes = 50_000

// helmifyPipeline runs every step even after one fails, so that a failure does not pass for speed.
const helmifyPipeline = `set -o pipefail; helmify=$1 helm=$2; shift 2
"$@" | "$helmify" chart || failed=1
"$helm" lint chart || failed=1
"$helm" package chart || failed=1
exit "${failed:-0}"`

// buildRow is what one tree took with chartpack, with kustomize 5.8.1 and 5.8.2, and with the helmify pipeline.
type buildRow struct {
	tree                             testenv.Tree
	chartpack, older, newer, helmify measurement
}

// compareBuilds races the whole verified build against kustomize alone and against the helmify pipeline.
func (b *bench) compareBuilds() error {
	helmify, err := install("helmify", "github.com/arttor/helmify/cmd/helmify", "v0.4.5")
	if err != nil {
		return err
	}
	newer, err := install("kustomize", "sigs.k8s.io/kustomize/kustomize/v5", "v5.8.2")
	if err != nil {
		return err
	}
	printHeader("Building a chart", "Tree", "Output", "chartpack build", "kustomize 5.8.1", "kustomize 5.8.2", "helmify pipeline",
		"Time ÷ 5.8.1", "Time ÷ 5.8.2", "Time ÷ helmify")
	var rows []buildRow
	for _, tree := range b.trees {
		m, err := b.race(
			contender{args: b.buildArgs(tree, "dist")},
			contender{args: b.kustomizeArgs(tree)},
			contender{args: slices.Concat([]string{newer}, b.kustomizeArgs(tree)[1:])},
			contender{args: append([]string{"bash", "-c", helmifyPipeline, "bash", helmify, b.helm}, b.kustomizeArgs(tree)...), mayFail: true},
		)
		if err != nil {
			return err
		}
		fmt.Printf("| %s | %d kB | %s | %s | %s | %s | %.2f | %.2f | %.2f |\n", tree.Name, tree.OutputBytes/1000, m[0], m[1], m[2], m[3],
			m[0].seconds/m[1].seconds, m[0].seconds/m[2].seconds, m[0].seconds/m[3].seconds)
		rows = append(rows, buildRow{tree, m[0], m[1], m[2], m[3]})
	}
	fmt.Println()
	b.report(buildVerdicts(rows)...)
	return nil
}

// buildArgs gives no version, so that the build asks git for it.
func (b *bench) buildArgs(tree testenv.Tree, output string) []string {
	return append([]string{b.chartpack, "build", tree.Entry, "--name", tree.Name, "--output", output, "--accept=*"}, tree.Flags...)
}

func (b *bench) kustomizeArgs(tree testenv.Tree) []string {
	return append([]string{b.kustomize, "build", tree.Entry}, tree.Flags...)
}
