package profile

import (
	"slices"

	"github.com/chartpack/chartpack/internal/generate/combination"
	"github.com/chartpack/chartpack/internal/generate/variant"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/object"
)

// Placement is a profile's place in the templates.
type Placement struct {
	*Profile
	// Builds are what the templates have under the profile's switch, the one with its own features first. Named values do the rest.
	Builds []combination.Build
	// NoCRDs means that the overlay leaves out all the source's CRDs.
	NoCRDs         bool
	TemplateFields TemplateFields
	// pairs says, for each build and by identity, what each object that the overlay has must become.
	pairs []map[object.ID]pair
}

// pair is an object as values find it, and as the overlay has it.
type pair struct{ have, want *object.Object }

// Place decides what the templates have under the profile's own switch: just the overlay's objects, each as the source
// has it with the same features, but for the template fields. An object that is beyondValues is the overlay's in full.
// A field that one build needs in the templates is there in all, so that it follows one rule across features.
func (p *Profile) Place(own variant.Switches, sampled []combination.Build, fields TemplateFields, beyondValues func(*object.Object) bool) *Placement {
	sources := map[variant.Switches][]*object.Object{}
	for _, build := range sampled {
		sources[build.On] = build.Objects
	}
	placed := &Placement{Profile: p}
	// origins has, for each object of each build, the source's object that values can turn into it.
	origins := make([][]*object.Object, len(p.builds))
	foreseen := TemplateFields{}
	for n, b := range p.builds {
		origins[n] = p.counterparts(b, sources[b.features])
		identities, finder := p.identities(b, sources[b.features]), newReferences(p.home, b.atHome, origins[n])
		for i, o := range origins[n] {
			if o == nil || o.IsCRD() || beyondValues(o) || beyondValues(b.atHome[i]) {
				origins[n][i] = nil
			} else {
				o = withContainersOf(o, b.atHome[i])
				foreseen.add(identities[i], append(finder.fields(o, b.atHome[i]), orderFields(o, b.atHome[i])...)...)
			}
		}
		placed.Builds = append(placed.Builds, combination.Build{On: b.features | own, Objects: slices.Clone(b.atHome), Identities: identities})
	}
	placed.TemplateFields = fields.With(foreseen)
	for n, b := range p.builds {
		build, pairs := placed.Builds[n], map[object.ID]pair{}
		for i, id := range build.Identities {
			have := b.atHome[i]
			if o := origins[n][i]; o != nil {
				build.Objects[i], have = variants(o, have, placed.TemplateFields[id])
			}
			pairs[id] = pair{have, b.wanted[i]}
		}
		placed.Builds[n].Objects, placed.pairs = p.pool.Share(build.Objects), append(placed.pairs, pairs)
	}
	if !slices.ContainsFunc(p.AllObjects(), (*object.Object).IsCRD) {
		placed.leaveCRDsToValue(sources)
	}
	return placed
}

// variants returns what the templates have for o under the profile, and what its values start from.
func variants(o, overlay *object.Object, fields []templateField) (inTemplate, have *object.Object) {
	aligned := withContainersOf(o, overlay)
	have = withTemplateFields(aligned, overlay, slices.DeleteFunc(slices.Clone(fields), func(f templateField) bool { return f.part == itsOrder }))
	// A ServiceAccount's name is a value in every variant, so the profile must set it.
	if o.GroupKind() == kinds.ServiceAccount {
		have = o.WithTree(have.Tree.With(o.Tree.Get("metadata", "name"), "metadata", "name"))
	}
	return object.New(withTemplateFields(aligned, overlay, fields).Tree), have
}

// leaveCRDsToValue keeps the source's CRDs in the templates: crds.enabled leaves them all out, and works for a crds/ folder too.
func (p *Placement) leaveCRDsToValue(sources map[variant.Switches][]*object.Object) {
	for n, b := range p.builds {
		build, objects := &p.Builds[n], sources[b.features]
		for i, id := range combination.Identify(p.home, objects) {
			if id.IsCRD() {
				p.NoCRDs, build.Objects, build.Identities = true, append(build.Objects, objects[i]), append(build.Identities, id)
			}
		}
	}
}
