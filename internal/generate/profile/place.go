package profile

import (
	"slices"

	"github.com/chartpack/chartpack/internal/generate/combination"
	"github.com/chartpack/chartpack/internal/generate/variant"
	"github.com/chartpack/chartpack/internal/manifest/namespace"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// Placement is a profile's place among the combinations of features.
type Placement struct {
	*Profile
	// Build is what the templates have under the profile's switch. Values and patches do the rest.
	Build combination.Build
	// NoCRDs means that the overlay leaves out all the source's CRDs.
	NoCRDs         bool
	TemplateFields TemplateFields
	// pairs says, by identity, what each object of Build that the overlay has must become.
	pairs map[object.ID]pair
}

// pair is an object as values find it, and as the overlay has it.
type pair struct{ have, want *object.Object }

// Place picks the combination of features nearest to the overlay, and adds the
// profile's own switch to it. Under that switch, templates have just the
// overlay's objects, each in its own variant where that is beyondValues.
func (p *Profile) Place(own variant.Switches, builds []combination.Build, fields TemplateFields, beyondValues func(*object.Object) bool) *Placement {
	start, nearest := builds[0], -1
	for _, w := range builds {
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
	for i, m := range p.objects {
		t.newNames[m.atHome.Name] = t.newNames[m.atHome.Name] || m.atHome.Name != m.atHome.BaseName ||
			counterparts[i] != nil && counterparts[i].Name != m.atHome.Name
	}

	placed := &Placement{Profile: p, TemplateFields: fields, pairs: map[object.ID]pair{}}
	placed.Build = combination.Build{On: start.On | own, Objects: p.Objects(), Identities: combination.Identify(p.home, p.Objects())}
	for i, o := range counterparts {
		have := p.objects[i].atHome
		if o != nil {
			placed.Build.Identities[i] = identityOf[o]
		}
		if o != nil && !o.IsCRD() && !beyondValues(o) && !beyondValues(have) {
			placed.Build.Objects[i], have = t.variants(o, have, fields[identityOf[o]])
		}
		placed.pairs[placed.Build.Identities[i]] = pair{have, p.objects[i].want}
	}
	// crds.enabled leaves them all out, and works for a crds/ folder too.
	if !slices.ContainsFunc(p.Objects(), (*object.Object).IsCRD) {
		for _, o := range start.Objects {
			if o.IsCRD() {
				placed.NoCRDs, placed.Build.Objects, placed.Build.Identities = true, append(placed.Build.Objects, o), append(placed.Build.Identities, identityOf[o])
			}
		}
	}
	return placed
}

// distance counts what values and patches would have to change.
func (p *Profile) distance(w combination.Build) int {
	const wholeObject = 5
	distance := wholeObject * len(w.Objects)
	for i, counterpart := range p.counterparts(w.Objects) {
		if counterpart == nil {
			distance += wholeObject
		} else {
			distance += len(tree.Diff(counterpart.Tree, p.objects[i].atHome.Tree)) - wholeObject
		}
	}
	return distance
}
