package source

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"go.yaml.in/yaml/v3"

	"github.com/chartpack/chartpack/internal/base/textfile"
)

func (d document) looksLikeJSON() bool {
	text := bytes.TrimLeft(d.text, " \t\n")
	if len(text) == 0 || text[0] != '{' && text[0] != '[' {
		return false
	}
	text = bytes.TrimLeft(text, "[{ \t\n")
	return len(text) == 0 || text[0] == '"' || text[0] == '}' || text[0] == ']'
}

// jsonParser reads JSON into YAML nodes. A YAML parser would refuse streams, tabs and some escapes.
type jsonParser struct {
	doc          document
	decoder      *json.Decoder
	offset, line int
}

func (d document) parseJSON() ([]*yaml.Node, error) {
	p := &jsonParser{doc: d, decoder: json.NewDecoder(bytes.NewReader(d.text)), line: 1}
	p.decoder.UseNumber()
	var roots []*yaml.Node
	for len(bytes.TrimSpace(d.text[p.offset:])) > 0 {
		root, err := p.value(0)
		if err != nil {
			return nil, err
		}
		roots = append(roots, root)
	}
	return roots, nil
}

func (p *jsonParser) token() (json.Token, error) {
	token, err := p.decoder.Token()
	offset := int(p.decoder.InputOffset())
	p.line += bytes.Count(p.doc.text[p.offset:offset], []byte("\n"))
	p.offset = offset
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	if err != nil {
		return nil, textfile.Errorf(p.doc.file, p.doc.line+p.line-1, "broken JSON: %v; check the commas, quotes and brackets here", err)
	}
	return token, nil
}

func (p *jsonParser) value(depth int) (*yaml.Node, error) {
	token, err := p.token()
	if err != nil {
		return nil, err
	}
	node := &yaml.Node{Kind: yaml.ScalarNode, Line: p.line}
	switch token := token.(type) {
	case json.Delim:
		node.Kind, node.Style = yaml.SequenceNode, yaml.FlowStyle
		if token == '{' {
			node.Kind = yaml.MappingNode
		}
		return node, p.content(node, depth)
	case string:
		node.Value, node.Tag, node.Style = token, strTag, yaml.DoubleQuotedStyle
	case nil:
		node.Value = "null"
	default:
		node.Value = fmt.Sprint(token)
	}
	return node, nil
}

func (p *jsonParser) content(parent *yaml.Node, depth int) error {
	if depth > maxDepth {
		return textfile.TooDeep(p.doc.file, p.doc.lineOf(parent))
	}
	for p.decoder.More() {
		node, err := p.value(depth + 1)
		if err != nil {
			return err
		}
		parent.Content = append(parent.Content, node)
	}
	_, err := p.token()
	return err
}
