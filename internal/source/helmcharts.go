package source

import (
	"bytes"
	"cmp"
	"path/filepath"
	"slices"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// This file finds each way in which a kustomization asks for a remote Helm chart, and points it at a temporary home.

const inflationGenerator = "HelmChartInflationGenerator"

// divertCharts edits k, a shallow copy of the kustomization in dir, and reports whether it did.
func (d *buildDisk) divertCharts(dir string, k *types.Kustomization) (edited bool, err error) {
	oldCharts, globals := types.SplitHelmParameters(k.HelmChartInflationGenerator)
	if k.HelmGlobals != nil {
		globals = *k.HelmGlobals
	}
	temporary, err := d.homes.temporaryHome(dir, globals.ChartHome, slices.Concat(k.HelmCharts, oldCharts))
	if err != nil {
		return false, err
	}
	if edited = temporary != ""; edited {
		globals.ChartHome, k.HelmGlobals = temporary, &globals
	}
	k.Generators = slices.Clone(k.Generators)
	for i, entry := range k.Generators {
		docs, _ := splitDocuments(dir, []byte(entry))
		text, err := d.divertGenerators(dir, docs)
		if err != nil {
			return false, err
		}
		if text != nil {
			k.Generators[i], edited = string(text), true
		}
	}
	return edited, nil
}

// divertGenerators returns the edited text of generators' configurations, or nil if it stays as it is.
func (d *buildDisk) divertGenerators(dir string, docs []document) ([]byte, error) {
	var parts [][]byte
	edited := false
	for _, doc := range docs {
		// Kustomize reports what does not parse.
		manifests, _ := doc.manifests(&budget{})
		if len(manifests) != 1 || manifests[0].Kind != inflationGenerator {
			parts = append(parts, doc.text)
			continue
		}
		config := manifests[0].Tree
		chart := types.HelmChart{Name: config.Str("name"), Version: config.Str("version"), Repo: config.Str("repo")}
		temporary, err := d.homes.temporaryHome(dir, config.Str("chartHome"), []types.HelmChart{chart})
		if err != nil {
			return nil, err
		}
		if temporary != "" {
			config, edited = config.With(tree.NewString(temporary), "chartHome"), true
		}
		parts = append(parts, []byte(tree.YAML(config)))
	}
	if !edited {
		return nil, nil
	}
	return bytes.Join(parts, []byte("\n---\n")), nil
}

// homeOf returns the folder in which the kustomization in dir keeps its charts.
func homeOf(dir, chartHome string) string {
	if filepath.IsAbs(chartHome) {
		return chartHome
	}
	return filepath.Join(dir, cmp.Or(chartHome, types.HelmDefaultHome))
}

// placeOf returns a chart's folder within its home.
func placeOf(chart types.HelmChart) string {
	if chart.Version != "" && chart.Repo != "" {
		return filepath.Join(chart.Name+"-"+chart.Version, chart.Name)
	}
	return chart.Name
}
