// Package values is the one registry of a chart's values. It yields values.yaml,
// values.schema.json and the README's table.
package values

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/generate/bind"
	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/manifest/credential"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// Key is the path of a value in values.yaml.
type Key = helm.ValueKey

// Value describes one value.
type Value struct {
	Description string
	Default     *tree.Node
	Schema      *Schema
	// SourceContent tells what the template has where this value overrides it.
	SourceContent []string
	// Example is lines of YAML for its comment.
	Example []string
	// Hidden leaves the value out of values.yaml, so templates see nil until it is set. The schema and the README have it.
	Hidden bool
	// Replaceable marks a default that is nobody's choice, so that --reuse-values may replace it. Empty defaults always are.
	Replaceable bool
}

// Shared is a set of hidden values that many groups have alike, such as the fields of a pod. The schema has it once.
type Shared struct {
	// Name is unique in the chart.
	Name        string
	Description string
	Schemas     map[string]*Schema
	// Base has further values, which other sets have too.
	Base *Shared
}

// All returns the schemas of its values and of its base's.
func (s *Shared) All() map[string]*Schema {
	all := map[string]*Schema{}
	if s.Base != nil {
		all = s.Base.All()
	}
	maps.Copy(all, s.Schemas)
	return all
}

// entry is a value, or a group of entries.
type entry struct {
	name string
	Value
	children []*entry
	byName   map[string]*entry
	// open admits keys that the group does not list.
	open bool
	// shared are further values, which many groups have alike.
	shared *Shared
	// inCollection marks a key of a collection. It is always written, so that templates can read below it.
	inCollection bool
	// collection marks a group whose keys stand for objects, containers or the like.
	collection bool
	// anyName marks a group whose schema takes any key, each of one shape.
	anyName bool
	// admitted are keys that others own: a starter, a dependency, a parent chart.
	admitted []string
	// verbatim is a starter's own text for further keys of the group.
	verbatim string
	// leads marks a leading value, or a group that only has those.
	leads bool
	// hasOwnDescription marks one whose description replaces the starter's comment.
	hasOwnDescription bool
}

func (e *entry) isGroup() bool { return e.Default == nil }

// Registry lists a chart's values in the order in which they are written.
type Registry struct {
	root        entry
	count       int
	record      *Record
	definitions map[string]*Schema
	programs    []string
	leading     []Leading
	// starter is set if there are leading values.
	starter *Starter
	known   *credential.Known
	err     error
}

// New returns an empty registry.
func New() *Registry { return &Registry{definitions: map[string]*Schema{}} }

// HasLeading reports whether Lead was called.
func (r *Registry) HasLeading() bool { return r.starter != nil }

// Err returns the first clash between two values.
func (r *Registry) Err() error { return r.err }

// Describe declares the group at key, which fixes its place, and gives it a comment. An empty group is not written.
func (r *Registry) Describe(key Key, description string) { r.group(key).Description = description }

// Collect marks the keys of the group at key as names of objects, containers or the like.
func (r *Registry) Collect(key Key) {
	group := r.group(key)
	group.collection = true
	for _, child := range group.children {
		child.inCollection = true
	}
}

// Share gives the group at key those of shared's values that it does not declare itself.
func (r *Registry) Share(key Key, shared *Shared) { r.group(key).shared = shared }

// Define returns a reference to a schema that several values use. The file has it once, under name.
func (r *Registry) Define(name string, schema func() *Schema) *Schema {
	if r.definitions[name] == nil {
		r.definitions[name] = schema()
	}
	return &Schema{Ref: "#/definitions/" + name}
}

// Has reports whether key is taken: it or a value above it is declared.
func (r *Registry) Has(key Key) bool {
	e := &r.root
	for _, name := range key {
		if e = e.byName[name]; e == nil || !e.isGroup() {
			return e != nil
		}
	}
	return !e.isEmpty()
}

// Open lets the group at key take keys that it does not list.
func (r *Registry) Open(key Key) { r.group(key).open = true }

// Admit lets the schema accept anything at a key that the registry does not have.
func (r *Registry) Admit(key ...string) {
	group := r.group(key[:len(key)-1])
	group.admitted = append(group.admitted, key[len(key)-1])
}

// AdmitRead lets the schema accept a key that a starter reads, from where it leaves the generated groups.
func (r *Registry) AdmitRead(key Key) {
	if e := r.admitFrom(key); e != nil {
		e.show()
	}
}

// admitFrom returns the entry at or above key if the registry has one, and else admits the key.
func (r *Registry) admitFrom(key Key) *entry {
	group := &r.root
	for _, name := range key {
		child := group.byName[name]
		if child == nil || child.isEmpty() {
			group.admitted = append(group.admitted, name)
			return nil
		}
		if group = child; !group.isGroup() {
			break
		}
	}
	return group
}

// show writes the hidden values at or below e, as a starter that reads them counts on their defaults.
// It may also use any key of a group of its own.
func (e *entry) show() {
	e.Hidden, e.open = e.Hidden && e.leads, e.open || e.leads
	for _, child := range e.children {
		child.show()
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
	return e != nil && !e.isGroup() && e.Schema.Takes(value)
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
	e.byName[child.name], child.inCollection = child, e.collection
	e.children = append(e.children, child)
}

// declared returns the children that have at least one value.
func (e *entry) declared() []*entry {
	return slices.DeleteFunc(slices.Clone(e.children), (*entry).isEmpty)
}

// written returns the children that values.yaml shows.
func (e *entry) written() []*entry {
	return slices.DeleteFunc(slices.Clone(e.children), func(child *entry) bool { return !child.isWritten() })
}

func (e *entry) isWritten() bool {
	if !e.isGroup() {
		return !e.Hidden
	}
	return e.inCollection && !e.isEmpty() || e.verbatim != "" || slices.ContainsFunc(e.children, (*entry).isWritten)
}

// pattern is the entry's key with NAME for each member of a collection.
func (e *entry) pattern(above string) string {
	name := Key{e.name}.String()
	if e.inCollection && e.isGroup() {
		name = "NAME"
	}
	return strings.TrimPrefix(above+"."+name, ".")
}

func (e *entry) isEmpty() bool {
	return e.isGroup() && e.shared == nil && !slices.ContainsFunc(e.children, func(child *entry) bool { return !child.isEmpty() })
}

// Beyond this many values, the schema and the README are brief, so that the chart still fits in a release.
const verboseUpTo = 3000
