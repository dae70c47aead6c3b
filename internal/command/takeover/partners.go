package takeover

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/chartpack/chartpack/internal/command/parity"
	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
	"github.com/chartpack/chartpack/pkg/chart"
)

// partner is an object of the source.
type partner struct {
	// Object is how the chart renders it: at first under the source's names, and then under the old chart's.
	*parity.Object
	source *object.Object
	// target selects it in the config.
	target string
	// values leads to its values, such as workloads.manager. It is nil if it has none.
	values helm.ValueKey
}

// partners says which of the source's objects does the job of each of the old chart's.
type partners struct {
	partnerOf map[*parity.Object]*partner
	// sourceOnly are those whose job no object of the old chart does by default.
	sourceOnly []*partner
	// plain is the chart with no naming, starter or aliases.
	plain  *parity.Subject
	schema *tree.Node
}

func (l *learner) findPartners(ctx context.Context) error {
	plain, err := l.buildPlain(ctx)
	if err != nil {
		return err
	}
	release := l.old.Release
	release.Values, err = tree.FromValue(plain.WithPlaceholderValues(nil))
	if err != nil {
		return err
	}
	l.partners = &partners{partnerOf: map[*parity.Object]*partner{}, plain: parity.NewSubject(plain, release)}
	if l.schema, err = helm.ParseYAML(plain.Schema()); err != nil {
		return err
	}
	current, err := l.plain.Render()
	if err != nil {
		return fmt.Errorf("the project's chart does not render: %w", err)
	}
	// Under its own name, the old chart is most likely to give the source's names.
	underOwnName, err := l.old.Under(l.Old.Metadata().Name, namespaceMark).Render()
	if err != nil {
		underOwnName = l.base
	}
	pairs, same, keys := parity.Pair(underOwnName, current), l.base.Follow(underOwnName), l.valuesKeys(current)
	for _, o := range l.base {
		l.partnerOf[o] = l.newPartner(pairs[same[o]], keys)
	}
	for _, o := range current.Without(pairs) {
		if p := l.newPartner(o, keys); p != nil {
			l.sourceOnly = append(l.sourceOnly, p)
		}
	}
	if !slices.ContainsFunc(l.base, func(o *parity.Object) bool { return l.partnerOf[o] != nil }) {
		return fmt.Errorf("no object of the chart %s is like one of the source's; check that both describe the same application", l.Old.Metadata().Name)
	}
	return nil
}

// buildPlain also chooses the CRD layout. A CRD that leaves a release is deleted, and one that joins it is refused, so it is the old chart's.
func (l *learner) buildPlain(ctx context.Context) (*helm.Chart, error) {
	if l.settings.CRDs == "" && l.Built.CRDs != "" {
		l.settings.CRDs = string(chart.CRDsDir)
		if slices.ContainsFunc(l.base, func(o *parity.Object) bool { return o.IsCRD() }) {
			l.settings.CRDs = string(chart.CRDsTemplates)
		}
		if _, plain, err := l.build(ctx, "", nil); err == nil {
			l.keepsCRDLayout = true
			return plain, nil
		}
		// The report then says what the layout that fits does to an upgrade.
		l.settings.CRDs = ""
	}
	_, plain, err := l.build(ctx, "", nil)
	return plain, err
}

func (l *learner) newPartner(o *parity.Object, keys map[*parity.Object]helm.ValueKey) *partner {
	if o == nil {
		return nil
	}
	home := l.Built.HomeNamespace
	var found *object.Object
	namesakes := 0
	for _, source := range l.Built.Source.Objects() {
		if source.Kind != o.Kind || source.Name != o.Name {
			continue
		}
		namespace := cmp.Or(o.View.Str("metadata", "namespace"), home)
		if namesakes++; source.Group == o.Group && (found == nil || cmp.Or(source.Namespace, home) == namespace) {
			found = source
		}
	}
	if found == nil {
		return nil
	}
	target := found.Kind + "/" + found.BaseName
	if namesakes > 1 {
		target = path.Join(cmp.Or(found.Namespace, home), found.GroupKind(), found.BaseName)
	}
	return &partner{Object: o, source: found, target: target, values: keys[o]}
}

// markedValues has, for each group of the chart's values, a map of text in which an object can be marked.
var markedValues = map[string]string{
	"workloads": "annotations", "services": "annotations", "serviceAccounts": "annotations", "configMaps": "data", "secrets": "stringData",
}

// valuesKeys finds each object's values, by putting each key into its own object.
func (l *learner) valuesKeys(current parity.Snapshot) map[*parity.Object]helm.ValueKey {
	const mark = "zqkey"
	var settings []parity.Setting
	for group, field := range markedValues {
		for _, entry := range l.schema.Entries("properties", group, "properties") {
			if key := (helm.ValueKey{group, entry.Key, field}); l.hasValue(key) {
				settings = append(settings, parity.Setting{Key: key.Child(mark), Content: tree.NewString(key[:2].String())})
			}
		}
	}
	keys := map[*parity.Object]helm.ValueKey{}
	marked, _ := l.plain.Render(settings...) // With no keys, every alias goes to a field.
	for _, c := range parity.Effect(current, marked) {
		if i := slices.IndexFunc(settings, func(s parity.Setting) bool { return parity.Same(s.Content, c.After) }); i >= 0 {
			keys[c.Object] = settings[i].Key[:2:2]
		}
	}
	return keys
}

// hasValue reports whether the chart's schema names the key, or a map of any keys above it.
func (p *partners) hasValue(key helm.ValueKey) bool {
	schemas := []*tree.Node{p.schema}
	for _, part := range key {
		var below []*tree.Node
		for _, schema := range p.expanded(schemas) {
			if property := schema.Get("properties", part); property != nil {
				below = append(below, property)
			} else if others := schema.Get("additionalProperties"); others.Is(tree.Map) {
				below = append(below, others)
			}
		}
		schemas = below
	}
	return len(schemas) > 0
}

// expanded adds the schemas that these refer to or are made of.
func (p *partners) expanded(schemas []*tree.Node) []*tree.Node {
	followed := map[string]bool{}
	for i := 0; i < len(schemas); i++ {
		if reference := schemas[i].Str("$ref"); reference != "" && !followed[reference] {
			followed[reference] = true
			schemas = append(schemas, p.schema.Get(path.Base(path.Dir(reference)), path.Base(reference)))
		}
		schemas = slices.Concat(schemas, schemas[i].List("allOf"), schemas[i].List("anyOf"))
	}
	return schemas
}

// site is where a change of the old chart lies in ours.
type site struct {
	*partner
	path tree.Path
}

// siteOf returns false for a change to an object that only the old chart has.
func (l *learner) siteOf(t *parity.Trial, c parity.Change) (site, bool) {
	p := l.partnerUnder(t, c.Object)
	if p == nil {
		return site{}, false
	}
	return site{p, parity.Translate(c.Path, c.Object.View, p.View)}, true
}

// partnerUnder finds the partner of an object as it is under a trial's given settings.
func (l *learner) partnerUnder(t *parity.Trial, o *parity.Object) *partner {
	if p, isBase := l.partnerOf[o]; isBase || o == nil {
		return p
	}
	given, _ := l.old.Render(t.Given...) // The trial has rendered it.
	for original, later := range l.base.Follow(given) {
		if later == o {
			return l.partnerOf[original]
		}
	}
	return nil
}

// paired lists the old chart's objects that have a partner.
func (l *learner) paired() parity.Snapshot {
	return slices.DeleteFunc(slices.Clone(l.base), func(o *parity.Object) bool { return l.partnerOf[o] == nil })
}
