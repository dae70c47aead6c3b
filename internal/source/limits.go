package source

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"sync/atomic"

	"go.yaml.in/yaml/v3"

	"github.com/chartpack/chartpack/internal/base/textfile"
	"github.com/chartpack/chartpack/internal/base/textfmt"
)

// The limits of one source.
const (
	maxBytes   = 256 << 20
	maxObjects = 50_000
	maxDepth   = 200
	// maxAliasNodes and maxAliasBytes bound what aliases add to the source as written.
	maxAliasNodes = 1_000_000
	maxAliasBytes = 64 << 20
)

func tooLarge(file string) error {
	return textfile.Errorf(file, 0, "the source passes the limit of %d MiB here; split it into several charts", maxBytes>>20)
}

func tooMany(file string) error {
	return textfile.Errorf(file, 0, "the source passes the limit of 50,000 objects here; split it into several charts")
}

func tooDeep(file string, line int) error {
	return textfile.Errorf(file, line, "nesting passes the limit of %d levels; flatten the data", maxDepth)
}

// budget counts what a source has used of its limits.
type budget struct {
	bytes, aliasNodes, aliasBytes atomic.Int64
}

func (b *budget) readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, fmt.Errorf("%s is a folder, not a file", path)
	}
	return b.read(displayPath(path), file, info.Size())
}

func (b *budget) read(name string, from io.Reader, size int64) ([]byte, error) {
	left := maxBytes - b.bytes.Load()
	if size > left {
		return nil, tooLarge(name)
	}
	data := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	count, err := data.ReadFrom(io.LimitReader(from, left+1))
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", name, err)
	}
	if b.bytes.Add(count) > maxBytes {
		return nil, tooLarge(name)
	}
	return data.Bytes(), nil
}

// extent is the size of a node with its aliases expanded.
type extent struct {
	nodes, bytes int64
	depth        int
}

// measurer checks nesting and alias expansion without expanding anything.
type measurer struct {
	doc      document
	budget   *budget
	anchored map[*yaml.Node]extent
}

func (b *budget) measure(doc document, root *yaml.Node) error {
	_, err := (&measurer{doc: doc, budget: b, anchored: map[*yaml.Node]extent{}}).measure(root, 0)
	return err
}

func (m *measurer) measure(n *yaml.Node, depth int) (extent, error) {
	if depth > maxDepth {
		return extent{}, tooDeep(m.doc.file, m.doc.lineOf(n))
	}
	if n.Kind == yaml.AliasNode {
		return m.alias(n, depth)
	}
	total := extent{nodes: 1, bytes: int64(len(n.Value))}
	for _, child := range n.Content {
		size, err := m.measure(child, depth+1)
		if err != nil {
			return extent{}, err
		}
		total = extent{total.nodes + size.nodes, total.bytes + size.bytes, max(total.depth, size.depth+1)}
	}
	if n.Anchor != "" {
		m.anchored[n] = total
	}
	return total, nil
}

func (m *measurer) alias(n *yaml.Node, depth int) (extent, error) {
	size, complete := m.anchored[n.Alias]
	switch {
	case !complete:
		return size, m.doc.errorAt(n, "alias *%s is inside its own anchor, so it never ends; write the data out", n.Value)
	case depth+size.depth > maxDepth:
		return size, tooDeep(m.doc.file, m.doc.lineOf(n))
	case m.budget.aliasNodes.Add(size.nodes) > maxAliasNodes, m.budget.aliasBytes.Add(size.bytes) > maxAliasBytes:
		return size, m.doc.errorAt(n, "aliases expand past the limit of 1,000,000 values or %d MiB; use fewer nested aliases", maxAliasBytes>>20)
	}
	return size, nil
}

// mayAlias reports whether text has both &name and *name, which is far cheaper than parsing it.
func mayAlias(text []byte) bool {
	anchors := namesAfter(text, '&')
	if len(anchors) == 0 {
		return false
	}
	for name := range namesAfter(text, '*') {
		if anchors[name] {
			return true
		}
	}
	return false
}

func namesAfter(text []byte, sign byte) map[string]bool {
	names := map[string]bool{}
	for at := bytes.IndexByte(text, sign); at >= 0; at = bytes.IndexByte(text, sign) {
		text = text[at+1:]
		end := 0
		for end < len(text) && (textfmt.IsAlphanumeric(rune(text[end])) || text[end] == '_' || text[end] == '-') {
			end++
		}
		if end > 0 {
			names[string(text[:end])] = true
		}
	}
	return names
}
