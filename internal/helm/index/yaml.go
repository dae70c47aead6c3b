package index

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/chartpack/chartpack/internal/base/textfile"
)

// yamlDocument keeps the node tree, and with it comments, order and the spelling of scalars.
type yamlDocument struct {
	root *yaml.Node
	// aside has the versions for which the tree has placeholders.
	aside *versionTexts
}

func newYAML() document {
	top := &yaml.Node{Kind: yaml.MappingNode}
	*field(top, "apiVersion") = *text("v1")
	return yamlDocument{&yaml.Node{Kind: yaml.DocumentNode, Content: []*yaml.Node{top}}, &versionTexts{}}
}

func parseYAML(data []byte, read *header) (document, error) {
	outline, aside := setAside(data)
	if parsed, err := parseOutline(outline, aside, read); err == nil {
		return parsed, nil
	}
	// The layout is unusual, or there is an error, whose line only the whole document gives.
	return parseOutline(data, &versionTexts{}, read)
}

func parseOutline(outline []byte, aside *versionTexts, read *header) (document, error) {
	root, err := onlyDocument(outline)
	if err != nil {
		return nil, err
	}
	if err := new(textfile.Budget).Measure("", 1, root.Content[0]); err != nil {
		return nil, err
	}
	var listed struct {
		APIVersion string                 `yaml:"apiVersion"`
		Entries    map[string][]yaml.Node `yaml:"entries"`
	}
	if err := root.Decode(&listed); err != nil {
		return nil, err
	}
	*read = header{APIVersion: listed.APIVersion, Entries: map[string][]Entry{}}
	placed := map[string]bool{}
	for name, nodes := range listed.Entries {
		entries := make([]Entry, len(nodes))
		for i, node := range nodes {
			if version, found := aside.find(node.Value); found && node.Style == 0 && node.LineComment == "" {
				entries[i], placed[node.Value] = version.entry, true
			} else if err := node.Decode(&entries[i]); err != nil {
				return nil, err
			}
		}
		read.Entries[name] = entries
	}
	if len(placed) != len(aside.versions) {
		return nil, errors.New("not all that looks like a version is one")
	}
	return yamlDocument{root, aside}, nil
}

func onlyDocument(data []byte) (*yaml.Node, error) {
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	var root, next yaml.Node
	if err := decoder.Decode(&root); errors.Is(err, io.EOF) {
		return nil, errors.New("it contains only comments")
	} else if err != nil {
		return nil, err
	}
	for {
		err := decoder.Decode(&next)
		if errors.Is(err, io.EOF) {
			return &root, nil
		}
		if err != nil || next.Content[0].ShortTag() != "!!null" {
			return nil, errors.New("it contains more than one YAML document")
		}
	}
}

func (d yamlDocument) insert(chartName string, position int, entry json.RawMessage) error {
	var fields any
	if err := json.Unmarshal(entry, &fields); err != nil {
		return err
	}
	entries := field(d.root.Content[0], "entries")
	if err := open(entries, yaml.MappingNode); err != nil {
		return err
	}
	versions := field(entries, chartName)
	if err := open(versions, yaml.SequenceNode); err != nil {
		return err
	}
	versions.Content = slices.Insert(versions.Content, position, toNode(fields))
	return nil
}

func (d yamlDocument) encode(generated string) ([]byte, error) {
	stamp := field(d.root.Content[0], "generated")
	stamp.Kind, stamp.Tag, stamp.Style, stamp.Value = yaml.ScalarNode, "!!str", yaml.DoubleQuotedStyle, generated
	protectScalars(d.root)
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	encoder.CompactSeqIndent() // As Helm writes it, so that commits show only the new entry.
	if err := errors.Join(encoder.Encode(d.root), encoder.Close()); err != nil {
		return nil, err
	}
	return d.aside.putBack(out.Bytes())
}

// field returns a mapping's value for key, adding an empty one in alphabetical order if there is none.
func field(mapping *yaml.Node, key string) *yaml.Node {
	position := len(mapping.Content)
	for i := len(mapping.Content) - 2; i >= 0; i -= 2 {
		if other := mapping.Content[i].Value; other == key {
			return mapping.Content[i+1]
		} else if other > key {
			position = i
		}
	}
	value := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}
	mapping.Content = slices.Insert(mapping.Content, position, text(key), value)
	return value
}

// open readies a node to take children, in block style if it had none.
func open(node *yaml.Node, kind yaml.Kind) error {
	merges := slices.ContainsFunc(node.Content, func(child *yaml.Node) bool { return child.Tag == "!!merge" })
	if node.Kind == yaml.AliasNode || node.Anchor != "" || merges {
		return errors.New("its list of charts or versions is shared through a YAML anchor: write it out in full")
	}
	if len(node.Content) == 0 {
		node.Kind, node.Tag, node.Style, node.Value = kind, "", 0, ""
	}
	return nil
}

// toNode converts decoded JSON. Chart metadata has no numbers.
func toNode(value any) *yaml.Node {
	switch value := value.(type) {
	case map[string]any:
		node := &yaml.Node{Kind: yaml.MappingNode}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			node.Content = append(node.Content, text(key), toNode(value[key]))
		}
		return node
	case []any:
		node := &yaml.Node{Kind: yaml.SequenceNode}
		for _, item := range value {
			node.Content = append(node.Content, toNode(item))
		}
		return node
	case string:
		return text(value)
	default:
		literal, _ := json.Marshal(value) // It came from JSON.
		return &yaml.Node{Kind: yaml.ScalarNode, Value: string(literal)}
	}
}

// text makes a string. The encoder quotes by YAML 1.2, but Helm reads 1.1, which has more booleans.
func text(value string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: value}
	if slices.Contains([]string{"y", "n", "yes", "no", "on", "off", "<<"}, strings.ToLower(value)) {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}

// protectScalars avoids the styles in which the encoder changes a string: folded blocks, and blocks that start with a blank.
func protectScalars(node *yaml.Node) {
	for _, child := range node.Content {
		protectScalars(child)
	}
	if node.Kind != yaml.ScalarNode {
		return
	}
	if node.Tag == "!!merge" {
		node.Tag = "" // Else the tag is written out.
	}
	if node.Style&yaml.FoldedStyle != 0 {
		node.Style = yaml.LiteralStyle
	}
	if strings.Contains(node.Value, "\n") && strings.ContainsAny(node.Value[:1], " \t\n") || strings.ContainsAny(node.Value, "\u0085\u2028\u2029") {
		node.Style = yaml.DoubleQuotedStyle
	}
}
