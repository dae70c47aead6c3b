package source

import (
	"bytes"
	"errors"
	"io"

	"go.yaml.in/yaml/v3"

	"github.com/chartpack/chartpack/internal/base/textfile"
)

// document is the text between two YAML document markers.
type document struct {
	file string
	// line is where text starts in the file.
	line int
	text []byte
}

func (d document) lineOf(n *yaml.Node) int { return d.line + n.Line - 1 }

func (d document) errorAt(n *yaml.Node, format string, args ...any) error {
	return textfile.Errorf(d.file, d.lineOf(n), format, args...)
}

// splitDocuments cuts clean text at its markers and drops documents that contain only comments.
// plain is false if kustomize, which knows only a bare "---", would cut it elsewhere.
func splitDocuments(file string, text []byte) (docs []document, plain bool) {
	plain = true
	start, startLine, at, number, filled := 0, 1, 0, 0, false
	flush := func(end int) {
		if filled {
			docs = append(docs, document{file, startLine, text[start:end]})
		}
	}
	for line := range bytes.Lines(text) {
		number++
		switch {
		case isMarker(line, "---"), isMarker(line, "..."):
			flush(at)
			start, startLine, filled = at+len(line), number+1, hasContent(line[3:])
			if filled {
				start, startLine = at+len(line)-len(bytes.TrimLeft(line[3:], " \t")), number
			}
			plain = plain && line[0] == '-' && !filled
		case isMarker(line, "%YAML"):
			flush(at)
			start, startLine, filled, plain = at+len(line), number+1, false, false
		case !filled:
			filled = hasContent(line)
		}
		at += len(line)
	}
	flush(len(text))
	return docs, plain
}

func isMarker(line []byte, marker string) bool {
	rest, ok := bytes.CutPrefix(line, []byte(marker))
	return ok && (len(rest) == 0 || rest[0] == '\n' || rest[0] == ' ' || rest[0] == '\t')
}

func hasContent(line []byte) bool {
	line = bytes.TrimLeft(line, " \t\n")
	return len(line) > 0 && line[0] != '#'
}

// parse returns the document's values, of which a JSON stream has several, within the limits.
func (d document) parse(limits *budget) ([]*yaml.Node, error) {
	roots, err := d.parseUnchecked()
	for i := 0; err == nil && i < len(roots); i++ {
		err = limits.Measure(d.file, d.line, roots[i])
	}
	return roots, err
}

func (d document) parseUnchecked() ([]*yaml.Node, error) {
	if !d.looksLikeJSON() {
		return d.parseYAML()
	}
	roots, jsonErr := d.parseJSON()
	if jsonErr == nil {
		return roots, nil
	}
	// It may be YAML's flow style.
	if roots, err := d.parseYAML(); err == nil {
		return roots, nil
	}
	return nil, jsonErr
}

func (d document) parseYAML() ([]*yaml.Node, error) {
	var roots []*yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(d.text))
	for {
		var node yaml.Node
		if err := decoder.Decode(&node); errors.Is(err, io.EOF) {
			return roots, nil
		} else if err != nil {
			return nil, textfile.YAMLError(d.file, d.text, d.line, err)
		}
		roots = append(roots, node.Content...)
	}
}

// child returns the value of key in a mapping, or nil.
func child(n *yaml.Node, key string) *yaml.Node {
	if n = unalias(n); n == nil || n.Kind != yaml.MappingNode {
		return nil
	}
	for i := 0; i+1 < len(n.Content); i += 2 {
		if n.Content[i].Value == key {
			return unalias(n.Content[i+1])
		}
	}
	return nil
}

func unalias(n *yaml.Node) *yaml.Node {
	if n != nil && n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

// nearest follows keys as far as they exist.
func nearest(n *yaml.Node, keys ...string) *yaml.Node {
	for _, key := range keys {
		next := child(n, key)
		if next == nil {
			break
		}
		n = next
	}
	return n
}
