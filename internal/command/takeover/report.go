package takeover

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/base/textfmt"
	"github.com/chartpack/chartpack/internal/command/change"
	"github.com/chartpack/chartpack/internal/command/chartref"
	"github.com/chartpack/chartpack/internal/command/diff"
	"github.com/chartpack/chartpack/internal/command/parity"
	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// Report is what the maintainer has to settle before the old chart goes.
type Report struct {
	Drift []Drift `json:"drift"`
	// OnlyInChart are the objects that the starter now renders by default, and OnlyInSource those that a release gains.
	OnlyInChart  []string `json:"onlyInChart"`
	OnlyInSource []string `json:"onlyInSource"`
	// ToCheck is the drift that may stop the application, or that keeps a value from acting.
	ToCheck []string `json:"toCheck"`
	// Blockers say why a release of the old chart cannot upgrade as it is.
	Blockers []string       `json:"blockers"`
	Parity   *parity.Report `json:"parity"`
}

// Drift is how an object of the old chart differs from its partner in the source.
type Drift struct {
	// Object is the source's, and Was the old chart's.
	Object string         `json:"object"`
	Was    string         `json:"was"`
	Fields []change.Field `json:"fields"`
}

var anyRelease = strings.NewReplacer(releaseMark, "RELEASE", namespaceMark, "NAMESPACE")

func (l *learner) report(ctx context.Context, plan *Plan, judge *parity.Judge, verdicts map[*parity.Key]parity.Verdict) (r *Report, err error) {
	l.Progress("comparing the two charts")
	r = &Report{Drift: []Drift{}, OnlyInChart: []string{}, OnlyInSource: []string{}, ToCheck: []string{}, Blockers: []string{}}
	inOrder := make([]parity.Verdict, len(l.old.Keys))
	for i, k := range l.old.Keys {
		inOrder[i] = verdicts[k]
	}
	// People know a release by the chart's name, and not by the one that the experiments used.
	name, namespace := l.Old.Metadata().Name, l.Built.HomeNamespace
	if r.Parity, err = judge.Report(l.old.Keys, inOrder); err != nil {
		return nil, err
	}
	for i, w := range r.Parity.Workloads {
		r.Parity.Workloads[i].Workload, r.Parity.Workloads[i].Detail = anyRelease.Replace(w.Workload), anyRelease.Replace(w.Detail)
	}
	for i, v := range r.Parity.Values {
		r.Parity.Values[i].Detail = anyRelease.Replace(v.Detail)
	}
	r.Parity.Old, r.Parity.New = name, plan.Result.Chart.Name
	if err := l.addDrift(r, judge.Old.Under(name, namespace), judge.New.Under(name, namespace)); err != nil {
		return nil, err
	}
	r.ToCheck = append(r.ToCheck, slices.Concat(l.untoldNames(), l.hashedNames(), l.staleDefaults(), l.fixedNamespaces(), l.lostLogic())...)
	if copies := l.starter.copies; len(copies) > 0 {
		r.ToCheck = append(r.ToCheck, fmt.Sprintf("the starter keeps a copy of %s, for objects that only the old chart has and that cannot be cut out; "+
			"it does not follow the source, so add those objects to the source or to a feature when you can", textfmt.List(copies, "and")))
	}
	r.Blockers, err = l.blockers(ctx, plan)
	for _, workload := range r.Parity.Workloads {
		if !workload.Kept {
			r.Blockers = append(r.Blockers, workload.Workload+": "+workload.Detail+". Correct its entries under naming.")
		}
	}
	return r, err
}

func (l *learner) addDrift(r *Report, oldChart, newChart *parity.Subject) error {
	old, err := oldChart.Render()
	if err != nil {
		return err
	}
	current, err := newChart.Render()
	if err != nil {
		return err
	}
	oldOf := l.base.Follow(old)
	for _, o := range l.base {
		p, was := l.partnerOf[o], oldOf[o]
		if was == nil {
			continue
		}
		if p == nil && current.TwinOf(was) == nil {
			r.ToCheck = append(r.ToCheck, fmt.Sprintf("an upgrade deletes %s, which only the old chart has: it could not be cut out of %s; "+
				"add it to the source, or give it a template of its own in the starter", was.Label(), was.Template))
		} else if p == nil {
			r.OnlyInChart = append(r.OnlyInChart, was.Label())
		} else if now := (parity.Snapshot{p.Object}).Follow(current)[p.Object]; now != nil {
			if fields := parity.Drift(was, now, [2]parity.Snapshot{old, current}); len(fields) > 0 {
				for i, field := range fields {
					if l.mayShowRequired(field) {
						fields[i].Old = tree.NewString(change.Hidden)
					}
				}
				r.Drift = append(r.Drift, Drift{p.target, was.Label(), fields})
			}
		}
	}
	for _, p := range l.sourceOnly {
		// The old chart's crds/ folder is in no render.
		if !p.IsCRD() || !slices.ContainsFunc(l.Old.Files(), func(f helm.File) bool {
			return strings.Contains(f.Path, "crds/") && bytes.Contains(f.Data, []byte(p.Name))
		}) {
			r.OnlyInSource = append(r.OnlyInSource, p.target)
		}
	}
	return nil
}

// failingRules are the rules of diff under which an upgrade fails, or loses data.
var failingRules = []string{
	"immutable-field", "strategy-change", "repeated-item", "hook-now-managed", "crd-removed", "crd-layout", "crd-version-removed",
	"value-required", "values-refused", "account-lingers", "shared-merge-key",
}

// blockers asks diff what the API server or Helm would refuse.
func (l *learner) blockers(ctx context.Context, plan *Plan) ([]string, error) {
	built, err := chartref.FromBuild(ctx, plan.Result, nil, l.Fetch)
	if err != nil {
		return nil, err
	}
	opts := diff.Options{Release: releaseMark, Namespace: l.Built.HomeNamespace, Values: helm.AsValues(l.old.Release.Values)}
	upgrade, err := diff.Compare(ctx, diff.Side{Charts: []chartref.Pair{{Chart: l.Old}}}, diff.Side{Charts: []chartref.Pair{built}}, opts)
	if err != nil {
		return nil, err
	}
	blockers := []string{}
	for _, f := range upgrade.Charts[0].Breaking {
		if f.LosesData || slices.Contains(failingRules, f.Rule) {
			text := anyRelease.Replace(f.String())
			if f.Rule == "immutable-field" {
				text += " To keep the old content, put it in the source, or under naming.fields if it follows the release."
			}
			blockers = append(blockers, text)
		}
	}
	return blockers, nil
}

// Text formats the drift and the values. ToCheck and Blockers are for warnings.
func (r *Report) Text(colour bool) string {
	page := &change.Page{Colour: colour}
	if len(r.Drift) > 0 {
		page.Heading("Drift, from the old chart to the source, which wins")
	}
	for _, drift := range r.Drift {
		page.Linef(change.Yellow, "  ~ %s (was %s)", drift.Object, drift.Was)
		page.Fields("      ", drift.Fields)
	}
	list := func(heading string, style change.Style, entries []string) {
		if len(entries) > 0 {
			page.Heading(heading)
		}
		for _, entry := range entries {
			page.Linef(style, "  %s", entry)
		}
	}
	list("Only in the source, so releases gain them", change.Green, r.OnlyInSource)
	list("Only in the old chart, and now in the starter", change.Plain, r.OnlyInChart)
	r.Parity.Write(page, false)
	return page.String()
}
