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

// StandIn takes the place of the data that the consumer must supply.
const StandIn = "chartpack-stand-in"

type secretRule struct {
	target object.Target
	mode   string
}

// RuleOnSecrets decides what becomes of the Secrets that match. A later rule wins.
func (e *Editor) RuleOnSecrets(text, mode string) error {
	if mode != Keep && mode != Value && mode != Omit {
		return fmt.Errorf("secrets: %s has the mode %q; use keep, value or omit", text, mode)
	}
	target, matched, err := e.target(text)
	if err != nil {
		return fmt.Errorf("secrets: %w", err)
	}
	if !slices.ContainsFunc(matched, isSecret) {
		return fmt.Errorf("secrets: %s matches %s, which is no Secret; write Secret/NAME", text, matched[0])
	}
	e.secrets = append(e.secrets, secretRule{target, mode})
	return nil
}

func isSecret(o *object.Object) bool { return o.GroupKind() == kinds.Secret }

// SecretMode returns the ruling on o, or "" if there is none.
func (e *Editor) SecretMode(o *object.Object) string {
	for _, rule := range slices.Backward(e.secrets) {
		if isSecret(o) && rule.target.Matches(o) {
			return rule.mode
		}
	}
	return ""
}

// HoldsData reports whether o is a Secret that is more than an empty placeholder.
func HoldsData(o *object.Object) bool {
	return isSecret(o) && slices.ContainsFunc(secretData(o), isFilled)
}

func secretData(o *object.Object) []tree.Field {
	return slices.Concat(o.Tree.Entries("data"), o.Tree.Entries("stringData"))
}

func isFilled(field tree.Field) bool { return field.Value.Kind != tree.Null && field.Value.Text != "" }

// HasStandIns reports whether o is a Secret whose data the consumer supplies.
func HasStandIns(o *object.Object) bool {
	return isSecret(o) && slices.ContainsFunc(o.Tree.Entries("stringData"), func(f tree.Field) bool { return f.Value.Text == StandIn })
}

func withStandIns(o *object.Object) *object.Object {
	root := o.Tree
	for _, field := range secretData(o) {
		if isFilled(field) {
			root = root.With(nil, "data", field.Key).With(tree.NewString(StandIn), "stringData", field.Key)
		}
	}
	if root != o.Tree && len(root.Entries("data")) == 0 {
		root = root.With(nil, "data")
	}
	// An exported Secret repeats its data here.
	return o.WithTree(root.With(nil, "metadata", "annotations", chartmeta.LastApplied))
}
