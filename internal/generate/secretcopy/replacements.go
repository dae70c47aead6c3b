package secretcopy

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// Replacement is a kustomize replacement that reads a Secret's data.
type Replacement struct {
	Source struct {
		Kind, Name string
		FieldPath  string `yaml:"fieldPath"`
		Options    struct {
			Delimiter string
			Index     int
		}
	}
	Targets []struct {
		Select     struct{ Kind string }
		FieldPaths []string `yaml:"fieldPaths"`
	}
}

// ReplacementsIn returns those in a kustomization, in a file that it names under replacements, or in a transformer's config.
func ReplacementsIn(text []byte) []Replacement {
	if !bytes.Contains(text, []byte("fieldPath")) || !bytes.Contains(text, []byte("targets")) {
		return nil
	}
	var found []Replacement
	var walk func(n *yaml.Node)
	walk = func(n *yaml.Node) {
		var r Replacement
		if n.Kind == yaml.MappingNode && n.Decode(&r) == nil && len(r.Targets) > 0 && cmp.Or(r.Source.Kind, "Secret") == "Secret" {
			found = append(found, r)
		}
		// A kustomization may contain a transformer's config as text.
		if n.Kind == yaml.ScalarNode && strings.Contains(n.Value, "ReplacementTransformer") && len(n.Value) < len(text) {
			found = append(found, ReplacementsIn([]byte(n.Value))...)
		}
		for _, child := range n.Content {
			walk(child)
		}
	}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	for document := new(yaml.Node); decoder.Decode(document) == nil; document = new(yaml.Node) {
		walk(document)
	}
	return found
}

var pathStep = regexp.MustCompile(`\[[^\]]*\]|(?:\\\.|[^.\[])+`)

func stepsOf(fieldPath string) []string {
	steps := pathStep.FindAllString(fieldPath, -1)
	for i, step := range steps {
		steps[i] = strings.ReplaceAll(strings.Trim(step, "[]"), `\.`, ".")
	}
	return steps
}

// fieldsIn returns the fields of o that the replacement may have written. Names have changed since, so copied checks their content.
func (r Replacement) fieldsIn(o *object.Object) []*tree.Node {
	var fields []*tree.Node
	for _, target := range r.Targets {
		for _, path := range target.FieldPaths {
			if cmp.Or(target.Select.Kind, o.Kind) == o.Kind {
				fields = append(fields, follow(o.Tree, stepsOf(path))...)
			}
		}
	}
	return fields
}

// follow stops at a string, as a path may go on into the JSON or YAML within it.
func follow(n *tree.Node, steps []string) []*tree.Node {
	switch {
	case n == nil:
		return nil
	case len(steps) == 0 || n.Is(tree.String):
		return []*tree.Node{n}
	case n.Is(tree.Map):
		return follow(n.Get(steps[0]), steps[1:])
	}
	var found []*tree.Node
	key, value, byField := strings.Cut(steps[0], "=")
	for i, item := range n.Items {
		selected := steps[0] == "*" || steps[0] == strconv.Itoa(i) || byField && key == ""
		if field := item.Get(key); byField && field != nil {
			// Kustomize reads the value as a pattern.
			selected, _ = regexp.MatchString(value, field.Text)
		}
		if selected {
			found = append(found, follow(item, steps[1:])...)
		}
	}
	return found
}

// copied reports whether the replacement reads d, and field has what it read.
func (r Replacement) copied(d Data, field *tree.Node) bool {
	steps := stepsOf(r.Source.FieldPath)
	if len(steps) == 0 || steps[0] != "data" && steps[0] != "stringData" || len(steps) > 1 && steps[1] != d.Key ||
		!strings.Contains(d.Secret.Name, r.Source.Name) || variable.MatchString(d.Text) {
		return false
	}
	text := d.Text
	if steps[0] == "data" {
		text = base64.StdEncoding.EncodeToString([]byte(text))
	}
	if options := r.Source.Options; options.Delimiter != "" {
		parts := strings.Split(text, options.Delimiter)
		if options.Index < 0 || options.Index >= len(parts) {
			return false
		}
		text = parts[options.Index]
	}
	text = withoutSpace(text)
	return text != "" && field.Any(func(n *tree.Node) bool {
		return slices.ContainsFunc(viewsOf(n.Text), func(v view) bool { return strings.Contains(v.dense, text) })
	})
}
