package textfile

import (
	"bytes"
	"strings"

	"go.yaml.in/yaml/v3"
)

const noBreakSpace = "\u00a0"

// CheckKeySpaces names the first no-break space around a key of YAML text. It looks like a space,
// but YAML reads it as a letter, so the text often parses and means something else.
// Text that does not parse passes: YAMLError explains that.
func CheckKeySpaces(file string, text []byte) error {
	if !bytes.Contains(text, []byte(noBreakSpace)) {
		return nil
	}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	for document := new(yaml.Node); decoder.Decode(document) == nil; document = new(yaml.Node) {
		if found := misspaced(document, nil); found != nil {
			return Errorf(file, found.Line, "%q has a no-break space (U+00A0), which YAML does not read as a space; "+
				"replace it with a plain space, or quote the text if you mean it", found.Value)
		}
	}
	return nil
}

// misspaced searches n, which is the value of key if that is not nil.
func misspaced(n, key *yaml.Node) *yaml.Node {
	if isPlain(n) {
		// On its key's line, a value cannot be meant as another key.
		mayBeKey := key == nil || key.Line < n.Line
		if strings.HasPrefix(n.Value, noBreakSpace) || mayBeKey && startsWithMisspacedKey(n.Value) {
			return n
		}
	}
	for i, child := range n.Content {
		var key *yaml.Node
		if n.Kind == yaml.MappingNode && i%2 == 1 {
			key = n.Content[i-1]
		} else if n.Kind == yaml.MappingNode && isPlain(child) && strings.HasSuffix(child.Value, noBreakSpace) {
			return child
		}
		if found := misspaced(child, key); found != nil {
			return found
		}
	}
	return nil
}

func isPlain(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.Style == 0 }

// startsWithMisspacedKey reports whether text starts with a dash, or with one word and a colon, and then a no-break space.
func startsWithMisspacedKey(text string) bool {
	word, _, found := strings.Cut(text, ":"+noBreakSpace)
	return found && !strings.Contains(strings.TrimRight(word, " "), " ") || strings.HasPrefix(text, "-"+noBreakSpace)
}
