package generate

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/generate/alias"
	"github.com/chartpack/chartpack/internal/generate/combination"
	"github.com/chartpack/chartpack/internal/generate/configure"
	"github.com/chartpack/chartpack/internal/generate/findings"
	"github.com/chartpack/chartpack/internal/generate/secretcopy"
	"github.com/chartpack/chartpack/internal/helm/chartmeta"
	"github.com/chartpack/chartpack/internal/manifest/credential"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
	"github.com/chartpack/chartpack/internal/source"
)

func credentialFinding(o *object.Object, place string, kind credential.Kind) findings.Finding {
	return findings.CredentialInManifest.About(o, place, "anyone who can download the chart could read "+string(kind)+" in %s").
		Fix("move it to a Secret with the mode value, or accept it if it is meant to be public")
}

// isKept reports whether the maintainer ships that text as a Secret's data anyway.
func (u *secretUse) isKept(text string) bool {
	return slices.ContainsFunc(u.kept, func(data string) bool { return len(credential.WholeWords(data, text)) > 0 })
}

// objectSearch looks for copies of withheld data, and for other credentials, in each distinct object.
type objectSearch struct {
	*secretUse
	replacements []secretcopy.Replacement
	// names are those of the Secrets and their keys, which a field such as token may give.
	names    map[string]bool
	searched map[object.ID][]*object.Object
	seen     map[occurrence]bool
}

// occurrence is a text at a place. It lacks the object's name, which an overlay may change.
type occurrence struct{ kind, path, text string }

func (e *explored) searchObjects() {
	s := objectSearch{
		secretUse: &e.secrets, names: map[string]bool{}, searched: map[object.ID][]*object.Object{}, seen: map[occurrence]bool{},
	}
	if s.finder != nil && e.source != nil {
		s.replacements = e.replacements()
	}
	for _, o := range e.allObjects() {
		if o.GroupKind() == kinds.Secret {
			s.names[o.Name] = true
		}
	}
	for _, data := range s.editor.SecretData() {
		s.names[data.Secret.BaseName], s.names[data.Key] = true, true
	}
	s.search(e.sampled[0].Objects, "")
	// Its labels and annotations go into the install commands.
	if e.homeObject != nil {
		s.search([]*object.Object{e.homeObject}, "")
	}
	for _, build := range e.sampled {
		if build.On.Len() == 1 {
			s.search(build.Objects, "with the feature "+e.opts.Features.Describe(build.On))
		}
	}
	for _, p := range e.profiles {
		s.search(p.Wanted(), "with the profile "+p.Name)
	}
	for _, build := range e.sampled {
		s.search(build.Objects, "with the features "+e.opts.Features.Describe(build.On))
	}
	for _, p := range e.profiles {
		s.search(combination.Distinct(p.WantedBuilds()), "with the profile "+p.Name)
	}
}

func (s objectSearch) search(objects []*object.Object, when string) {
	for _, o := range objects {
		if slices.ContainsFunc(s.searched[o.ID], func(other *object.Object) bool { return tree.Equal(other.Tree, o.Tree) }) {
			continue
		}
		s.searched[o.ID], o = append(s.searched[o.ID], o), s.withoutOwnData(o)
		var copies []secretcopy.Copy
		if s.finder != nil {
			if copies = s.finder.InObject(o, s.replacements); len(copies) > 0 {
				o = &object.Object{ID: o.ID, BaseName: s.finder.Hide(o.BaseName), Tree: o.Tree}
			}
		}
		name := o.Kind + "/" + o.BaseName + " "
		for _, found := range copies {
			s.addOnce(copyFinding(o, name+found.Place, found), when, occurrence{o.Kind, found.Place, found.Of.Text})
			s.noteCopy(found)
		}
		for _, found := range credential.In(o.Tree) {
			if s.names[found.Text] {
				continue
			}
			s.known.Add(found.Text, found.Node.Text[found.Start:found.End])
			isCopy := slices.ContainsFunc(copies, func(c secretcopy.Copy) bool { return c.Node == found.Node })
			if !isCopy && !s.isKept(found.Text) {
				s.addOnce(credentialFinding(o, name+found.Path.String(), found.Kind), when,
					occurrence{o.Kind, found.Path.String(), found.Text})
				s.reported = append(s.reported, found.Text)
			}
		}
	}
}

// addOnce leaves out what a feature or a profile merely inherits.
func (s objectSearch) addOnce(f findings.Finding, when string, at occurrence) {
	if f.When = when; when == "" || !s.seen[at] {
		s.add(f)
	}
	s.seen[at] = true
}

// withoutOwnData takes out of a Secret the data that still has no mode. That is where it belongs, and no copy.
func (s objectSearch) withoutOwnData(o *object.Object) *object.Object {
	if !configure.HasData(o) {
		return o
	}
	for _, data := range s.editor.SecretData() {
		if data.Mode == "" && strings.Contains(o.BaseName, data.Secret.BaseName) {
			o = o.WithTree(o.Tree.With(nil, "data", data.Key).With(nil, "stringData", data.Key))
		}
	}
	// An exported Secret repeats its data here.
	if !configure.HasData(o) {
		return o.WithTree(o.Tree.With(nil, "metadata", "annotations", chartmeta.LastApplied))
	}
	return o
}

// addInFile reports a credential in a file, unless another finding stands for the same text.
func (u *secretUse) addInFile(file, place string, m credential.Match) {
	if u.known.Add(m.Text); !u.isKept(m.Text) && !slices.Contains(u.reported, m.Text) {
		u.reported = append(u.reported, m.Text)
		u.add(credentialFinding(nil, place, m.Kind).InFile(file))
	}
}

// searchAliases judges what an alias gives by its own name, and by the name of each field that it goes to.
func (e *explored) searchAliases() {
	for _, a := range e.opts.Aliases {
		search := func(destination string, data *alias.Data) {
			path, _ := tree.ParsePath(destination) // Compiling the alias reports a bad one.
			if data == nil || len(path) == 0 {
				return
			}
			content, _ := tree.FromValue(data.Value)
			for _, found := range credential.At(path, content) {
				e.secrets.addInFile("values.yaml", "the alias "+a.Key, found.Match)
			}
		}
		search(a.Key, a.Default)
		for _, change := range a.Changes {
			for _, destination := range append([]string{change.Path}, change.To...) {
				search(destination, cmp.Or(change.Set, a.Default))
			}
		}
	}
}

// hiding returns the error of a build without the credentials of its sources, which Helm or a proof may have quoted.
func hiding(err error, set *source.Set, opts Options) error {
	var known credential.Known
	sets := []*source.Set{set}
	for _, p := range opts.Profiles {
		sets = append(sets, p.Overlay)
	}
	for _, s := range slices.DeleteFunc(sets, func(s *source.Set) bool { return s == nil }) {
		for _, o := range s.Unfiltered() {
			known.Learn(o.Tree)
		}
	}
	message := credential.HideText(known.Text(err.Error()))
	if message == err.Error() {
		return err
	}
	if proof, isProof := errors.AsType[*ProofError](err); isProof && strings.Contains(err.Error(), proof.Error()) {
		return &ProofError{Features: proof.Features, Profile: proof.Profile, Err: errors.New(message)}
	}
	return errors.New(message)
}
