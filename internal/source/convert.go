package source

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/chartpack/chartpack/internal/manifest/tree"
)

const (
	strTag       = "!!str"
	boolTag      = "!!bool"
	floatTag     = "!!float"
	mergeTag     = "!!merge"
	timestampTag = "!!timestamp"

	quotedStyles = yaml.SingleQuotedStyle | yaml.DoubleQuotedStyle | yaml.LiteralStyle | yaml.FoldedStyle
)

const appearsTwice = "appears twice in one map"

// nodeError is a problem in one node, whose file the caller knows.
type nodeError struct {
	node    *yaml.Node
	problem string
}

func (e *nodeError) Error() string { return e.problem }

func nodeErrorf(n *yaml.Node, format string, args ...any) error {
	return &nodeError{n, fmt.Sprintf(format, args...)}
}

// converter turns YAML nodes into a tree.
type converter struct {
	// printed asks for the data as the kustomize CLI prints it: it writes each
	// object as YAML, reads that back, and passes the result through JSON.
	printed bool
	// lossy is set on meeting text that this trip may alter.
	lossy bool
	// words, unless it is nil, asks for the data as kubectl reads it, and collects the booleans that were written as words.
	words map[*tree.Node]*yaml.Node
}

// convert needs flow, whether n is within brackets or braces, as scalars print differently there.
func (c *converter) convert(n *yaml.Node, depth int, flow bool) (*tree.Node, error) {
	if depth > maxDepth {
		return nil, nodeErrorf(n, "nesting passes the limit of %d levels; flatten the data", maxDepth)
	}
	switch n = unalias(n); n.Kind {
	case yaml.MappingNode:
		return c.mapping(n, depth, flow || n.Style&yaml.FlowStyle != 0)
	case yaml.SequenceNode:
		items := make([]*tree.Node, len(n.Content))
		for i, item := range n.Content {
			var err error
			if items[i], err = c.convert(item, depth+1, flow || n.Style&yaml.FlowStyle != 0); err != nil {
				return nil, err
			}
		}
		return tree.NewList(items...), nil
	default:
		return c.scalar(n, flow)
	}
}

func (c *converter) mapping(n *yaml.Node, depth int, flow bool) (*tree.Node, error) {
	fields := make([]tree.Field, 0, len(n.Content)/2)
	var merge *yaml.Node
	for i := 0; i+1 < len(n.Content); i += 2 {
		if key := n.Content[i]; key.Tag == mergeTag {
			if merge != nil {
				return nil, nodeErrorf(key, "the key << %s; write <<: [*first, *second]", appearsTwice)
			}
			merge = n.Content[i+1]
			continue
		}
		key, err := c.key(n.Content[i])
		if err != nil {
			return nil, err
		}
		value, err := c.convert(n.Content[i+1], depth+1, flow)
		if err != nil {
			return nil, err
		}
		fields = append(fields, tree.Field{Key: key, Value: value})
	}
	result := tree.NewMap(fields...)
	for i := 1; i < len(result.Fields); i++ {
		if key := result.Fields[i].Key; key == result.Fields[i-1].Key {
			return nil, c.duplicateKey(n, key)
		}
	}
	if merge == nil {
		return result, nil
	}
	return c.merged(result, merge, depth)
}

// key spells a number or boolean as text, as kubectl does. Kustomize alone cannot print such a key.
func (c *converter) key(n *yaml.Node) (string, error) {
	if n = unalias(n); n.Kind != yaml.ScalarNode {
		return "", nodeErrorf(n, "a key must be text, not a map or list; quote any value that starts with {{")
	}
	if value, isWord := c.booleanWord(n); isWord {
		return strconv.FormatBool(value), nil
	}
	if n.Tag == strTag && !strings.Contains(n.Value, nextLine) || n.Tag == timestampTag {
		return n.Value, nil
	}
	key, err := c.scalar(n, false)
	if err != nil {
		return "", err
	}
	if key.Is(tree.Null) {
		return "", nodeErrorf(n, "a key must be text, not null; quote it")
	}
	if number, err := strconv.ParseFloat(key.Text, 64); c.words != nil && n.Tag == floatTag && err == nil {
		return strconv.FormatFloat(number, 'g', -1, 32), nil // So kubectl spells it.
	}
	return key.Text, nil
}

func (c *converter) duplicateKey(n *yaml.Node, key string) error {
	at, count := n, 0
	for i := 0; i < len(n.Content) && count < 2; i += 2 {
		if text, _ := c.key(n.Content[i]); text == key {
			at = n.Content[i]
			count++
		}
	}
	if key == "apiVersion" || key == "kind" {
		return nodeErrorf(at, "the key %q %s; put a line with --- between objects", key, appearsTwice)
	}
	if c.words != nil && (key == "true" || key == "false") {
		return nodeErrorf(at, "the key %q %s, as kubectl reads an unquoted y, n, yes, no, on or off as a boolean; quote such keys",
			key, appearsTwice)
	}
	return nodeErrorf(at, "the key %q %s; remove one", key, appearsTwice)
}

// merged adds what own lacks from the value of its << key. Of several maps, the first wins.
func (c *converter) merged(own *tree.Node, merge *yaml.Node, depth int) (*tree.Node, error) {
	value, err := c.convert(merge, depth, false)
	if err != nil {
		return nil, err
	}
	maps := []*tree.Node{own, value}
	if value.Is(tree.List) {
		maps = slices.Concat(maps[:1], value.Items)
	}
	var fields []tree.Field
	seen := map[string]bool{}
	for _, from := range maps {
		if !from.Is(tree.Map) {
			return nil, nodeErrorf(merge, `<< merges a map or a list of maps; write "<<" for a key of that name`)
		}
		for _, field := range from.Fields {
			if !seen[field.Key] {
				seen[field.Key] = true
				fields = append(fields, field)
			}
		}
	}
	return tree.NewMap(fields...), nil
}

func (c *converter) scalar(n *yaml.Node, flow bool) (*tree.Node, error) {
	if c.printed && !c.lossy {
		c.lossy = printsLossily(n)
	}
	if value, isWord := c.booleanWord(n); isWord {
		boolean := tree.NewBool(value)
		c.words[boolean] = n
		return boolean, nil
	}
	if n.Tag == strTag || c.words != nil && n.Tag == "!!int" && signedOctal.MatchString(n.Value) {
		return tree.NewString(n.Value), nil
	}
	// Kustomize's edits leave nodes whose tag and style disagree. The printer drops a tag that the text implies.
	bare := yaml.Node{Kind: yaml.ScalarNode, Value: n.Value}
	if n.Tag != "" && (n.Style&yaml.TaggedStyle != 0 || n.Tag != bare.ShortTag()) {
		bare.Tag = n.Tag
	} else if n.Style&quotedStyles != 0 || c.printed && flow && (n.Value == "" || strings.Contains(n.Value, ":")) {
		return tree.NewString(n.Value), nil
	}
	var value any
	if err := bare.Decode(&value); err != nil {
		return nil, nodeErrorf(n, "%s; fix the value or its tag", strings.TrimPrefix(err.Error(), "yaml: "))
	}
	switch typed := value.(type) {
	case time.Time:
		value = n.Value
		if c.printed {
			value = typed.Format(time.RFC3339Nano)
		}
	case string:
		// As in JSON, each byte of !!binary data that is not UTF-8 becomes U+FFFD.
		value = string([]rune(typed))
	}
	result, err := tree.FromValue(value)
	if err != nil {
		return nil, nodeErrorf(n, "%v", err)
	}
	return result, nil
}

const nextLine = "\u0085"

// printsLossily reports whether the YAML libraries may read back other text than they were given.
func printsLossily(n *yaml.Node) bool {
	text := n.Value
	switch {
	case strings.Contains(text, nextLine), strings.Contains(text, "\u2028"), strings.Contains(text, "\u2029"):
		return true
	case n.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0, !strings.Contains(text, "\n"):
		return false
	case text[0] == ' ', text[0] == '\t', text[0] == '\n':
		return true
	}
	return n.Style&yaml.FoldedStyle != 0 &&
		(strings.Contains(text, "\n ") || strings.Contains(text, "\n\t") || strings.HasSuffix(text, "\n\n"))
}
