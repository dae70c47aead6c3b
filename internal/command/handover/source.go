package handover

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/generate/differences"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// source is what the reader knows of the source.
type source struct {
	objects []*object.Object
	home    string
	owners  *differences.Owners
}

// The limits beyond which an entry in the config is no better than the template.
const (
	// Of the literal scalars, this many may differ from the source, or else a fifth of them.
	fewDifferences = 3
	// This many lines may move into the config, or else as many as there are scalars from the source.
	fewLines = 64
)

// growingLists are those to which the source's additions must flow.
var growingLists = []string{"webhooks", "containers", "ports", "args"}

// merge returns what turns the source's object into the one that body prints.
func (s *source) merge(body []*element, pair Pair) (patch, error) {
	m := &merger{source: s, Pair: pair}
	for _, owned := range s.owners.Of(pair.Source) {
		m.owned = append(m.owned, pair.Source.Tree.At(owned.Path))
	}
	if pair.Source.Kind != pair.Old.Kind {
		return patch{}, fmt.Errorf("it is a %s, and the source has a %s", pair.Old.Kind, pair.Source.Kind)
	}
	if pair.Source.IsCRD() {
		return m.crd(body)
	}
	p, err := m.entries(nil, body, pair.Source.Tree)
	if err != nil {
		return p, err
	}
	if list := p.coveredList(nil, pair.Source.Tree); list != "" || m.isRole() && p.covers(tree.Keys("rules")) {
		return p, fmt.Errorf("its %s could not follow the source", cmp.Or(list, "rules"))
	}
	lines := 0
	for _, e := range p.edits {
		if !e.path.HasPrefix(tree.Keys("metadata")) && !e.path.HasPrefix(tree.Keys("rules")) {
			lines += max(1, strings.Count(e.text, "\n"))
		}
	}
	switch {
	case p.different > max(fewDifferences, (p.same+p.different)/5):
		return p, fmt.Errorf("%d of its literal fields differ from the source", p.different)
	case lines > max(fewLines, p.same):
		return p, errors.New("most of it is logic, which reads better in a template")
	}
	return p, nil
}

// coveredList returns the name of a growing list at or below path that the patch takes over, or "".
func (p patch) coveredList(path tree.Path, n *tree.Node) string {
	if key := path.KeyAt(0); len(n.Items) > 0 && slices.Contains(growingLists, key) && p.covers(path) {
		return key
	}
	for _, f := range n.Fields {
		if list := p.coveredList(path.Key(f.Key), f.Value); list != "" {
			return list
		}
	}
	for i, item := range n.Items {
		if list := p.coveredList(itemPath(path, n, i), item); list != "" {
			return list
		}
	}
	return ""
}

// steadyKeys have strings that name no object, whatever they look like.
var steadyKeys = []string{"apiVersion", "apiGroup", "apiGroups", "kind", "resources", "image", "path", "mountPath", "targetPort"}

// namedItems are the lists whose items have names of their own.
var namedItems = []string{"containers", "initContainers", "ports", "env", "volumes", "volumeMounts", "webhooks"}

// mayMove reports whether a generated chart might make a string follow the release, as it names an object or the namespace.
func (s *source) mayMove(path tree.Path, text string) bool {
	switch key := path.KeyAt(0); {
	case strings.Contains(text, "${"):
		return true
	case slices.Contains(steadyKeys, key), key == "" && slices.Contains(steadyKeys, path.KeyAt(1)):
		return false
	case key == "name" && slices.Contains(namedItems, path.KeyAt(2)) && path.KeyAt(1) == "":
		return false
	case key != "kubernetes.io/metadata.name" && slices.Contains([]string{"labels", "matchLabels", "selector"}, path.KeyAt(1)):
		return false
	case strings.Contains(strings.ToLower(key), "secret") && text != "":
		return true // A Secret that a controller writes moves too, and is no object of the source.
	}
	return hasWord(text, s.home) || slices.ContainsFunc(s.objects, func(o *object.Object) bool {
		return hasWord(text, o.Name) || hasWord(text, o.Name+"-0") || hasWord(text, o.Tree.Str("spec", "secretName"))
	})
}

func hasWord(text, word string) bool {
	inName := func(i int) bool {
		return 0 <= i && i < len(text) && strings.IndexByte("abcdefghijklmnopqrstuvwxyz0123456789-", text[i]) >= 0
	}
	for from := 0; word != ""; {
		at := strings.Index(text[from:], word)
		if at < 0 {
			break
		}
		if at += from; !inName(at-1) && !inName(at+len(word)) {
			return true
		}
		from = at + 1
	}
	return false
}
