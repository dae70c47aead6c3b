package parity

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/base/textfmt"
	"github.com/chartpack/chartpack/internal/base/work"
	"github.com/chartpack/chartpack/internal/command/change"
	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/manifest/credential"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// Status is how a value of the old chart fares in the new one.
type Status string

const (
	// Kept means that each trial changed both charts alike.
	Kept Status = "kept"
	// Partly means that the new chart refuses some content, and takes the rest as the old one did.
	Partly Status = "partly"
	// Refused means that the new chart fails when the value is changed, and names it.
	Refused Status = "refused"
	// Differs means that the new chart ignores the value, does something else, or fails for another reason.
	Differs Status = "differs"
	// Idle means that no trial of the value changed the old chart's output.
	Idle Status = "idle"
)

// Verdict is the outcome of one value's trials.
type Verdict struct {
	Key    string `json:"key"`
	Status Status `json:"status"`
	// Counted marks a leaf of the old values.yaml that is not idle.
	Counted bool `json:"counted"`
	// Trial is the first that did not agree, and Detail says how.
	Trial  string `json:"trial,omitempty"`
	Detail string `json:"detail,omitempty"`

	// Failed lists the trials on which the charts differ.
	Failed []*Trial `json:"-"`
}

// Against returns a judge of the new chart. That chart takes the old one's versions, which a starter's templates may print.
func (e *Experiments) Against(current *helm.Chart) *Judge {
	old := e.Chart.Metadata()
	return &Judge{Old: e.Subject, New: NewSubject(current.WithVersions(old.Version, old.AppVersion), e.Release)}
}

// Verdicts runs the keys' trials on the new chart.
func (j *Judge) Verdicts(ctx context.Context, keys []*Key) ([]Verdict, error) {
	old, current, _, err := j.Pairs()
	if err != nil {
		return nil, fmt.Errorf("the new chart does not render: %w", err)
	}
	mask := MaskFor(old, current)
	passed, err := j.passInBatches(ctx, keys)
	if err != nil {
		return nil, err
	}
	verdicts := make([]Verdict, len(keys))
	return verdicts, work.InParallel(ctx, len(keys), func(i int) error {
		verdicts[i] = j.verdict(keys[i], passed, mask)
		verdicts[i].Detail = mask.Text(verdicts[i].Detail)
		return nil
	})
}

// MaskFor returns a mask that knows the snapshots' credentials.
func MaskFor(snapshots ...Snapshot) *change.Mask {
	mask := &change.Mask{}
	for _, o := range slices.Concat(snapshots...) {
		mask.Learn(o.Tree)
	}
	return mask
}

func (j *Judge) verdict(k *Key, passed map[*Trial]bool, mask *change.Mask) Verdict {
	v := Verdict{Key: k.Path.String(), Status: Idle}
	if len(k.Trials) == 0 {
		// No trial shows what it does, but the new chart may know better than to ignore it.
		if setting := (Setting{k.Path, k.samples()[0]}); !k.IsGroup() {
			if _, err := j.New.Render(setting); err != nil && isRefusalOf(err, setting) {
				v.Status, v.Detail = Refused, helmMessage(err)
			}
		}
		return v
	}
	v.Status, v.Counted = Kept, k.IsLeaf
	refusals := 0
	for _, trial := range k.Trials {
		var mismatches []Mismatch
		var err error
		if !passed[trial] {
			mismatches, err = j.Try(trial)
		}
		if k.Renames() {
			mismatches = j.withoutDrift(trial, mismatches)
		}
		switch {
		case err != nil && trial.Purpose == Together && !isRefusalOf(err, trial.Setting) && isRefusalOf(err, trial.Given...):
			// That is the other value's verdict.
		case err != nil && isRefusalOf(err, trial.Settings()...):
			if refusals++; v.Trial == "" {
				v.Trial, v.Detail = trial.String(), helmMessage(err)
			}
		case err != nil, len(mismatches) > 0:
			if v.Failed = append(v.Failed, trial); len(v.Failed) == 1 {
				v.Trial, v.Detail = trial.String(), describe(mismatches, err, mask)
			}
		case trial == k.Trials[0]:
			v.Status = Partly
		}
	}
	switch {
	case len(v.Failed) > 0:
		v.Status = Differs
	case refusals == 0:
		v.Status = Kept
	case v.Status != Partly:
		v.Status = Refused
	}
	return v
}

// withoutDrift drops the mismatches in fields that the charts disagree on by default.
// A new name reaches whatever mentions the old one, and the two charts need not mention it in the same places.
func (j *Judge) withoutDrift(t *Trial, mismatches []Mismatch) []Mismatch {
	_, _, pairs, _ := j.Pairs(t.Given...)
	partners := pairs.reversed()
	maps.Copy(partners, pairs)
	return slices.DeleteFunc(mismatches, func(m Mismatch) bool {
		partner := partners[m.Object]
		if partner == nil || len(m.Path) == 0 || m.Path[0].Key == "metadata" && len(m.Path) == 2 {
			return false
		}
		return !Same(m.Before, partner.View.At(Translate(m.Path, m.Object.View, partner.View)))
	})
}

// isRefusalOf reports whether a chart's own message names one of the settings, or a map that has it.
func isRefusalOf(err error, settings ...Setting) bool {
	if !strings.Contains(err.Error(), "execution error at") {
		return false
	}
	words := strings.FieldsFunc(helmMessage(err), func(r rune) bool { return strings.ContainsRune(" \n:,;\"", r) })
	return slices.ContainsFunc(settings, func(s Setting) bool {
		for length := range s.Key {
			if key := s.Key[:length+1]; slices.Contains(words, key.String()) || slices.Contains(words, tree.Keys(key...).String()) {
				return true
			}
		}
		return false
	})
}

// helmMessage leaves out the template's place, which Helm puts in front.
func helmMessage(err error) string {
	text := err.Error()
	if _, message, found := strings.Cut(text, "): "); found && strings.Contains(text, "execution error at") {
		text = message
	}
	return strings.Join(strings.Fields(text), " ")
}

const mostMismatchesShown = 2

func describe(mismatches []Mismatch, err error, mask *change.Mask) string {
	if err != nil {
		return "the new chart fails: " + helmMessage(err)
	}
	texts := make([]string, len(mismatches))
	for i, m := range mismatches {
		m.Old, m.New = mask.Tree(m.Old), mask.Tree(m.New)
		texts[i] = m.String()
	}
	text := strings.Join(texts[:min(len(texts), mostMismatchesShown)], "; ")
	if more := len(texts) - mostMismatchesShown; more > 0 {
		text += "; and " + textfmt.Count(more, "other field")
	}
	return text
}

func (m Mismatch) String() string {
	o := m.Object
	if o == nil {
		o = m.Becomes
	}
	switch {
	case len(m.Path) > 0 && isSecretData(o, m.Path):
		return fmt.Sprintf("%s: %s differs", o.Label(), m.Path)
	case len(m.Path) > 0:
		return fmt.Sprintf("%s: %s is %s, not %s", o.Label(), m.Path,
			brief(credential.Hide(m.Path, m.New)), brief(credential.Hide(m.Path, m.Old)))
	case m.Old == nil:
		return o.Label() + " is rendered only by the new chart"
	}
	return o.Label() + " is rendered only by the old chart"
}

func isSecretData(o *Object, path tree.Path) bool {
	return o.Kind == "Secret" && (path[0].Key == "data" || path[0].Key == "stringData")
}

func brief(content *tree.Node) string {
	const longest = 80
	if content == nil {
		return "absent"
	}
	text := []rune(tree.Flow(content))
	if len(text) > longest {
		return string(text[:longest]) + "…"
	}
	return string(text)
}
