package takeover

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/base/textfmt"
	"github.com/chartpack/chartpack/internal/base/work"
	"github.com/chartpack/chartpack/internal/command/handover"
	"github.com/chartpack/chartpack/internal/command/parity"
	"github.com/chartpack/chartpack/internal/generate/findings"
	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/pkg/chart"
)

// mostRounds bounds the time that a chart takes whose faults show one after another.
const mostRounds = 6

func follows(p *pair) bool { return p.stays == "" }

// handOver returns the chart that generates the most and agrees with the old one, and its trials. At worst that is held.
func (t *takeover) handOver(ctx context.Context, held *attempt) (*attempt, *parity.Report, error) {
	for _, p := range t.pairs {
		switch {
		case t.InPlace:
			p.stays = "the chart stays in place"
		case p.old.IsCRD():
			p.stays = whyCRDStays(p)
		}
	}
	for range mostRounds {
		files, templates := t.propose(held.files)
		handed := t.pairsWhere(follows)
		if len(handed) == 0 {
			break
		}
		t.Progress("handing over " + textfmt.Count(len(handed), "object"))
		tried, err := t.build(ctx, files, templates)
		if ctx.Err() != nil {
			return nil, nil, ctx.Err()
		}
		if err != nil {
			reason, _, _ := strings.Cut(err.Error(), "\n")
			t.takeBack("the chart does not build without it: "+reason, func(p *pair) bool { return mentions(err.Error(), p) })
			continue
		}
		if t.takeBackFindings(held, tried) {
			continue
		}
		trials, err := t.compare(ctx, tried)
		if err != nil || len(trials.Disagreements) == 0 {
			return tried, trials, err
		}
		t.takeBackDisagreements(trials.Disagreements)
	}
	for _, p := range t.pairs {
		p.stays = cmp.Or(p.stays, "the trials did not settle")
	}
	t.Progress("comparing the two charts")
	trials, err := t.compare(ctx, held)
	return held, trials, err
}

// compare tries each value that a changed template reads, and compares whole renders of the releases and values files.
func (t *takeover) compare(ctx context.Context, a *attempt) (*parity.Report, error) {
	trials, err := t.baseline.Compare(ctx, parity.Candidate{Chart: a.chart}, parity.Scope{OnlyChanged: true})
	if err != nil {
		return nil, err
	}
	for _, added := range trials.Added {
		trials.Disagreements = append(trials.Disagreements, parity.Disagreement{
			Object: object.ID{Kind: path.Base(path.Dir(added))}, Trial: "the defaults", Detail: "only the new chart has " + added,
		})
	}
	return trials, nil
}

// propose reads the templates of the pairs that may still follow the source, and returns what replaces them.
func (t *takeover) propose(files []helm.File) ([]helm.File, []chart.Template) {
	templated := t.pairsWhere(func(p *pair) bool { return follows(p) && !p.old.isInCRDFolder() })
	input := handover.Input{Files: files, Source: t.source, Home: t.home}
	// Each file's objects come from one render, which is the one that shows the most of them.
	views := map[string]*view{}
	for _, o := range t.old {
		from := func(v *view) []helm.Manifest {
			return slices.DeleteFunc(slices.Clone(v.manifests), func(m helm.Manifest) bool { return m.Source != o.Source })
		}
		if known := views[o.Source]; known == nil || t.isPaired(o) && len(from(o.view)) > len(from(known)) {
			views[o.Source] = o.view
			others := slices.DeleteFunc(input.Rendered, func(m helm.Manifest) bool { return m.Source == o.Source })
			input.Rendered = slices.Concat(others, from(o.view))
		}
	}
	var asked []*pair
	for _, p := range templated {
		i := slices.IndexFunc(input.Rendered, func(m helm.Manifest) bool { return m.Source == p.old.Source && m.ID == p.old.ID })
		if i < 0 {
			p.stays = "no render shows it with the other objects of its template"
			continue
		}
		asked, input.Pairs = append(asked, p), append(input.Pairs, handover.Pair{Target: p.target, Source: p.source, Old: input.Rendered[i]})
	}
	result := handover.Result{Files: files}
	// Templates may be anyone's, and to keep them is always right.
	if err := work.Recovering(func() error { result = handover.Read(input); return nil }); err != nil {
		t.checkf("the templates stay, as reading them failed; please report this: %v", err)
		t.keep("reading the templates failed", func(p *pair) bool { return slices.Contains(asked, p) })
	}
	for _, decision := range result.Decisions {
		if decision.Template != nil && hasCredential(decision.Template) {
			t.keep("it may have a credential, which the config must not get", func(p *pair) bool { return p.target == decision.Target })
			return t.propose(files)
		}
	}
	for i, decision := range result.Decisions {
		if decision.Template == nil {
			asked[i].stays = decision.Reason
		} else if file := decision.Template.File; file != "" {
			asked[i].newFile = "templates/" + file
		}
		asked[i].note = decision.Note
	}
	return t.withoutMovedCRDs(result.Files), result.Templates()
}

// takeBack keeps the templates of the pairs that are to blame. If it is not known which, CRDs go first, and then all.
func (t *takeover) takeBack(reason string, isToBlame func(*pair) bool) {
	for _, suspect := range []func(*pair) bool{isToBlame, func(p *pair) bool { return p.old.IsCRD() }, follows} {
		if t.keep(reason, suspect) {
			return
		}
	}
}

func (t *takeover) keep(reason string, which func(*pair) bool) bool {
	kept := t.pairsWhere(func(p *pair) bool { return follows(p) && which(p) })
	for _, p := range kept {
		p.stays = reason
	}
	return len(kept) > 0
}

// takeBackFindings acts on the errors that handing over has brought, and on CRDs that would leave crds/.
func (t *takeover) takeBackFindings(held, tried *attempt) (changed bool) {
	unexplained := ""
	for _, f := range tried.Findings {
		isNew := !slices.ContainsFunc(held.Findings, func(old chart.Finding) bool { return old.Code == f.Code && old.Target == f.Target })
		reason := "it would bring the finding " + f.Code
		switch {
		case f.Code == "crd-stays-template":
			changed = t.keep("it names the namespace, which cannot follow the release in crds/",
				func(p *pair) bool { return p.old.isInCRDFolder() && p.isTarget(f.Target) }) || changed
		case f.Level != string(findings.Error) || !isNew:
		case t.keep(reason, func(p *pair) bool { return p.isTarget(f.Target) }):
			changed = true
		default:
			unexplained = reason
		}
	}
	if !changed && unexplained != "" {
		t.takeBack(unexplained, func(*pair) bool { return false })
	}
	return changed || unexplained != ""
}

func (t *takeover) takeBackDisagreements(all []parity.Disagreement) {
	changed := false
	for _, d := range all {
		// The kind is empty where a template fails.
		changed = t.keep(disagreement(d), func(p *pair) bool {
			isOfKind := d.Object.Kind == "" || d.Object.Kind == p.old.Kind
			if d.Template != "" {
				return isOfKind && p.old.file() == d.Template
			}
			return d.Object.Kind == p.old.Kind || d.NewTemplate != "" && d.NewTemplate == p.newFile
		}) || changed
	}
	if !changed {
		t.takeBack(disagreement(all[0]), func(p *pair) bool { return mentions(all[0].Detail, p) })
	}
}

func disagreement(d parity.Disagreement) string {
	return anyRelease("the charts would differ with " + d.Trial + ": " + d.Detail)
}
