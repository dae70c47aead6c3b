// Package tree stores YAML data as typed trees whose map keys are in one
// canonical order, so that equal data always gives equal text.
//
// Trees are immutable once built: edits return a copy that shares the rest.
package tree

import (
	"slices"
	"strconv"
)

// Kind is the type of a Node.
type Kind uint8

// The kinds of node. All but Bound are JSON's.
const (
	Null Kind = iota
	Bool
	Int
	Float
	String
	Map
	List
	// Bound stands for something that a template decides at render time.
	Bound
)

// String names the kind as JSON schema does.
func (k Kind) String() string {
	return [...]string{"null", "boolean", "integer", "number", "string", "object", "array", "bound"}[k]
}

// KindNamed returns the kind that JSON schema calls name, or Null if there is none.
func KindNamed(name string) Kind {
	for kind := Bool; kind <= List; kind++ {
		if kind.String() == name {
			return kind
		}
	}
	return Null
}

// Node is one value. Its read methods accept a nil receiver, which means absent.
type Node struct {
	Kind Kind
	// Text is a string's content, or the canonical spelling of another scalar.
	Text    string
	Fields  []Field
	Items   []*Node
	Binding Binding
}

// Field is one entry of a map.
type Field struct {
	Key   string
	Value *Node
}

// Binding is the content of a Bound node.
type Binding interface {
	// Identity is equal for bindings that render alike.
	Identity() string
}

// NewNull returns a null.
func NewNull() *Node { return &Node{Kind: Null, Text: "null"} }

// NewBool returns a boolean.
func NewBool(b bool) *Node { return &Node{Kind: Bool, Text: strconv.FormatBool(b)} }

// NewInt returns an integer.
func NewInt(i int64) *Node { return &Node{Kind: Int, Text: strconv.FormatInt(i, 10)} }

// NewString returns a string.
func NewString(s string) *Node { return &Node{Kind: String, Text: s} }

// NewList returns a list of items.
func NewList(items ...*Node) *Node { return &Node{Kind: List, Items: items} }

// NewMap returns a map. It sorts fields in place; their keys must differ.
func NewMap(fields ...Field) *Node {
	slices.SortFunc(fields, func(a, b Field) int { return compareKeys(a.Key, b.Key) })
	return &Node{Kind: Map, Fields: fields}
}

// NewBound returns a node that stands for b.
func NewBound(b Binding) *Node { return &Node{Kind: Bound, Binding: b} }

// Is reports whether n is present and of kind k.
func (n *Node) Is(k Kind) bool { return n != nil && n.Kind == k }

// Get follows map keys and returns nil where one is absent.
func (n *Node) Get(keys ...string) *Node {
	for _, key := range keys {
		i := n.index(key)
		if i < 0 {
			return nil
		}
		n = n.Fields[i].Value
	}
	return n
}

func (n *Node) index(key string) int {
	const scanBelow = 32
	if n == nil {
		return -1
	}
	if len(n.Fields) < scanBelow {
		return slices.IndexFunc(n.Fields, func(f Field) bool { return f.Key == key })
	}
	i, found := slices.BinarySearchFunc(n.Fields, key, func(f Field, k string) int { return compareKeys(f.Key, k) })
	if !found {
		return -1
	}
	return i
}

// Str returns the string at keys, or "" if there is none.
func (n *Node) Str(keys ...string) string {
	if n = n.Get(keys...); n.Is(String) {
		return n.Text
	}
	return ""
}

// List returns the items of the list at keys, if there is one.
func (n *Node) List(keys ...string) []*Node {
	if n = n.Get(keys...); n != nil {
		return n.Items
	}
	return nil
}

// Entries returns the fields of the map at keys, if there is one.
func (n *Node) Entries(keys ...string) []Field {
	if n = n.Get(keys...); n != nil {
		return n.Fields
	}
	return nil
}

// With returns n with value at keys, adding maps on the way. A nil value removes the key.
func (n *Node) With(value *Node, keys ...string) *Node {
	if len(keys) == 0 {
		return value
	}
	if value == nil && n.Get(keys...) == nil {
		return n
	}
	fields := slices.Clone(n.Entries())
	child := n.Get(keys[0]).With(value, keys[1:]...)
	switch i := n.index(keys[0]); {
	case i < 0:
		return NewMap(append(fields, Field{keys[0], child})...)
	case child == nil:
		fields = slices.Delete(fields, i, i+1)
	default:
		fields[i].Value = child
	}
	return &Node{Kind: Map, Fields: fields}
}

// Any reports whether match is true for n or a node below it.
func (n *Node) Any(match func(*Node) bool) bool {
	if n == nil {
		return false
	}
	return match(n) ||
		slices.ContainsFunc(n.Fields, func(f Field) bool { return f.Value.Any(match) }) ||
		slices.ContainsFunc(n.Items, func(item *Node) bool { return item.Any(match) })
}

// Equal reports whether a and b are the same data.
func Equal(a, b *Node) bool {
	switch {
	case a == b:
		return true
	case a == nil || b == nil || a.Kind != b.Kind || a.Text != b.Text:
		return false
	case a.Kind == Bound:
		return a.Binding.Identity() == b.Binding.Identity()
	}
	return slices.EqualFunc(a.Items, b.Items, Equal) &&
		slices.EqualFunc(a.Fields, b.Fields, func(x, y Field) bool { return x.Key == y.Key && Equal(x.Value, y.Value) })
}

// HasBindings reports whether n or a node below it is bound.
func (n *Node) HasBindings() bool {
	return n.Any(func(n *Node) bool { return n.Kind == Bound })
}
