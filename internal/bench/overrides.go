package main

import (
	"fmt"
	"os"
	"path/filepath"
)

// manyObjects is the size from which a tree's render outweighs Helm's start.
const manyObjects = 50

// ordinaryOverrides are what many users set. They change every object, which is the helpers' worst case.
const ordinaryOverrides = `commonLabels: {team: platform}
global:
  imageRegistry: mirror.example.com
  nodeSelector: {pool: system}
  tolerations: [{key: dedicated, operator: Exists}]
`

// compareOverrides races `helm template` with values against plain templates. It leaves out the CRDs, which would hide the helpers' cost.
func (b *bench) compareOverrides() error {
	printHeader("Rendering with overrides, without CRDs", "Tree", "Defaults", "With overrides", "Plain templates", "Defaults ÷ plain", "Overrides ÷ plain")
	values := filepath.Join(b.scratch, "overrides.yaml")
	if err := os.WriteFile(values, []byte(ordinaryOverrides), 0o600); err != nil {
		return err
	}
	for _, tree := range b.trees {
		if tree.Objects < manyObjects {
			continue
		}
		dir := filepath.Join(b.scratch, tree.Name+"-overrides")
		build := b.buildArgs(tree, dir)
		if _, err := b.measure(contender{args: append(build, "--exclude=CustomResourceDefinition/*")}); err != nil {
			// The tree may have no CRD to exclude.
			if _, err := b.measure(contender{args: build}); err != nil {
				return err
			}
		}
		generated, plain := filepath.Join(dir, tree.Name), filepath.Join(dir, "plain")
		if err := b.writePlainChart(tree, plain, false); err != nil {
			return err
		}
		m, err := b.race(
			contender{args: []string{b.helm, "template", generated}},
			contender{args: []string{b.helm, "template", generated, "--values", values}},
			contender{args: []string{b.helm, "template", plain}},
		)
		if err != nil {
			return err
		}
		fmt.Printf("| %s | %s | %s | %s | %.2f | %.2f |\n", tree.Name, m[0], m[1], m[2], m[0].seconds/m[2].seconds, m[1].seconds/m[2].seconds)
	}
	return nil
}
