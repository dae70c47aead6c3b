package handover

import (
	"errors"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// chunk is elements that print whole entries of a map, or whole items of a list. If it starts with a line, that is the first one's.
type chunk []*element

var errLayout = errors.New("its lines do not form the same maps and lists for all values")

// shapeOf says whether elements are a map's entries or a list's items.
func shapeOf(elements []*element) shape {
	column := columnOf(elements)
	for _, e := range leaves(elements) {
		if e.indent == column && e.shape() != unknownShape {
			return e.shape()
		}
	}
	return unknownShape
}

// split cuts the elements of a map or a list into chunks.
func split(elements []*element, of shape) ([]chunk, error) {
	column := columnOf(elements)
	var chunks []chunk
	for _, e := range elements {
		last := len(chunks) - 1
		switch {
		case !e.prints():
			if last >= 0 && e.kind == comment {
				chunks[last] = append(chunks[last], e)
			}
		case !slices.ContainsFunc(firsts([]*element{e}), func(first *element) bool {
			return first.indent != column || of == keyShape &&
				(first.shape() == itemShape || first.shape() == unknownShape && last >= 0 && chunks[last].awaitsItems())
		}):
			chunks = append(chunks, chunk{e})
		case last < 0:
			return nil, errLayout
		default:
			// If a block prints nothing, what follows it belongs to the chunk before.
			for ; last > 0 && chunks[last][0].kind == block; last-- {
				chunks[last-1] = append(chunks[last-1], chunks[last]...)
			}
			chunks = append(chunks[:last], append(chunks[last], e))
		}
	}
	return chunks, nil
}

// awaitsItems reports whether the chunk is a key whose list could go on at the key's own column.
func (c chunk) awaitsItems() bool {
	key, value := c[0].key()
	below := leaves(c[1:])
	return key != "" && value == "" && (len(below) == 0 || below[0].indent == c[0].indent)
}

// own returns the chunk's leaves that start an entry or an item.
func (c chunk) own() []*element {
	column := columnOf(c)
	return slices.DeleteFunc(leaves(c), func(e *element) bool { return e.indent != column })
}

// key returns the key of a chunk that is always just that entry, or "".
func (c chunk) key() string {
	key, _ := c[0].key()
	if slices.ContainsFunc(c.own()[1:], func(e *element) bool { return e.shape() == keyShape }) {
		return ""
	}
	return key
}

// keys returns those that the chunk spells, and whether it may print others.
func (c chunk) keys() (keys []string, isOpen bool) {
	if key := c.key(); key != "" {
		return []string{key}, false
	}
	for _, e := range c.own() {
		if key, _ := e.key(); key != "" {
			keys = append(keys, key)
		} else {
			isOpen = isOpen || e.shape() != itemShape
		}
	}
	return keys, isOpen
}

// isItem reports whether the chunk is always one item.
func (c chunk) isItem() bool {
	return c[0].kind == line && c[0].shape() == itemShape && len(c.own()) == 1
}

// inside returns the elements of an item without its dash.
func (c chunk) inside() []*element {
	first := *c[0]
	if first.text == "-" {
		return c[1:]
	}
	width := len(first.bare) - len(strings.TrimLeft(first.bare[1:], " "))
	first.indent, first.text, first.bare = first.indent+width, first.text[width:], first.bare[width:]
	return append([]*element{&first}, c[1:]...)
}

// data returns what a literal entry or item has.
func (c chunk) data() (*tree.Node, error) {
	parsed, err := helm.ParseYAML(printed(c, c[0].indent))
	switch {
	case err == nil && len(parsed.Fields) == 1:
		return parsed.Fields[0].Value, nil
	case err == nil && len(parsed.Items) == 1:
		return parsed.Items[0], nil
	}
	return nil, errLayout
}

// blockStyle returns elements that print data as lines, at a column.
func blockStyle(data *tree.Node, column int) []*element {
	return moved(literalLines(tree.YAML(data)), column)
}

func hasChildren(n *tree.Node) bool { return len(n.Entries())+len(n.List()) > 0 }
