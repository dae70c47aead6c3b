package rules

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/generate/bind"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// followSecretNames binds the names of the source's Secrets. It runs after the other rules, so that
// a setting which contains a name, such as a container's args, keeps the source's content as its default.
func (b *binder) followSecretNames() {
	b.checkHashedNames()
	if !slices.ContainsFunc(b.Drafts, func(d *Draft) bool { return d.newName != "" }) {
		return
	}
	for _, d := range b.Drafts {
		if d.IsCRD() {
			continue
		}
		for i, variant := range d.Variants {
			variant.Tree.Rewrite(func(path tree.Path, n *tree.Node) (*tree.Node, bool) {
				if n.Is(tree.String) {
					b.followSecretName(d, i, slices.Clone(path), n.Text)
				}
				return n, true
			})
		}
	}
}

func (b *binder) followSecretName(d *Draft, variant int, path tree.Path, source string) {
	o := d.Variants[variant]
	whole, words := b.configNamedAt(o, path, source), b.secretWords(o, path, source)
	if whole != nil && whole.newName != "" {
		words = []secretWord{{whole, 0, len(source)}}
	}
	for _, part := range b.namingParts(o, path, source) {
		if part.Name == nil || slices.ContainsFunc(words, func(word secretWord) bool { return word.start == part.Start }) {
			continue
		}
		if secret := b.draftOf(part.Name); secret != nil && secret.newName != "" {
			words = append(words, secretWord{secret, part.Start, part.End + len(secret.Name) - len(secret.BaseName)})
		}
	}
	if len(words) == 0 {
		return
	}
	moving := b.nameSpans(o, path, source)
	var spans []bind.Span
	var renamed []bind.Expr
	for _, word := range words {
		name := source[word.start:word.end]
		own := b.textOf(name)
		if i := slices.IndexFunc(moving, func(span bind.Span) bool { return span.Start == word.start && span.End <= word.end }); i >= 0 {
			own = bind.Splice(name, []bind.Span{{End: moving[i].End - word.start, Parts: moving[i].Parts}}).Expr()
		}
		parts := bind.Text{{Expr: bind.Or(word.secret.newName, own), IsName: word.secret.hasPlainName()}}
		renamed = append(renamed, word.secret.newName)
		if word.secret.isImmutable() && b.Plain == nil {
			suffix := b.helpers.Include("suffix", bind.Root, bind.Quote(word.secret.checksumKey))
			parts, renamed = append(parts, bind.Part{Expr: suffix, IsName: true}), append(renamed, suffix)
		}
		spans = append(spans, bind.Span{Start: word.start, End: word.end, Parts: parts})
	}
	offsets, _ := b.Finder.Find(o, path, source)
	for _, offset := range offsets {
		spans = append(spans, bind.Span{Start: offset, End: offset + len(b.Home), Parts: releaseNamespace()})
	}
	text := bind.Splice(source, slices.Concat(spans, b.variableSpans(source), moving))

	// The tree takes the name only where no rule but bindStrings has been.
	earlier := b.bindString(o, path, tree.NewString(source))
	if tree.Equal(d.trees[variant].At(path), earlier) {
		d.trees[variant] = d.trees[variant].Set(path, text.Node())
		return
	}
	before := bind.Quote(source)
	if bound, ok := earlier.Binding.(bind.Text); ok {
		before = bound.Expr()
	}
	step := bind.Call("list", b.helpers.Name("replaceText"), bind.And(bind.Or(renamed...), bind.Call("list", bind.Quote(path.String()), before, text.Expr())))
	// It goes first, as other steps move the items of lists.
	if !slices.Contains(d.steps, step) {
		d.steps = slices.Insert(d.steps, 0, step)
	}
}

// secretWord is the name of a Secret within a string.
type secretWord struct {
	secret     *Draft
	start, end int
}

var (
	// flagWithValue matches --flag=value and --flag value, also in a shell's command line.
	flagWithValue = regexp.MustCompile(`(?i)(?:^|\s)(--?[\w.-]*secret[\w.-]*)(?:=| +)["']?([^\s"';-][^\s"';]*)`)
	// besideTheName matches what is about a Secret, but does not take its name.
	besideTheName = regexp.MustCompile(`(?i)(namespaces?|[-_.]ns|keys?|paths?|files?|dir|labels?|selector|type|prefix|suffix)$`)
)

func isNamedForSecret(name string) bool {
	return strings.Contains(strings.ToLower(name), "secret") && !besideTheName.MatchString(name)
}

// secretWords finds Secrets' names in the value of a flag, variable or annotation that is named for a secret.
func (b *binder) secretWords(o *object.Object, path tree.Path, text string) []secretWord {
	last := path[len(path)-1]
	switch {
	case last.InList && slices.Contains([]string{"args", "command"}, path.KeyAt(1)):
		if last.Index > 0 {
			flag := o.Tree.At(path[:len(path)-1]).Items[last.Index-1].Text
			if strings.HasPrefix(flag, "-") && !strings.ContainsAny(flag, "= ") && isNamedForSecret(flag) && !strings.HasPrefix(text, "-") {
				return b.secretsListed(o, text, 0)
			}
		}
		var words []secretWord
		for _, at := range flagWithValue.FindAllStringSubmatchIndex(text, -1) {
			if isNamedForSecret(text[at[2]:at[3]]) {
				words = append(words, b.secretsListed(o, text[at[4]:at[5]], at[4])...)
			}
		}
		return words
	case last.Key == "value" && path.KeyAt(2) == "env" && isNamedForSecret(o.Tree.At(path[:len(path)-1]).Str("name")),
		path.KeyAt(1) == "annotations" && isNamedForSecret(last.Key):
		return b.secretsListed(o, text, 0)
	}
	return nil
}

// secretsListed reads [NAMESPACE/]NAME,... that stands at offset.
func (b *binder) secretsListed(o *object.Object, list string, offset int) []secretWord {
	var words []secretWord
	for item := range strings.SplitSeq(list, ",") {
		namespace, name, qualified := strings.Cut(item, "/")
		if !qualified {
			name = item
		}
		// $(POD_NAMESPACE) is the pod's own.
		if !qualified || strings.HasPrefix(namespace, "$(") {
			namespace = cmp.Or(o.Namespace, b.Home)
		}
		end := offset + len(item)
		if secret := b.find(kinds.Secret, namespace, name); secret != nil && secret.newName != "" && namespace != "" {
			words = append(words, secretWord{secret, end - len(name), end})
		}
		offset = end + 1
	}
	return words
}
