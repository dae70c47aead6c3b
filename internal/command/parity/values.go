package parity

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"

	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// value is one value of the old chart.
type value struct {
	key helm.ValueKey
	// isGroup marks a map that is only the sum of the values within it.
	isGroup bool
	// places are where templates read it, or all of a map around it.
	places []place
	// contents are those to try, the likeliest first.
	contents []any
}

// listValues finds those of values.yaml, the schemas and the templates.
func (b *Baseline) listValues() {
	keys := map[string]helm.ValueKey{}
	add := func(key helm.ValueKey) {
		for i := range key {
			// A path through what is no map is that of an item or a method.
			if parent := b.defaults.Get(key[:i]...); key[i] == anyItem || key[i] == "AsMap" || !isEmpty(parent) && !parent.Is(tree.Map) {
				return
			}
			keys[key[:i+1].String()] = key[:i+1]
		}
	}
	// A schema may describe all of a Kubernetes type, so it is followed only two levels past the defaults.
	var walk func(key helm.ValueKey, levels int)
	walk = func(key helm.ValueKey, levels int) {
		add(key)
		for _, field := range b.defaults.Entries(key...) {
			walk(key.Child(field.Key), 2)
		}
		for _, property := range b.schemaAt(key).Entries("properties") {
			if child := key.Child(property.Key); levels > 0 && b.defaults.Get(child...) == nil {
				walk(child, levels-1)
			}
		}
	}
	walk(nil, 2)
	for _, u := range b.uses {
		add(u.key)
	}
	sorted := slices.SortedFunc(maps.Values(keys), slices.Compare)
	for i, key := range sorted {
		v := b.newValue(key, fmt.Sprint("trial", i))
		isLeaf := b.defaults.Get(key...) != nil && len(b.defaults.Entries(key...)) == 0
		v.isGroup = !isLeaf && i+1 < len(sorted) && hasPrefix(sorted[i+1], key)
		b.values = append(b.values, v)
	}
}

func (b *Baseline) valueAt(key helm.ValueKey) *value {
	at, found := slices.BinarySearchFunc(b.values, key, func(v *value, key helm.ValueKey) int { return slices.Compare(v.key, key) })
	if !found {
		return b.newValue(key, "trial")
	}
	return b.values[at]
}

// newValue takes a word that no other value's content has.
func (b *Baseline) newValue(key helm.ValueKey, word string) *value {
	v, own, templated := &value{key: key}, cmp.Or(b.uses[key.String()], &use{}), false
	for length := range len(key) + 1 {
		if u := b.uses[key[:length].String()]; u != nil {
			templated = templated || u.templated
			for _, p := range u.places {
				if p.whole || u == own {
					v.places = append(v.places, p)
				}
			}
		}
	}
	given, schema := b.defaults.Get(key...), b.schemaAt(key)
	contents := slices.Concat(allowedBy(schema), b.shaped(key, word), own.words)
	if templated {
		contents = append(contents, b.shaped(key, "{{ .Release.Name }}")[0])
	}
	if given.Is(tree.Int) {
		contents = append(contents, "")
	}
	for _, content := range append(contents, zeroOf(given), nil) {
		isTried := slices.ContainsFunc(v.contents, func(other any) bool { return reflect.DeepEqual(content, other) })
		if !isTried && !isLarge(content, given) && (given == nil || !reflect.DeepEqual(content, asInFile(given))) {
			v.contents = append(v.contents, content)
		}
	}
	return v
}

// isLarge is true of a number that, as a count, would render too many objects.
func isLarge(content any, given *tree.Node) bool {
	number, _ := content.(float64)
	usual, _ := asInFile(given).(float64)
	return number > max(100, usual+1)
}

var digits = regexp.MustCompile(`\d{1,9}`)

// shaped makes up content of the shape that a value's default or schema has, or else of every shape.
func (b *Baseline) shaped(key helm.ValueKey, word string) []any {
	given, kind := b.defaults.Get(key...), kindOf(b.schemaAt(key))
	if given != nil {
		kind = cmp.Or(given.Kind, kind)
	}
	item, fields := b.readBelow(key.Child(anyItem), word), b.readBelow(key, word)
	named := helm.MergeValues(map[string]any{"name": word}, item)
	lists := []any{[]any{word, word + "b"}, []any{map[string]any{"name": word}, map[string]any{"name": word + "b"}}}
	// One key is the same for every value, so that it shows which of two merged maps wins.
	dicts := []any{map[string]any{"key" + strings.Trim(word, "{. }"): word, "shared": word}}
	if len(item) > 0 {
		lists, dicts = []any{[]any{named}, lists[1], lists[0]}, append([]any{map[string]any{word: named}}, dicts...)
	}
	if u := b.uses[key.Child(anyItem).String()]; u != nil && u.ranged {
		dicts = append([]any{map[string]any{word: []any{word}}}, dicts...)
	}
	if len(fields) > 0 && isEmpty(given) {
		dicts = append([]any{fields}, dicts...)
	}
	switch kind {
	case tree.Bool:
		return []any{isEmpty(given), !isEmpty(given)}
	case tree.Int, tree.Float:
		// A template can tell a values file's float from the integer of --set.
		number, _ := asInFile(given).(float64)
		return []any{number + 1, int64(number) + 2, 1.0, 0.0}
	case tree.String:
		texts := []any{word, "Trial." + strings.Repeat("Long-", 13) + word, "12"}
		if digits.MatchString(given.Str()) && !strings.Contains(word, "{{") {
			texts = append([]any{varied(given, word)}, texts...)
		}
		return texts
	case tree.List:
		if items, _ := asInFile(given).([]any); len(items) > 0 {
			return append([]any{append(items, varied(given.Items[0], word))}, lists...)
		}
		return append(lists, dicts[0])
	case tree.Map:
		if isEmpty(given) {
			return append(dicts, lists[1])
		}
		return dicts
	}
	if u := b.uses[key.String()]; len(fields) > 0 {
		return dicts
	} else if u != nil && u.ranged {
		return slices.Concat(lists, dicts, []any{word, []any{}})
	}
	return slices.Concat([]any{word, true, 3.0}, dicts, lists, []any{false, 0.0})
}

// readBelow makes up a map with each field that templates read below a key.
func (b *Baseline) readBelow(key helm.ValueKey, word string) map[string]any {
	fields := map[string]any{}
	at, _ := slices.BinarySearchFunc(b.sortedUses, key, func(u *use, key helm.ValueKey) int { return slices.Compare(u.key, key) })
	for _, u := range b.sortedUses[at:] {
		if !hasPrefix(u.key, key) {
			break
		}
		if below := u.key[len(key):]; len(below) > 0 && below[0] != anyItem {
			var content any = word
			if len(u.words) > 0 && !isLarge(u.words[0], nil) {
				content = u.words[0]
			}
			for _, name := range slices.Backward(below) {
				if name == anyItem {
					content = []any{content}
				} else {
					content = map[string]any{name: content}
				}
			}
			fields = helm.MergeValues(fields, content.(map[string]any))
		}
	}
	return fields
}

// varied changes each number by one, within text too, and puts word in the place of a name or of other text on its own.
func varied(content *tree.Node, word string) any {
	return asInFile(content.Rewrite(func(path tree.Path, n *tree.Node) (*tree.Node, bool) {
		switch number := digits.FindString(n.Text); {
		case number != "" && n.Kind != tree.Float:
			parsed, _ := strconv.Atoi(number) // It has few digits.
			return &tree.Node{Kind: n.Kind, Text: strings.Replace(n.Text, number, strconv.Itoa(parsed+1), 1)}, false
		case n.Is(tree.String) && (len(path) == 0 || path.KeyAt(0) == "name"):
			return tree.NewString(word), false
		}
		return n, true
	}))
}

// asInFile converts content as Helm reads a values file, in which every number is a float.
func asInFile(content *tree.Node) any {
	switch {
	case content.Is(tree.Int):
		number, _ := strconv.ParseFloat(content.Text, 64) // It is an integer.
		return number
	case content.Is(tree.List):
		items := make([]any, len(content.Items))
		for i, item := range content.Items {
			items[i] = asInFile(item)
		}
		return items
	case content.Is(tree.Map):
		fields := map[string]any{}
		for _, field := range content.Fields {
			fields[field.Key] = asInFile(field.Value)
		}
		return fields
	}
	return content.Value()
}

// zeroOf returns what empties a value. Only null does that to a map, as Helm merges maps.
func zeroOf(given *tree.Node) any {
	if given == nil {
		return ""
	}
	return map[tree.Kind]any{tree.Null: "", tree.Bool: false, tree.Int: 0.0, tree.Float: 0.0, tree.String: "", tree.List: []any{}}[given.Kind]
}

// isEmpty reports whether a template's "if" takes content for false.
func isEmpty(content *tree.Node) bool {
	if content == nil || content.Kind >= tree.String {
		return content == nil || content.Text == "" && len(content.Fields)+len(content.Items) == 0
	}
	return slices.Contains([]string{"null", "false", "0"}, content.Text)
}

// schemaAt returns what the schema of the chart, or of the subchart that has the value, says of it.
func (b *Baseline) schemaAt(key helm.ValueKey) *tree.Node {
	for length := len(key); length >= 0; length-- {
		root := b.schemas[key[:length].String()]
		resolved := func(n *tree.Node) *tree.Node {
			if place, isLocal := strings.CutPrefix(n.Str("$ref"), "#/"); isLocal {
				return root.Get(strings.Split(place, "/")...)
			}
			return n
		}
		n := resolved(root)
		for _, name := range key[length:] {
			n = resolved(n.Get("properties", name))
		}
		if n != nil {
			return n
		}
	}
	return nil
}

// allowedBy lists the content that a schema names.
func allowedBy(schema *tree.Node) (contents []any) {
	for _, n := range slices.Concat(schema.List("enum"), schema.List("examples"), []*tree.Node{schema.Get("const"), schema.Get("minimum")}) {
		if n != nil {
			contents = append(contents, asInFile(n))
		}
	}
	if pattern := schema.Str("pattern"); pattern != "" {
		contents = append(contents, matching(pattern))
	}
	if items := schema.Get("items"); len(items.Entries()) > 0 {
		contents = append(contents, []any{leastOf(items)})
	}
	for _, alternative := range slices.Concat(schema.List("anyOf"), schema.List("oneOf"), schema.List("allOf")) {
		contents = append(contents, allowedBy(alternative)...)
	}
	return contents
}

// leastOf makes up the least content that a schema asks for.
func leastOf(schema *tree.Node) any {
	if named := allowedBy(schema); len(named) > 0 {
		return named[0]
	}
	switch kindOf(schema) {
	case tree.Map:
		fields := map[string]any{}
		for _, name := range schema.List("required") {
			fields[name.Text] = leastOf(schema.Get("properties", name.Text))
		}
		return fields
	case tree.Int, tree.Float:
		return 1.0
	case tree.Bool:
		return true
	}
	return "trial"
}

// kindOf returns the first type that a schema allows, other than null.
func kindOf(schema *tree.Node) (kind tree.Kind) {
	for _, name := range append(slices.Clone(schema.List("type")), schema.Get("type")) {
		kind = cmp.Or(kind, tree.KindNamed(name.Str()))
	}
	return kind
}

// matching makes up a text that a regular expression is likely to match.
func matching(pattern string) string {
	var text func(re *syntax.Regexp) string
	text = func(re *syntax.Regexp) (all string) {
		switch re.Op {
		case syntax.OpLiteral:
			return string(re.Rune)
		case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
			return "a"
		case syntax.OpCharClass:
			if len(re.Rune) > 0 {
				return string(min(max(re.Rune[len(re.Rune)-2], 'a'), re.Rune[len(re.Rune)-1]))
			}
		case syntax.OpAlternate:
			return text(re.Sub[0])
		case syntax.OpRepeat:
			return strings.Repeat(text(re.Sub[0]), re.Min)
		case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
			for _, part := range re.Sub {
				all += text(part)
			}
		}
		return all
	}
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return pattern
	}
	return text(parsed)
}
