package takeover

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/command/parity"
	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/manifest/credential"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// openBaseline finds the values that the old chart requires. They go into the config, so given content is disguised.
func (t *takeover) openBaseline(ctx context.Context) (err error) {
	opts := parity.Options{Release: releaseMark, Namespace: t.home, Values: t.Values, Folder: t.Folder}
	if t.baseline, err = parity.Open(ctx, t.Old, opts); err != nil || len(t.Values) == 0 {
		return err
	}
	variants, err := t.baseline.Variants(ctx)
	if err != nil {
		return err
	}
	t.usual = &view{Variant: variants[0]}
	required, err := tree.FromValue(t.baseline.Required())
	if err != nil {
		return err
	}
	given, err := tree.FromValue(t.Values)
	if err != nil {
		return err
	}
	required.Rewrite(func(path tree.Path, n *tree.Node) (*tree.Node, bool) {
		if n.Kind >= tree.Map || !tree.Equal(n, given.At(path)) {
			return n, true
		}
		mayBeCredential := len(credential.At(path, n)) > 0 || credential.LooksGenerated(n.Text) ||
			slices.ContainsFunc(path, func(step tree.Step) bool { return credential.RoleOf(step.Key) >= credential.Key })
		for _, content := range t.disguises(n, mayBeCredential) {
			if disguised := required.Set(path, content); t.renders(disguised) {
				required = disguised
				return n, true
			}
		}
		if mayBeCredential && !t.isChoice(n.Text) && !strings.Contains(strings.ToLower(n.Text), "example") {
			err = fmt.Errorf("the config needs content for %s, which may be a credential, and the old chart refuses made-up content; "+
				"give it a valid one that has the word example", path)
		}
		return n, true
	})
	if err != nil {
		return err
	}
	// From here on, nothing sees what was given.
	opts.Values = helm.AsValues(required)
	t.baseline, err = parity.Open(ctx, t.Old, opts)
	return err
}

func (t *takeover) renders(values *tree.Node) bool {
	opts := t.optionsOf(t.usual, t.release, helm.AsValues(values))
	opts.SkipSchema = false
	_, err := t.repeatable.Render(opts)
	return err == nil
}

// isChoice reports whether the old chart names the text itself, as an enum or a comparison does.
func (t *takeover) isChoice(text string) bool {
	return slices.ContainsFunc(t.Old.Files(), func(f helm.File) bool { return bytes.Contains(f.Data, []byte(`"`+text+`"`)) })
}

var (
	// prefix is a URL's scheme, or what says which kind of token it is.
	prefix       = regexp.MustCompile(`^[a-z]{2,8}(://|[-_])`)
	smallLetters = regexp.MustCompile(`[^\PL\p{Lu}]`)
	capitals     = regexp.MustCompile(`\p{Lu}`)
	digits       = regexp.MustCompile(`\pN`)
)

// disguises keep only what a schema tends to check: a text's length and punctuation, and if need be its prefix.
func (t *takeover) disguises(n *tree.Node, mayBeCredential bool) []*tree.Node {
	switch {
	case (n.Is(tree.Int) || n.Is(tree.Float)) && mayBeCredential:
		return []*tree.Node{tree.NewInt(1)}
	case !n.Is(tree.String), !mayBeCredential && t.isChoice(n.Text):
		return []*tree.Node{n}
	}
	disguise := func(text string) string {
		return digits.ReplaceAllString(capitals.ReplaceAllString(smallLetters.ReplaceAllString(text, "a"), "A"), "1")
	}
	start := prefix.FindString(n.Text)
	return []*tree.Node{tree.NewString(disguise(n.Text)), tree.NewString(start + disguise(n.Text[len(start):]))}
}
