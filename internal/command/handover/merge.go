package handover

import (
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// merger lays a document's lines beside the source's object.
type merger struct {
	*source
	Pair
	// owned are the nodes that a generated chart leaves to a controller.
	owned []*tree.Node
}

// isOwnWhole reports whether the template's text replaces the node at path, however alike they are. An object's
// metadata does, as any label or annotation may act, and a generated chart adds some.
func (m *merger) isOwnWhole(path tree.Path) bool {
	if !m.Source.IsCRD() {
		return len(path) == 1 && path[0].Key == "metadata"
	}
	return path.String() == "metadata.labels" || path.String() == "metadata.annotations" && m.Source.Tree.At(path) == nil
}

// entries merges the elements of a map.
func (m *merger) entries(path tree.Path, elements []*element, source *tree.Node) (patch, error) {
	chunks, err := split(elements, keyShape)
	if err != nil {
		return patch{}, err
	}
	counts := map[string]int{}
	for _, c := range chunks {
		keys, _ := c.keys()
		for _, key := range keys {
			counts[key]++
		}
	}
	var p patch
	added, isOpen := edit{kind: addition, path: path}, false
	for _, c := range chunks {
		keys, opens := c.keys()
		// Of two equal keys the later wins, so all that may meet another keeps its order.
		if isOpen = isOpen || opens; !isOpen && c.key() != "" && counts[c.key()] == 1 {
			if merged, err := m.entry(path.Key(c.key()), c, source.Get(c.key())); err == nil {
				p.add(merged)
				continue
			}
		}
		text, err := carry(c, columnOf(elements))
		if err != nil {
			return p, err
		}
		added.text, added.keys = added.text+text, append(added.keys, keys...)
	}
	for _, f := range source.Fields {
		if counts[f.Key] == 0 && !m.comesFromSource(path.Key(f.Key)) {
			p.add(patchOf(omission, path.Key(f.Key), ""))
			if !isOpen {
				p.different += countScalars(f.Value)
			}
		}
	}
	if added.text != "" {
		p.edits = append(p.edits, added)
	}
	return p, nil
}

// entry merges one key and its value. If that fails, the map's additions may still take it whole.
func (m *merger) entry(path tree.Path, c chunk, source *tree.Node) (patch, error) {
	_, value := c[0].key()
	below := c[1:]
	if isLiteral(c) {
		data, err := c.data()
		switch {
		case err != nil:
			return patch{}, err
		case m.comesFromSource(path):
			return patch{}, nil
		case m.isSame(path, data, source):
			return patch{same: countScalars(data)}, nil
		case !hasChildren(data):
			text, different, err := scalar(data, source)
			return patch{edits: []edit{{path: path, text: text}}, different: different}, err
		}
		value, below = "", blockStyle(data, c[0].indent+2)
	}
	if value != "" {
		if len(leaves(below)) > 0 || c[0].pinned || opensTextBlock.MatchString(c[0].bare) || isLoneCall(value) {
			return patch{}, errLayout
		}
		return patchOf(field, path, value), nil
	}
	if p, merged := m.collection(path, below, source); merged {
		return p, nil
	}
	// At its key's column, a splice could print items or further keys.
	if len(leaves(below)) == 0 || slices.ContainsFunc(c.own()[1:], func(e *element) bool { return e.shape() != itemShape }) {
		return patch{}, errLayout
	}
	text, err := carry(below, columnOf(below))
	p := patchOf(field, path, text)
	if isLiteral(below) && !m.isOwnWhole(path) {
		p.different = len(leaves(below))
	}
	return p, err
}

// isLoneCall is true for a value that a generated template might move to a line of its own.
func isLoneCall(value string) bool {
	return strings.Contains(value, "toYaml") && !strings.Contains(value, "quote")
}

// collection merges the elements below a key with a map or a list of the source's, and reports whether it could.
func (m *merger) collection(path tree.Path, elements []*element, source *tree.Node) (p patch, merged bool) {
	of := shapeOf(elements)
	chunks, err := split(elements, of)
	switch {
	case err != nil || !hasChildren(source) || m.isOwnWhole(path) || slices.Contains(m.owned, source):
		return p, false
	case of == itemShape && m.isRole() && path.String() == "rules":
		p, err = m.rules(chunks, source)
	case of == itemShape && source.Is(tree.List):
		p, err = m.items(path, chunks, source)
	case of == keyShape && source.Is(tree.Map) && hasOwnEntry(chunks):
		p, err = m.entries(path, elements, source)
	default:
		return p, false
	}
	return p, err == nil
}

// hasOwnEntry reports whether some key is always there, and comes before any that an action prints.
func hasOwnEntry(chunks []chunk) bool {
	for _, c := range chunks {
		if _, isOpen := c.keys(); isOpen || c.key() != "" {
			return !isOpen
		}
	}
	return false
}

// isSame reports whether a generated chart renders the source's node as data, under any release.
func (m *merger) isSame(path tree.Path, data, source *tree.Node) bool {
	same := tree.Equal(data, source) && !m.isOwnWhole(path) && path.String() != "metadata"
	if same {
		source.Rewrite(func(below tree.Path, n *tree.Node) (*tree.Node, bool) {
			same = same && !slices.Contains(m.owned, n) && (!n.Is(tree.String) || !m.mayMove(slices.Concat(path, below), n.Text))
			return n, same
		})
	}
	return same
}

// scalar spells literal data that takes one line, and counts it if it is not the source's.
func scalar(data, source *tree.Node) (text string, different int, err error) {
	if text = tree.Flow(data); data.Is(tree.String) {
		text = tree.Spell(data.Text)
	}
	if !tree.Equal(data, source) {
		different = countScalars(data)
	}
	if strings.Contains(data.Text, "\n") {
		err = errTextBlock
	}
	return escape(text), different, err
}
