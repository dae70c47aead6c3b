// Package handover reads a hand-written chart's templates, and finds the objects that the source can give instead.
//
// It translates no logic. What a template prints literally comes from the source, and the rest of its text moves
// into the config as it is. A template that it cannot account for, line by line, stays. It renders nothing.
//
//	parse tree → elements (lines.go) → documents → a patch against the source (merge.go) → what that reads (reads.go)
package handover

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/generate/differences"
	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/pkg/chart"
)

// Pair is an object of the source, and the old chart's object that stands for it.
type Pair struct {
	// Target selects Source in the config.
	Target string
	// Source is as the source builds it, before any naming.
	Source *object.Object
	Old    helm.Manifest
}

// Input is an old chart and its source.
type Input struct {
	// Files are the chart's.
	Files []helm.File
	// Rendered is all of the render that the old objects come from, in its order.
	Rendered []helm.Manifest
	// Source has all of the source's objects, and Home is its home namespace.
	Source []*object.Object
	Home   string
	Pairs  []Pair
}

// Decision says what becomes of a pair's template.
type Decision struct {
	Pair
	// Template is nil if the old template stays. Then Reason says why.
	Template *chart.Template
	Reason   string
	// Note is for the maintainer.
	Note string
}

// Result has a decision for each pair, and the chart's files without the documents that are handed over.
type Result struct {
	Decisions []Decision
	Files     []helm.File
}

// Templates returns the entries of the objects that are handed over.
func (r Result) Templates() []chart.Template {
	var templates []chart.Template
	for _, d := range r.Decisions {
		if d.Template != nil {
			templates = append(templates, *d.Template)
		}
	}
	return templates
}

// proposal is a decision on its way. It has a document while the object is to be handed over.
type proposal struct {
	*Decision
	document *document
	// used are the elements outside the document that its prelude repeats.
	used []*element
}

func (p *proposal) refuse(reason error) {
	*p.Decision, p.document = Decision{Pair: p.Pair, Reason: reason.Error()}, nil
}

// Read decides on each pair.
func Read(in Input) Result {
	result := Result{Decisions: make([]Decision, len(in.Pairs))}
	old, err := readChart(in.Files)
	source := &source{objects: in.Source, home: in.Home, owners: differences.NewOwners(in.Home, in.Source)}
	var proposals []*proposal
	for i, pair := range in.Pairs {
		result.Decisions[i].Pair = pair
		p, reason := &proposal{Decision: &result.Decisions[i]}, err
		if err == nil {
			reason = p.read(old, source, in.Rendered)
		}
		if proposals = append(proposals, p); reason != nil {
			p.refuse(reason)
		}
	}
	if result.Files = in.Files; err == nil {
		result.Files = old.without(proposals)
		nameFiles(proposals, result.Files)
	}
	return result
}

func (p *proposal) read(old *oldChart, source *source, rendered []helm.Manifest) error {
	if p.Source.GroupKind() == kinds.Secret {
		return errors.New("it is a Secret, whose data must not change")
	}
	d, err := old.documentOf(p.Old, rendered)
	if err != nil {
		return err
	}
	p.document = d
	if err := d.check(); err != nil {
		return err
	}
	body, hoisted, err := hoist(d.body)
	if err != nil {
		return err
	}
	if old.mayChangeUnseen(d, body) {
		return errors.New("a variable that it reads may be changed under another name")
	}
	p.Template = &chart.Template{Target: p.Target}
	if p.used, err = d.writeHead(p.Template, body, hoisted); err != nil {
		return err
	}
	changes, err := source.merge(body, p.Pair)
	if err != nil {
		return err
	}
	changes.writeTo(p.Template)
	reads, err := old.readsOf(p.Template)
	if err != nil {
		return err
	}
	// At its old path, a template keeps its name and its turn among the others.
	if reason := reads.needsOwnPath(old.mutated); reason != "" && !p.keepsPath() {
		return fmt.Errorf("%s, and shares its file", reason)
	}
	p.Note = old.noteOn(d)
	return nil
}

func (p *proposal) keepsPath() bool {
	return len(p.document.file.documents) == 1 && p.document.file.isSpent([]*proposal{p})
}

// nameFiles gives an object the path of its old template if that is free, so that tests which name it still find it.
func nameFiles(proposals []*proposal, files []helm.File) {
	taken := map[string]bool{}
	for _, file := range files {
		taken[strings.ToLower(file.Path)] = true
	}
	handed := slices.DeleteFunc(slices.Clone(proposals), func(p *proposal) bool { return p.document == nil })
	for _, p := range handed {
		taken[strings.ToLower(p.document.file.path)] = true
	}
	for _, p := range handed {
		name := p.document.file.path
		if !p.keepsPath() {
			stem := strings.TrimSuffix(name, path.Ext(name)) + "-" + strings.ToLower(p.Source.Kind)
			name = stem + ".yaml"
			for n := 2; taken[strings.ToLower(name)]; n++ {
				name = fmt.Sprintf("%s-%d.yaml", stem, n)
			}
		}
		taken[strings.ToLower(name)], p.Template.File = true, strings.TrimPrefix(name, "templates/")
	}
}
