package rules

import (
	"fmt"
	"slices"

	"github.com/chartpack/chartpack/internal/generate/bind"
	"github.com/chartpack/chartpack/internal/generate/values"
	"github.com/chartpack/chartpack/internal/generate/variant"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

var globalKey = values.Key{"global"}

func (b *binder) hasPatchable() bool {
	return slices.ContainsFunc(b.Drafts, func(d *Draft) bool { return !d.IsCRD() })
}

// declareSections fixes the order of values.yaml.
func (b *binder) declareSections() {
	r := b.Registry
	r.Describe(globalKey, "For every pod. A parent chart shares these with its subcharts.")
	r.Open(globalKey)
	// What Helm or a parent chart adds.
	r.Admit("global")
	r.Admit("enabled")
	b.declareGlobal()
	if b.hasPatchable() {
		r.Add(values.Key{"commonLabels"}, values.Value{
			Description: "Labels for every object but CRDs and extraObjects. Pods and selectors do not get them.",
			Default:     tree.NewMap(), Schema: textMap(),
		})
		r.Add(values.Key{"commonAnnotations"}, values.Value{
			Description: "Annotations for every object but CRDs and extraObjects.", Default: tree.NewMap(), Schema: textMap(),
		})
	}
	if b.Naming != nil && !b.IsCRDChart {
		b.declareOverrides()
	}
	b.declareNamespaceOverride()
	for _, s := range sections() {
		if key := (values.Key{s.name}); b.hasSection(s) {
			r.Describe(key, s.description)
			if s.name != "crds" && s.name != "rbac" {
				r.Collect(key)
			}
		}
	}
}

func (b *binder) declareNamespaceOverride() {
	key := values.Key{"namespaceOverride"}
	if len(b.Drafts) == 0 {
		return
	}
	if override, ok := b.addIfFree(key, values.Value{
		Description: "The namespace for everything that otherwise follows the release's. It must exist.",
		Default:     tree.NewString(""), Schema: values.Matching("^([a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?)?$").OrNull(),
	}); ok {
		b.namespaceStep = b.helpers.Include("overrideNamespace", bind.Root, override)
		b.Preparations = append(b.Preparations, b.namespaceStep)
	}
}

func (b *binder) declareGlobal() {
	add := func(name, description string, blank *tree.Node, schema *values.Schema) {
		b.Registry.Add(globalKey.Child(name), values.Value{Description: description, Default: blank, Schema: schema.OrNull()})
	}
	if b.HasSubcharts || slices.ContainsFunc(b.Drafts, b.hasImages) {
		add("imageRegistry", "Replaces the registry of every image, such as mirror.example.com/cache.", tree.NewString(""), text())
	}
	if !b.HasSubcharts && !slices.ContainsFunc(b.Drafts, func(d *Draft) bool { return len(d.key) > 0 && d.key[0] == workloads }) {
		return
	}
	for _, value := range podOverrides() {
		add(value.name, value.description, value.blank, value.schema)
	}
	add("priorityClassName", "The pods' PriorityClass.", tree.NewString(""), text())
	b.openshift, _ = b.addIfFree(globalKey.Child("openshift"), values.Value{
		Description: "Drop the source's fixed user, group and fsGroup ids, so that the platform picks them.", Default: tree.NewBool(false), Schema: boolean().OrNull(),
	})
}

// declareShared declares the values that depend on what the rules found.
func (b *binder) declareShared() {
	b.Deciding |= b.merger.Deciding()
	for number, s := range b.Switches {
		if b.Deciding.Has(variant.Only(number)) || !s.Optional && !b.IsCRDChart {
			b.Registry.Add(s.Key, values.Value{Description: s.Description, Default: tree.NewBool(s.Default), Schema: boolean()})
		}
	}
	if b.declareVariables(); b.Plain != nil {
		return
	}
	if b.hasPatchable() {
		b.Registry.Add(values.Key{"patches"}, values.Value{
			Description: "Changes to any field, made last. A target is [NAMESPACE/]Kind[.group]/name, with * as a wildcard. " +
				"In a merge, lists of named items merge by name.",
			Example: []string{
				"- target: Deployment/*",
				"  merge: {spec: {minReadySeconds: 5}}",
				"- target: Service/web",
				`  replace: {"spec.ports[name=http].port": 8080}`,
				"- target: NetworkPolicy/*",
				"  delete: true",
			},
			Default: tree.NewList(), Schema: patches(),
		})
	}
	if !b.IsCRDChart {
		b.Registry.Add(values.Key{"extraObjects"}, values.Value{
			Description: "Further objects. A map is taken as it is; a string is rendered as a template.",
			Default:     tree.NewList(), Schema: values.ListOf(values.Of(tree.Map, tree.String)).OrNull(),
		})
	}
}

func (b *binder) declareVariables() {
	for _, variable := range b.Variables.All() {
		if !b.usedVariables[variable.Name] {
			continue
		}
		key := values.Key{"variables", variable.Name}
		value := values.Value{Description: variable.Description, Default: variable.Default(), Schema: values.Of(variable.Kind).OrNull()}
		if variable.Kind == tree.String {
			value.Schema = scalar().OrNull()
		}
		if value.Description == "" {
			value.Description = fmt.Sprintf("Fills ${%s}.", variable.Name)
		}
		switch {
		case variable.Required:
			value.Description += " Required."
			b.PlaceholderValues = b.PlaceholderValues.With(variable.PlaceholderValue(), key...)
		case value.Default.Is(tree.Null):
			value.SourceContent = variable.Defaults
		case value.Default.Is(tree.Map) || !fitsValues(value.Default):
			// Helm would merge a user's map into a default one, where substitution replaces it.
			value.Default, value.SourceContent = tree.NewNull(), variable.Defaults
		}
		b.Registry.Add(key, value)
	}
}

// once declares a value that several objects share.
func (b *binder) once(key values.Key, value values.Value) bind.Expr {
	if !b.shared[key.String()] {
		b.shared[key.String()] = true
		b.Registry.Add(key, value)
	}
	return bind.Value(key)
}
