package source

import (
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"sigs.k8s.io/kustomize/api/types"
)

// role is the use that kustomize makes of a file.
type role int

const (
	// asData is a generator's input, whose bytes must reach it unchanged.
	asData role = iota
	asKustomization
	asObjects
	// asSettings covers patches, replacements, configurations and schemas.
	asSettings
)

// stage is a step in building one kustomization. The stages are in kustomize's order,
// which tells the readings of a file apart when a kustomization names it more than once.
type stage int

const (
	readSchema stage = iota
	readResources
	readConfigurations
	readExtraHelmValues
	readGenerators
	readGeneratorInputs
	readComponents
	readPatches
	readTransformers
	readTransformerInputs
	readValidators
	readValidatorInputs
)

func (s stage) role() role {
	switch s {
	case readResources, readComponents, readGenerators, readTransformers, readValidators:
		return asObjects
	case readExtraHelmValues, readGeneratorInputs:
		return asData
	}
	return asSettings
}

// position is a stage of one kustomization.
type position struct {
	// root is the kustomization's folder, and visit counts the kustomizations that were read before it.
	root  string
	visit int
	stage stage
}

// before relies on kustomize finishing a kustomization before it returns to the one that names it.
func (p position) before(other position) bool {
	return p.visit > other.visit || p.visit == other.visit && p.stage < other.stage
}

// reference is one place where a kustomization names a file or folder.
type reference struct {
	position
	// inputs is set if the objects there configure generators, transformers or validators.
	// It is where the files that those name are read.
	inputs *position
}

// roles learns from each kustomization which files kustomize is going to read, and what for.
// Paths are as kustomize asks for them, with links unresolved, so it needs no system calls.
type roles struct {
	pending map[string][]reference
	visits  int
	// opened is the folder whose kustomization is read next.
	opened resolvedPath
}

// resolvedPath is a path as kustomize asked for it, and without links.
type resolvedPath struct{ asked, real string }

// next returns the role in which kustomize is now reading path. A file that nothing names,
// such as a chart's own values.yaml, is data: kustomize gets it as it is.
func (r *roles) next(path string) (role, reference) {
	if opened := r.opened; opened.real == filepath.Dir(path) && isKustomizationName(path) {
		r.opened = resolvedPath{}
		named, _ := r.take(opened.asked)
		return asKustomization, named
	}
	if named, ok := r.take(path); ok {
		return named.stage.role(), named
	}
	return asData, reference{}
}

func (r *roles) take(path string) (reference, bool) {
	references := r.pending[path]
	if len(references) == 0 {
		return reference{}, false
	}
	first := 0
	for i, m := range references {
		if m.before(references[first].position) {
			first = i
		}
	}
	taken := references[first]
	r.pending[path] = slices.Delete(references, first, first+1)
	return taken, true
}

func (r *roles) expect(m reference, paths ...string) {
	for _, path := range paths {
		if path == "" {
			continue
		}
		if !filepath.IsAbs(path) {
			path = filepath.Join(m.root, path)
		}
		r.pending[path] = append(r.pending[path], m)
	}
}

// addKustomization notes the files that the kustomization in root names. inputs is that of its own reference.
//
//nolint:staticcheck // Sources still use the deprecated fields.
func (r *roles) addKustomization(root string, k *types.Kustomization, inputs *position) {
	r.visits++
	at := func(s stage) reference { return reference{position: position{root, r.visits, s}} }
	r.expect(at(readSchema), k.OpenAPI["path"])
	r.expect(reference{at(readResources).position, inputs}, slices.Concat(k.Resources, k.Bases)...)
	r.expect(reference{at(readComponents).position, inputs}, k.Components...)
	r.expect(at(readConfigurations), slices.Concat(k.Configurations, k.Crds)...)

	for _, generator := range k.ConfigMapGenerator {
		r.expect(at(readGeneratorInputs), generatorInputs(generator.KvPairSources)...)
	}
	for _, generator := range k.SecretGenerator {
		r.expect(at(readGeneratorInputs), generatorInputs(generator.KvPairSources)...)
	}
	oldCharts, _ := types.SplitHelmParameters(k.HelmChartInflationGenerator)
	for _, chart := range slices.Concat(k.HelmCharts, oldCharts) {
		r.expect(at(readExtraHelmValues), chart.AdditionalValuesFiles...)
		r.expect(at(readGeneratorInputs), chart.ValuesFile)
	}

	for _, patch := range k.PatchesStrategicMerge {
		r.expect(at(readPatches), string(patch))
	}
	for _, patch := range slices.Concat(k.Patches, k.PatchesJson6902) {
		r.expect(at(readPatches), patch.Path)
	}
	for _, replacement := range k.Replacements {
		r.expect(at(readPatches), replacement.Path)
	}

	r.addPlugins(k.Generators, at(readGenerators).position, at(readGeneratorInputs).position)
	r.addPlugins(k.Transformers, at(readTransformers).position, at(readTransformerInputs).position)
	r.addPlugins(k.Validators, at(readValidators).position, at(readValidatorInputs).position)
}

// addPlugins takes entries that are each a path or inline YAML.
func (r *roles) addPlugins(entries []string, configs, inputs position) {
	r.expect(reference{configs, &inputs}, entries...)
	for _, entry := range entries {
		if strings.Contains(entry, "kind") {
			docs, _ := splitDocuments(configs.root, []byte(entry))
			r.addPluginConfigs(docs, inputs)
		}
	}
}

// addPluginConfigs notes the files that the configurations of kustomize's built-in plugins name.
func (r *roles) addPluginConfigs(docs []document, inputs position) {
	for _, doc := range docs {
		// Kustomize reports what does not parse.
		configs, _ := doc.objectNodes(&budget{})
		for _, config := range configs {
			r.expect(reference{position: inputs}, pluginInputs(config)...)
		}
	}
}

func pluginInputs(config *yaml.Node) []string {
	paths := generatorInputs(types.KvPairSources{FileSources: textsAt(config, "files"), EnvSources: textsAt(config, "envs")})
	for _, key := range []string{"valuesFile", "additionalValuesFiles", "path", "paths", "targetFilePath"} {
		paths = append(paths, textsAt(config, key)...)
	}
	if replacements := child(config, "replacements"); replacements != nil {
		for _, replacement := range replacements.Content {
			paths = append(paths, textsAt(replacement, "path")...)
		}
	}
	return paths
}

// textsAt returns the text, or the list of texts, under a key.
func textsAt(n *yaml.Node, key string) []string {
	value := child(n, key)
	if value == nil {
		return nil
	}
	texts := []string{value.Value}
	for _, item := range value.Content {
		texts = append(texts, unalias(item).Value)
	}
	return texts
}

func generatorInputs(sources types.KvPairSources) []string {
	paths := append([]string{sources.EnvSource}, sources.EnvSources...)
	for _, source := range sources.FileSources {
		// It is [KEY=]PATH.
		paths = append(paths, source[strings.IndexByte(source, '=')+1:])
	}
	return paths
}
