package source

import (
	"regexp"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/chartpack/chartpack/internal/base/textfile"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// booleanWords are text in YAML 1.2, which kustomize reads, and booleans in YAML 1.1, which kubectl reads.
var booleanWords = map[string]bool{
	"y": true, "Y": true, "yes": true, "Yes": true, "YES": true, "on": true, "On": true, "ON": true,
	"n": false, "N": false, "no": false, "No": false, "NO": false, "off": false, "Off": false, "OFF": false,
}

// signedOctal is the one other scalar on which the two parsers differ: kubectl reads 0o-7 as text.
var signedOctal = regexp.MustCompile(`o_*[-+]`)

// booleanWord returns the boolean that kubectl reads a node as, if it is one of those words.
func (c *converter) booleanWord(n *yaml.Node) (value, isWord bool) {
	if c.words != nil && (n.Style == 0 || n.Tag == boolTag) {
		value, isWord = booleanWords[n.Value]
	}
	return value, isWord
}

// findWordsAsText refuses such a word in a field that takes text, as the API server would.
func findWordsAsText(manifests []manifest) error {
	crds := map[[2]string]*object.Object{}
	for _, m := range manifests {
		if m.IsCRD() {
			crds[[2]string{m.Tree.Str("spec", "group"), m.Tree.Str("spec", "names", "kind")}] = m.Object
		}
	}
	var err error
	for _, m := range manifests {
		m.Tree.Rewrite(func(path tree.Path, n *tree.Node) (*tree.Node, bool) {
			if word, isWord := m.words[n]; isWord && err == nil && takesText(m.Object, crds[[2]string{m.Group, m.Kind}], path) {
				err = textfile.Errorf(m.file, word.line, "%s of %s must be text, but kubectl reads an unquoted %s as %s; write %q",
					path, m.Object, word.text, n.Text, word.text)
			}
			return n, len(m.words) > 0
		})
	}
	return err
}

// word is a boolean word as it was written.
type word struct {
	text string
	line int
}

func takesText(o, crd *object.Object, path tree.Path) bool {
	if field, _ := kinds.Field(o, crd, path); slices.Contains(field.Kinds, tree.String) {
		return true
	}
	// In a CRD's schema, these keywords name properties or give a field's content.
	keyword := len(path) - 1
	if path[keyword].InList {
		keyword--
	}
	switch name := path[keyword].Key; {
	case !o.IsCRD():
		return false
	case name == "required":
		return path[len(path)-1].InList
	default:
		return (name == "enum" || name == "default") && o.Tree.At(path[:keyword]).Str("type") == "string"
	}
}
