// Package profile works out the values under which a chart renders what an overlay builds.
package profile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/generate/combination"
	"github.com/chartpack/chartpack/internal/generate/configure"
	"github.com/chartpack/chartpack/internal/generate/variant"
	"github.com/chartpack/chartpack/internal/manifest/namespace"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
	"github.com/chartpack/chartpack/internal/source"
)

// Profile is an overlay, lined up with the source.
type Profile struct {
	Name      string
	Namespace string
	// World is what the templates hold under the profile's switch. Values and patches do the rest.
	World combination.Build
	// NoCRDs means that the overlay leaves out all the source's CRDs.
	NoCRDs bool

	home    string
	affixes [2]source.Kustomization
	members []member
	// pairs says, by identity, what each object of World that the overlay has must become.
	pairs map[object.ID]pair
	// holds are by identity too, and stale means that World lacks some.
	holds map[object.ID][]hold
	stale bool
}

// member is an object of the overlay: as it is, and as it would be in the source's home namespace.
type member struct{ want, atHome *object.Object }

// pair is an object as values find it, and as the overlay has it.
type pair struct{ have, want *object.Object }

// New reads an overlay of base, whose home namespace is given.
func New(name string, overlay, base *source.Set, home string) *Profile {
	p := &Profile{Name: name, Namespace: home, home: home, affixes: [2]source.Kustomization{overlay.Kustomization(), base.Kustomization()}}
	p.holds = map[object.ID][]hold{}
	// With nothing asked for, Choose cannot fail.
	if own, _ := namespace.Choose("", overlay.Kustomization().Namespace, overlay.Objects()); !own.Assumed {
		p.Namespace = own.Name
	}
	// Filters go by the source's names, which the overlay may have changed.
	p.setMembers(overlay.Unfiltered())
	var kept []*object.Object
	for i, counterpart := range p.counterparts(base.Unfiltered()) {
		if m := p.members[i]; overlay.Keeps(m.want, cmp.Or(counterpart, m.atHome)) {
			kept = append(kept, m.want)
		}
	}
	if len(kept) < len(p.members) {
		p.setMembers(kept)
	}
	return p
}

func (p *Profile) setMembers(objects []*object.Object) {
	finder := namespace.NewFinder(p.Namespace, objects)
	p.members = make([]member, len(objects))
	for i, o := range objects {
		if p.members[i] = (member{o, o}); p.Namespace != p.home {
			p.members[i].atHome = finder.Move(o, p.home)
		}
	}
}

// Objects returns the overlay's objects as they would be in the source's home namespace.
func (p *Profile) Objects() []*object.Object {
	objects := make([]*object.Object, len(p.members))
	for i, m := range p.members {
		objects[i] = m.atHome
	}
	return objects
}

// Wanted returns the objects that the chart must render under the profile.
func (p *Profile) Wanted() []*object.Object {
	objects := make([]*object.Object, len(p.members))
	for i, m := range p.members {
		objects[i] = m.want
	}
	return objects
}

// Configure applies the maintainer's changes, whose targets go by the names in base. It returns the Secrets with data that none rules on.
func (p *Profile) Configure(editor *configure.Editor, base []*object.Object) (unruled []*object.Object) {
	var objects []*object.Object
	for i, counterpart := range p.counterparts(base) {
		knownAs := cmp.Or(counterpart, p.members[i].atHome)
		if o := editor.Apply(p.members[i].want, knownAs, p.Namespace); o != nil {
			objects = append(objects, o)
			if configure.HoldsData(o) && editor.SecretMode(knownAs) == "" {
				unruled = append(unruled, knownAs)
			}
		}
	}
	p.setMembers(objects)
	return unruled
}

// counterparts returns, for each member, the one of objects that it was made from, or nil.
func (p *Profile) counterparts(objects []*object.Object) []*object.Object {
	unclaimed := map[object.ID]*object.Object{}
	for i, id := range combination.Identify(p.home, objects) {
		unclaimed[id] = objects[i]
	}
	ids, found := combination.Identify(p.home, p.Objects()), make([]*object.Object, len(p.members))
	overlay, base := p.affixes[0], p.affixes[1]
	bare := func(name string) string {
		return strings.TrimSuffix(strings.TrimPrefix(name, overlay.NamePrefix), overlay.NameSuffix)
	}
	// The overlay may keep names, add to them, or stand beside the source with a prefix of its own.
	for _, rename := range []func(string) string{
		strings.Clone, bare, func(name string) string { return base.NamePrefix + bare(name) + base.NameSuffix },
	} {
		for i, id := range ids {
			if id.Name = rename(id.Name); found[i] == nil {
				found[i] = unclaimed[id]
				delete(unclaimed, id)
			}
		}
	}
	return found
}

// Place picks the combination of features nearest to the overlay, and adds the
// profile's own switch to it. Under that switch, templates hold just the
// overlay's objects, each in its own form where that is beyondValues.
func (p *Profile) Place(own variant.Switches, worlds []combination.Build, beyondValues func(*object.Object) bool) {
	start, nearest := worlds[0], -1
	for _, w := range worlds {
		if distance := p.distance(w); nearest < 0 || distance < nearest {
			start, nearest = w, distance
		}
	}
	identityOf := map[*object.Object]object.ID{}
	for i, id := range combination.Identify(p.home, start.Objects) {
		identityOf[start.Objects[i]] = id
	}
	counterparts := p.counterparts(start.Objects)
	t := tailor{finder: namespace.NewFinder(p.home, p.Objects()), newNames: map[string]bool{}}
	for i, m := range p.members {
		t.newNames[m.atHome.Name] = t.newNames[m.atHome.Name] || m.atHome.Name != m.atHome.BaseName ||
			counterparts[i] != nil && counterparts[i].Name != m.atHome.Name
	}

	p.World = combination.Build{On: start.On | own, Objects: p.Objects(), Identities: combination.Identify(p.home, p.Objects())}
	p.pairs, p.stale = map[object.ID]pair{}, false
	for i, o := range counterparts {
		have := p.members[i].atHome
		if o != nil {
			p.World.Identities[i] = identityOf[o]
		}
		if o != nil && !o.IsCRD() && !beyondValues(o) && !beyondValues(have) {
			p.World.Objects[i], have = t.forms(o, have, p.holds[identityOf[o]])
		}
		p.pairs[p.World.Identities[i]] = pair{have, p.members[i].want}
	}
	// crds.enabled leaves them all out, and works for a crds/ folder too.
	if !slices.ContainsFunc(p.Objects(), (*object.Object).IsCRD) {
		for _, o := range start.Objects {
			if o.IsCRD() {
				p.NoCRDs, p.World.Objects, p.World.Identities = true, append(p.World.Objects, o), append(p.World.Identities, identityOf[o])
			}
		}
	}
}

// distance counts what values and patches would have to change.
func (p *Profile) distance(w combination.Build) int {
	const wholeObject = 5
	distance := wholeObject * len(w.Objects)
	for i, counterpart := range p.counterparts(w.Objects) {
		if counterpart == nil {
			distance += wholeObject
		} else {
			distance += len(tree.Diff(counterpart.Tree, p.members[i].atHome.Tree)) - wholeObject
		}
	}
	return distance
}
