package reach

import (
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/base/textfmt"
	"github.com/chartpack/chartpack/internal/generate/bind"
	"github.com/chartpack/chartpack/internal/generate/findings"
	"github.com/chartpack/chartpack/internal/generate/naming"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// reference is a field of one part that names another, or the Secret that a controller writes for that.
type reference struct {
	holder, named *part
	path          tree.Path
	id            object.ID
	// isSourceText means that the holder has the field from the source.
	isSourceText bool
}

// isOpen reports whether the source's text names what hand-written text renders.
func (r reference) isOpen() bool { return r.isSourceText && r.named.isHeld() }

func (r reference) subject() string {
	return r.holder.Target + " " + byName(r.holder.Tree, r.path).String()
}

func (c *checker) findReferences() {
	known := slices.Clone(c.Off)
	for _, p := range c.parts {
		if p.Source != nil {
			known = append(known, p.Object)
		}
	}
	for _, holder := range c.parts {
		for _, place := range naming.Dangling(known, []*object.Object{holder.Object}, c.Namespace) {
			path, _ := tree.ParsePath(place.Path) // It was spelled from one.
			r := reference{holder: holder, named: c.partCalled(place.Named), path: path, id: place.Named}
			r.isSourceText = holder.isFromSource(path) && tree.Equal(holder.Named.Tree.At(path), holder.Tree.At(path))
			if r.named != nil {
				c.references = append(c.references, r)
			} else if r.isSourceText {
				c.found = append(c.found, findings.DanglingReference.About(holder.Source, r.subject(),
					"%s names "+r.id.String()+", which the chart does not render by default").
					Fix("give it the condition of that object's template, as if under templates"))
			}
		}
	}
}

func (c *checker) partCalled(id object.ID) *part {
	for _, p := range c.parts {
		isThere := id.Namespace == p.Namespace || id.Namespace == "" && p.Namespace == c.Namespace
		if isThere && p.Source != nil && (p.GroupKind() == id.GroupKind() && p.BaseName == id.Name ||
			id.Kind == kinds.Secret && slices.Contains(kinds.WrittenSecrets(p.Object), id.Name)) {
			return p
		}
	}
	return nil
}

// userOf returns a held workload that runs as the account of a reference, or nil.
func (c *checker) userOf(r reference) *part {
	for _, p := range c.parts {
		if spec := c.podSpec(p); r.id.Kind == kinds.ServiceAccount && spec != nil && p.isHeld() && p != r.holder &&
			!p.isFromSource(spec.Key("serviceAccountName")) && p.Tree.At(spec).Str("serviceAccountName") == r.id.Name {
			return p
		}
	}
	return nil
}

// nameIn returns the name that a reference should have in a trial, or "" if there is no such object.
// An account is the one that the pods run as, which users may bring themselves.
func (c *checker) nameIn(t *trial, r reference) string {
	if user := c.userOf(r); user != nil && t.bySlot[user.slot] != nil {
		workload, _ := kinds.AsWorkloadAmong(user.Object, c.Workloads)
		return workload.Account(t.bySlot[user.slot])
	}
	o := t.bySlot[r.named.slot]
	switch {
	case o == nil:
		return ""
	case o.Kind == r.id.Kind:
		return o.Name
	}
	return strings.Join(kinds.WrittenSecrets(o), " ")
}

// isBroken reports whether the holder is there in a trial, and does not name what it should.
func (c *checker) isBroken(t *trial, r reference) bool {
	field, name := t.at(r.holder, r.path), c.nameIn(t, r)
	if field == nil {
		return false
	}
	if name != "" {
		return !hasName(field.Text, name)
	}
	// Where the starter still names it too, its users bring their own.
	return (r.holder.Entry == nil || r.holder.Entry.If == "") && !slices.ContainsFunc(c.references, func(other reference) bool {
		return other.id == r.id && !other.isSourceText && hasName(t.at(other.holder, other.path).Str(), r.id.Name)
	})
}

func hasName(text, name string) bool {
	const inWord = textfmt.Alphanumeric + "-_"
	parts := strings.Split(text, name)
	for i, before := range parts[:len(parts)-1] {
		if strings.TrimRight(before, inWord) == before && strings.TrimLeft(parts[i+1], inWord) == parts[i+1] {
			return true
		}
	}
	return false
}

// switchesThatBreak returns the trials of the single switches that break a reference when they are off.
func (c *checker) switchesThatBreak(candidates []candidate) []*trial {
	if len(candidates) == 0 || c.ctx.Err() != nil {
		return nil
	}
	t, half := c.try(candidates, asOff), len(candidates)/2
	// One switch may hide what another does.
	mayBreak := t == nil || slices.ContainsFunc(c.references, func(r reference) bool { return r.isOpen() && c.nameIn(t, r) != r.id.Name })
	switch {
	case !mayBreak || half == 0 && t == nil:
		return nil
	case half == 0:
		return []*trial{t}
	}
	return append(c.switchesThatBreak(candidates[:half]), c.switchesThatBreak(candidates[half:])...)
}

func (c *checker) checkReferences() {
	trials := slices.Clone(c.marked)
	if slices.ContainsFunc(c.references, reference.isOpen) {
		trials = append(trials, c.switchesThatBreak(c.candidates(asOff))...)
	}
	if c.other != nil {
		trials = append(trials, c.other)
	}
	conditions := map[*part][]*trial{}
	for _, r := range c.references {
		switch {
		case r.isOpen():
			c.checkRenames(r, slices.DeleteFunc(slices.Clone(trials), func(t *trial) bool { return c.nameIn(t, r) == "" }))
			for _, t := range trials {
				if t.shape == asOff && c.nameIn(t, r) == "" && c.isBroken(t, r) && !slices.Contains(conditions[r.holder], t) {
					conditions[r.holder] = append(conditions[r.holder], t)
				}
			}
		case !r.isSourceText && !r.named.isHeld() && c.other != nil && c.isBroken(c.other, r):
			c.found = append(c.found, findings.DanglingReference.About(r.named.Source, r.named.Target,
				"the template of "+r.holder.Kind+"/"+r.holder.Name+" does not have the name that other releases give %s").
				Fix("give that the template's pattern under naming.names, or list it under naming.fixed"))
		}
	}
	for _, p := range c.parts {
		if len(conditions[p]) > 0 {
			c.needsCondition(p, conditions[p])
		}
	}
}

func (c *checker) checkRenames(r reference, trials []*trial) {
	broken := slices.DeleteFunc(slices.Clone(trials), func(t *trial) bool { return !c.isBroken(t, r) })
	if len(broken) == 0 {
		return
	}
	texts := written(r.named.Template, "(?:name|secretName)")
	if user := c.userOf(r); user != nil {
		texts = append(written(user.Template, "serviceAccountName"), texts...)
	}
	renaming := slices.DeleteFunc(trials, func(t *trial) bool { return c.nameIn(t, r) == r.id.Name })
	text := c.textFor(texts, renaming, func(t *trial) *tree.Node { return tree.NewString(c.nameIn(t, r)) })
	if field := r.holder.Tree.At(r.path).Text; field != r.id.Name && text != "" {
		text = c.within(field, r.id.Name, text)
	}
	f := findings.DanglingReference.About(r.holder.Source, r.subject(),
		"%s names "+r.id.String()+", which the starter calls otherwise in other releases").
		Fix("give that the template's pattern under naming.names, or the field its text under templates")
	if len(keysOf(broken)) > 0 {
		f = c.misses(r.holder, r.subject(), "the name of the "+r.id.Kind, broken)
	}
	c.settle(f, r.holder, r.path, text)
}

// within returns template text for a field of one line that has a name among other words, and else nothing.
func (c *checker) within(field, name, text string) string {
	if strings.ContainsAny(field, "\n\"\\") || strings.Count(field, name) > 1 || strings.Contains(text, "quote") {
		return ""
	}
	before, after, _ := strings.Cut(bind.Escape(field), name)
	follow := strings.NewReplacer("."+c.Namespace+".", ".{{ .Release.Namespace }}.", ":"+c.Namespace+":", ":{{ .Release.Namespace }}:",
		c.Namespace+"/", "{{ .Release.Namespace }}/")
	return `"` + follow.Replace(before) + strings.Trim(text, `"`) + follow.Replace(after) + `"`
}

func (c *checker) needsCondition(p *part, trials []*trial) {
	var switches []bind.Expr
	for _, t := range trials {
		switches = append(switches, bind.Value(t.key))
	}
	f := findings.DanglingReference.About(p.Source, p.Target,
		"with "+textfmt.List(keysOf(trials), "or")+" off, %s would name an object that the chart no longer renders").
		Fix("give it that condition under templates")
	if p.TakesEntry {
		f = f.Settle("templates", p.entryTarget(), "if", quoted(string(bind.And(switches...))))
	}
	c.found = append(c.found, f)
}
