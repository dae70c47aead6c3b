// Package profile works out the values under which a chart renders what an overlay builds.
package profile

import (
	"cmp"
	"strings"

	"github.com/chartpack/chartpack/internal/generate/combination"
	"github.com/chartpack/chartpack/internal/generate/configure"
	"github.com/chartpack/chartpack/internal/manifest/namespace"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/source"
)

// Profile is an overlay, lined up with the source.
type Profile struct {
	Name      string
	Namespace string

	home    string
	affixes [2]source.Kustomization
	objects []overlayObject
}

// overlayObject is an object of the overlay: as it is, and as it would be in the source's home namespace.
type overlayObject struct{ want, atHome *object.Object }

// New reads an overlay of base, whose home namespace is given.
func New(name string, overlay, base *source.Set, home string) *Profile {
	p := &Profile{Name: name, Namespace: home, home: home, affixes: [2]source.Kustomization{overlay.Kustomization(), base.Kustomization()}}
	// With nothing asked for, Choose cannot fail.
	if own, _ := namespace.Choose("", overlay.Kustomization().Namespace, overlay.Objects()); !own.Assumed {
		p.Namespace = own.Name
	}
	// Filters go by the source's names, which the overlay may have changed.
	p.setObjects(overlay.Unfiltered())
	var kept []*object.Object
	for i, counterpart := range p.counterparts(base.Unfiltered()) {
		if m := p.objects[i]; overlay.Keeps(m.want, cmp.Or(counterpart, m.atHome)) {
			kept = append(kept, m.want)
		}
	}
	if len(kept) < len(p.objects) {
		p.setObjects(kept)
	}
	return p
}

func (p *Profile) setObjects(objects []*object.Object) {
	finder := namespace.NewFinder(p.Namespace, objects)
	p.objects = make([]overlayObject, len(objects))
	for i, o := range objects {
		if p.objects[i] = (overlayObject{o, o}); p.Namespace != p.home {
			p.objects[i].atHome = finder.Move(o, p.home)
		}
	}
}

// Objects returns the overlay's objects as they would be in the source's home namespace.
func (p *Profile) Objects() []*object.Object {
	objects := make([]*object.Object, len(p.objects))
	for i, m := range p.objects {
		objects[i] = m.atHome
	}
	return objects
}

// Wanted returns the objects that the chart must render under the profile.
func (p *Profile) Wanted() []*object.Object {
	objects := make([]*object.Object, len(p.objects))
	for i, m := range p.objects {
		objects[i] = m.want
	}
	return objects
}

// Configured returns p with the maintainer's changes, whose targets go by the names in base, and its Secrets that have data but no mode.
func (p *Profile) Configured(editor *configure.Editor, base []*object.Object) (configured *Profile, withoutMode []*object.Object) {
	var objects []*object.Object
	for i, counterpart := range p.counterparts(base) {
		knownAs := cmp.Or(counterpart, p.objects[i].atHome)
		if o := editor.Apply(p.objects[i].want, knownAs, p.Namespace); o != nil {
			objects = append(objects, o)
			if configure.HasData(o) && editor.SecretMode(knownAs) == "" {
				withoutMode = append(withoutMode, knownAs)
			}
		}
	}
	configured = new(*p)
	configured.setObjects(objects)
	return configured, withoutMode
}

// counterparts returns, for each of the overlay's objects, the one of objects that it was made from, or nil.
func (p *Profile) counterparts(objects []*object.Object) []*object.Object {
	unclaimed := map[object.ID]*object.Object{}
	for i, id := range combination.Identify(p.home, objects) {
		unclaimed[id] = objects[i]
	}
	ids, found := combination.Identify(p.home, p.Objects()), make([]*object.Object, len(p.objects))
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
