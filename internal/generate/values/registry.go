// Package values is the one registry of a chart's values. It yields values.yaml,
// values.schema.json and the README's table.
package values

import (
	"fmt"
	"slices"

	"github.com/chartpack/chartpack/internal/generate/bind"
	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// Key is the path of a value in values.yaml.
type Key = helm.ValueKey

// Value describes one value.
type Value struct {
	Description string
	Default     *tree.Node
	Schema      *Schema
	// SourceContent tells what the template has where this value is laid over it.
	SourceContent []string
	// Example is lines of YAML for its comment.
	Example []string
	// Replaceable marks a default that is nobody's choice, so that --reuse-values may replace it. Empty defaults always are.
	Replaceable bool
}

// entry is a value, or a group of entries.
type entry struct {
	name string
	Value
	children []*entry
	byName   map[string]*entry
	// open admits keys that the group does not list.
	open bool
	// collection marks a group whose keys stand for objects, containers or the like.
	collection bool
	// anyName marks a group whose schema takes any key, each of one shape.
	anyName bool
	// admitted are keys that others own: a starter, a dependency, a parent chart.
	admitted []string
	// verbatim is a starter's own text for further keys of the group.
	verbatim string
}

func (e *entry) isGroup() bool { return e.Default == nil }

// Registry lists a chart's values in the order in which they are written.
type Registry struct {
	root   entry
	count  int
	record *Record
	err    error
}

// New returns an empty registry.
func New() *Registry { return &Registry{} }

// Err returns the first clash between two values.
func (r *Registry) Err() error { return r.err }

// Describe declares the group at key, which fixes its place, and gives it a comment. An empty group is not written.
func (r *Registry) Describe(key Key, description string) { r.group(key).Description = description }

// Collect marks the keys of the group at key as names of objects, containers or the like.
func (r *Registry) Collect(key Key) { r.group(key).collection = true }

// Open lets the group at key take keys that it does not list.
func (r *Registry) Open(key Key) { r.group(key).open = true }

// Admit lets the schema accept anything at a key that the registry does not have.
func (r *Registry) Admit(key ...string) {
	group := r.group(key[:len(key)-1])
	group.admitted = append(group.admitted, key[len(key)-1])
}

// AdmitRead lets the schema accept a key that a starter reads, from where it leaves the generated groups.
func (r *Registry) AdmitRead(key Key) {
	group := &r.root
	for _, name := range key {
		child := group.byName[name]
		if child == nil || child.isEmpty() {
			group.admitted = append(group.admitted, name)
			return
		}
		if group = child; !group.isGroup() {
			return
		}
	}
}

// Add declares a value and returns the expression that reads it.
func (r *Registry) Add(key Key, value Value) bind.Expr {
	parent := r.group(key[:len(key)-1])
	if parent.byName[key[len(key)-1]] != nil {
		r.clash(key)
		return bind.Value(key)
	}
	// Whatever the source contains must pass, or the chart would refuse its own defaults.
	value.Schema = value.Schema.admitting(value.Default)
	parent.add(&entry{name: key[len(key)-1], Value: value})
	r.count++
	return bind.Value(key)
}

// Default returns the default of the value at key, or nil if there is no such value.
func (r *Registry) Default(key Key) *tree.Node {
	if e := r.find(key); e != nil {
		return e.Default
	}
	return nil
}

// Accepts reports whether the schema takes value at key.
func (r *Registry) Accepts(key Key, value *tree.Node) bool {
	e := r.find(key)
	return e != nil && !e.isGroup() && e.Schema.takes(value)
}

func (r *Registry) find(key Key) *entry {
	e := &r.root
	for _, name := range key {
		if e = e.byName[name]; e == nil {
			return nil
		}
	}
	return e
}

func (r *Registry) group(key Key) *entry {
	e := &r.root
	for i, name := range key {
		if e.byName[name] == nil {
			e.add(&entry{name: name})
		}
		if e = e.byName[name]; !e.isGroup() {
			r.clash(key[:i+1])
			return &entry{}
		}
	}
	return e
}

func (r *Registry) clash(key Key) {
	if r.err == nil {
		r.err = fmt.Errorf("the value %s is taken; choose another key", key)
	}
}

func (e *entry) add(child *entry) {
	if e.byName == nil {
		e.byName = map[string]*entry{}
	}
	e.byName[child.name] = child
	e.children = append(e.children, child)
}

// written returns the children that contain at least one value.
func (e *entry) written() []*entry {
	return slices.DeleteFunc(slices.Clone(e.children), (*entry).isEmpty)
}

func (e *entry) isEmpty() bool {
	return e.isGroup() && !slices.ContainsFunc(e.children, func(child *entry) bool { return !child.isEmpty() })
}

// Beyond this many values, a description is written once, so that the chart still fits in a release.
const verboseUpTo = 3000

// describer returns the description to write for each entry in turn.
func (r *Registry) describer() func(*entry) string {
	seen := map[string]bool{}
	return func(e *entry) string {
		if r.count > verboseUpTo && seen[e.Description] {
			return ""
		}
		seen[e.Description] = true
		return e.Description
	}
}
