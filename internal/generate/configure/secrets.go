package configure

import (
	"fmt"
	"slices"

	"github.com/chartpack/chartpack/internal/helm/chartmeta"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// What becomes of a Secret's data.
const (
	Keep  = "keep"
	Value = "value"
	Omit  = "omit"
)

// PlaceholderValue takes the place of the data that the consumer must supply.
const PlaceholderValue = "chartpack-stand-in"

type secretRule struct {
	target object.Target
	mode   string
}

// SetSecretMode decides what becomes of the Secrets that match. A later rule wins.
func (e *Editor) SetSecretMode(text, mode string) error {
	if mode != Keep && mode != Value && mode != Omit {
		return fmt.Errorf("secrets: %s has the mode %q; use keep, value or omit", text, mode)
	}
	target, matched, err := e.target(text)
	if err != nil {
		return fmt.Errorf("secrets: %w", err)
	}
	if !slices.ContainsFunc(matched, isSecret) {
		return fmt.Errorf("secrets: %s matches %s, which is not a Secret; write Secret/NAME", text, matched[0])
	}
	e.secrets = append(e.secrets, secretRule{target, mode})
	return nil
}

func isSecret(o *object.Object) bool { return o.GroupKind() == kinds.Secret }

// SecretMode returns the mode of o, or "" if there is none.
func (e *Editor) SecretMode(o *object.Object) string {
	for _, rule := range slices.Backward(e.secrets) {
		if isSecret(o) && rule.target.Matches(o) {
			return rule.mode
		}
	}
	return ""
}

// HasData reports whether o is a Secret that is more than an empty placeholder.
func HasData(o *object.Object) bool {
	return isSecret(o) && slices.ContainsFunc(secretData(o), isFilled)
}

func secretData(o *object.Object) []tree.Field {
	return slices.Concat(o.Tree.Entries("data"), o.Tree.Entries("stringData"))
}

func isFilled(field tree.Field) bool { return field.Value.Kind != tree.Null && field.Value.Text != "" }

// HasPlaceholderValues reports whether o is a Secret whose data the consumer supplies.
func HasPlaceholderValues(o *object.Object) bool {
	return isSecret(o) && slices.ContainsFunc(o.Tree.Entries("stringData"), func(f tree.Field) bool { return f.Value.Text == PlaceholderValue })
}

func withPlaceholderValues(o *object.Object) *object.Object {
	root := o.Tree
	for _, field := range secretData(o) {
		if isFilled(field) {
			root = root.With(nil, "data", field.Key).With(tree.NewString(PlaceholderValue), "stringData", field.Key)
		}
	}
	if root != o.Tree && len(root.Entries("data")) == 0 {
		root = root.With(nil, "data")
	}
	// An exported Secret repeats its data here.
	return o.WithTree(root.With(nil, "metadata", "annotations", chartmeta.LastApplied))
}
