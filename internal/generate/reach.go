package generate

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/generate/combination"
	"github.com/chartpack/chartpack/internal/generate/findings"
	"github.com/chartpack/chartpack/internal/generate/reach"
	"github.com/chartpack/chartpack/internal/generate/rules"
	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// checkGenerated looks at how the generated objects fit the hand-written ones, in the build that has the most objects.
func (h *holder) checkGenerated(ctx context.Context) error {
	if len(h.objects) == 0 || !slices.ContainsFunc(h.Drafts, func(d *rules.Draft) bool { return !d.IsCRD() }) {
		return nil
	}
	largest := slices.MaxFunc(h.sampled, func(a, b combination.Build) int { return len(a.Objects) - len(b.Objects) })
	trials := trialChart{h, h.switchValues(largest.On), map[object.ID]*object.Object{}}
	for i, id := range combination.Identify(h.home.Name, largest.Objects) {
		trials.source[id] = largest.Objects[i]
	}
	defaults, err := h.chart.Defaults()
	if err != nil {
		return err
	}
	chart := reach.Chart{
		Render: trials.render, Evaluate: trials.evaluate, OriginOf: trials.originOf,
		Defaults: tree.Overlay(defaults.With(nil, helm.DefaultsRecord).With(nil, "features").With(nil, "profiles"), h.placeholderValues),
		Read:     h.folder.KeysRead(), Namespace: cmp.Or(h.home.Name, "default"), OtherRelease: trialRelease,
		Workloads: h.Workloads,
	}
	for _, o := range h.objects {
		if h.inChart[h.identity(o.Object)] == nil {
			chart.Off = append(chart.Off, h.asHeld(o.Object))
		}
	}
	found, err := reach.Check(ctx, chart)
	h.found = slices.Concat(h.found, found, trials.findHiddenStandIns(defaults))
	return err
}

const trialRelease = "another"

// trialChart renders the chart with made-up values.
type trialChart struct {
	*holder
	switches *tree.Node
	source   map[object.ID]*object.Object
}

func (t trialChart) options(set *tree.Node, isOtherRelease bool) helm.RenderOptions {
	opts := t.steady.options(tree.Overlay(t.switches, set), t.ownRelease(t.home.Name))
	if isOtherRelease {
		opts.Release = trialRelease
	}
	return opts
}

func (t trialChart) render(set *tree.Node, isOtherRelease bool) ([]helm.Manifest, error) {
	output, err := t.steady.repeatable.Render(t.options(set, isOtherRelease))
	if err != nil {
		return nil, err
	}
	manifests, err := t.parseForeign(output.Documents)
	for i, m := range manifests {
		// The API server ignores the namespace of a cluster-scoped object.
		if m.Namespace != "" && !kinds.IsNamespaced(m.ID) && !kinds.IsCustom(m.Object) {
			manifests[i].Object = object.New(m.Tree.With(nil, "metadata", "namespace"))
		}
	}
	return manifests, err
}

func (t trialChart) evaluate(text string, set *tree.Node, isOtherRelease bool) (*tree.Node, error) {
	const file = "templates/chartpack/evaluate.yaml"
	chart, err := helm.FromFiles(append(slices.Clip(t.steady.files), helm.File{Path: file, Data: []byte("value: " + text + "\n")}))
	if err != nil {
		return nil, err
	}
	output, err := chart.Repeatable(0).Render(t.options(set, isOtherRelease))
	if err != nil {
		return nil, err
	}
	for _, document := range output.Documents {
		if fileOf(document) == file {
			root, err := helm.ParseYAML([]byte(document.Text))
			return root.Get("value"), err
		}
	}
	return nil, errors.New("the text renders nothing")
}

func (t trialChart) originOf(manifest helm.Manifest) reach.Origin {
	file := fileOf(manifest.Document)
	origin := reach.Origin{Template: t.chart.Template(strings.TrimPrefix(file, "templates/"))}
	d := t.templatedAt()[file]
	isOfFile := func(d *rules.Draft) bool { return "templates/"+d.FileName == file }
	if i := slices.IndexFunc(t.Drafts, isOfFile); d == nil && i >= 0 && t.objectFiles[file] {
		d = t.Drafts[i]
	}
	if d != nil {
		origin.Source, origin.IsGenerated, origin.Entry = cmp.Or(t.source[d.Identity], d.Object), true, t.templateOf(d.Object)
		origin.TakesEntry = t.isPlain() && len(t.opts.Profiles)+len(t.opts.Aliases)+len(d.Exposed) == 0 && d.JobMode == "" &&
			len(d.Variants) == 1 && !slices.Contains(d.In, combination.Absent) && d.GroupKind() != kinds.Secret
	}
	for _, entry := range t.stoodInEntries {
		if d == nil && t.identityInChart(entry.Object) == t.identity(manifest.Object) {
			origin.Source = cmp.Or(t.source[entry.Identity], entry.Object)
		}
	}
	if origin.Source != nil {
		origin.Target, origin.Named = t.targetOf(origin.Source), t.variables.Fill(t.named(origin.Source, t.ownRelease(t.home.Name)))
	}
	return origin
}

// findHiddenStandIns finds the generated objects that the starter renders too, once the switches of a template, or
// that of a subchart, are on.
func (t trialChart) findHiddenStandIns(defaults *tree.Node) (found []findings.Finding) {
	generated, texts := map[object.ID]*object.Object{}, map[string]bool{}
	mayRender := t.templatesThatMayRender()
	for _, d := range t.Drafts {
		if t.templateOf(d.Object) == nil && mayRender != nil {
			generated[t.identityInChart(d.Object)] = d.Object
			for _, file := range mayRender(d.Kind) {
				texts[string(t.chart.Template(file))] = true
			}
		}
	}
	keys := t.folder.KeysRead()
	for _, dependency := range t.chart.Metadata().Dependencies {
		if condition, _, _ := strings.Cut(dependency.Condition, ","); len(generated) > 0 {
			texts[".Values."+condition], keys = true, append(keys, strings.Split(condition, "."))
		}
	}
	heldWith, templated := tree.NewList(slices.Clone(t.opts.Values.HeldWith)...), t.templatedAt()
	for _, text := range slices.Sorted(maps.Keys(texts)) {
		set := tree.NewMap()
		for _, key := range keys {
			if defaults.Get(key...).Value() == false && strings.Contains(text, ".Values."+strings.Join(key, ".")) {
				set = set.With(tree.NewBool(true), key...)
			}
		}
		if len(set.Fields) == 0 {
			continue
		}
		manifests, _ := t.render(set, false) // Values that the chart refuses hide nothing.
		for _, manifest := range manifests {
			id := t.identity(manifest.Object)
			if o := generated[id]; o != nil && !t.isOwn(manifest.Document) && templated[fileOf(manifest.Document)] == nil {
				delete(generated, id)
				if !slices.Contains(heldWith.Items, set) {
					heldWith.Items = append(heldWith.Items, set)
				}
				found = append(found, findings.TemplateNotHeld.About(o, t.targetOf(o),
					"%s is generated, but "+t.placeOfFile(manifest.Document)+" has it too, behind a switch").
					Fix("name that switch under values.heldWith, or delete the template"))
			}
		}
	}
	for i, f := range found {
		found[i] = f.Settle("values", "heldWith", tree.Flow(heldWith))
	}
	return found
}
