package generate

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/base/textfmt"
	"github.com/chartpack/chartpack/internal/generate/combination"
	"github.com/chartpack/chartpack/internal/generate/findings"
	"github.com/chartpack/chartpack/internal/generate/variant"
	"github.com/chartpack/chartpack/internal/helm/chartmeta"
	"github.com/chartpack/chartpack/internal/manifest/image"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/repeats"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// How many names a message lists.
const listed = 5

// reporter collects what the result says of a build.
type reporter struct {
	*catalog
	result *Result
	found  *[]findings.Finding
}

func (r reporter) add(found ...findings.Finding) { *r.found = append(*r.found, found...) }

// report returns the charts, with what their maintainer should know.
func report(chosen *chosenLayout, charts []*proven, handWritten *held) (*Result, error) {
	main := charts[len(charts)-1]
	r := reporter{main.catalog, &Result{
		Chart: main.built, Objects: len(main.defaultObjects()), HomeNamespace: main.home.Name, HomeNamespaceReason: main.home.Reason,
		CRDs: chosen.layout, CRDsReason: chosen.reason, ClashingKeys: main.ClashingKeys, RequiredValues: main.needs.values,
		SecretsWithoutMode: main.allSecretsWithoutMode(),
	}, new([]findings.Finding)}
	if len(charts) > 1 {
		r.result.CRDChart = charts[0].built
	}
	r.result.Drift, r.result.DriftFile, r.result.StandIns = handWritten.differences, handWritten.driftFile, handWritten.standIns
	for _, o := range main.objects {
		r.result.Generated = append(r.result.Generated, main.targetOf(o.Object))
	}
	r.reportNamespace(main.needs.setup)
	if chosen.automatic && chosen.layout != crdsTemplates {
		r.add(findings.CRDLayoutUnpinned.About(nil, string(chosen.layout),
			"pin the CRD layout %s, as a change of layout would break upgrades: "+
				fmt.Sprintf("set \"crds: %[1]s\" in chartpack.yaml, or pass --crds %[1]s", chosen.layout)).
			Settle("crds", string(chosen.layout)))
	}
	r.reportHome()
	r.reportRepeatedKeys()
	r.reportVariables()
	*r.found = r.withoutStoodIn(*r.found)
	r.reportChoices()
	r.reportRefusals()
	if err := r.reportSecrets(charts); err != nil {
		return nil, err
	}
	r.reportStarter()
	if !main.isPlain() {
		r.reportDoubtfulImages()
	}
	r.reportImages(handWritten)
	r.add(handWritten.found...)
	var deciding variant.Switches
	for _, chart := range charts {
		deciding |= chart.Deciding
		r.result.LikelyReferences = append(r.result.LikelyReferences, chart.LikelyReferences...)
		r.reportRules(chart.Output)
		r.add(chart.needs.findings...)
		r.add(chart.inOtherRelease...)
		r.add(chart.unkeptObjects()...)
		r.reportOthers(chart)
		r.reportValues(chart)
		r.reportCRDs(chart)
		r.reportLimits(chart)
	}
	if idle := r.opts.Features.All() &^ deciding &^ r.featuresOfStandIns(); idle != 0 {
		r.add(findings.FeatureChangesNothing.About(nil, r.opts.Features.Describe(idle), "features that change nothing: %s").
			Fix("remove them, or check their components"))
	}
	r.reportLikelyReferences()
	return r.result, r.word(main.needs.accepted)
}

// featuresOfStandIns returns the features that change an object which the starter renders.
func (c *catalog) featuresOfStandIns() (changing variant.Switches) {
	for _, entry := range c.stoodInEntries {
		for i, build := range c.sampled {
			if build.On.Len() == 1 && entry.In[i] != entry.In[0] {
				changing |= build.On
			}
		}
	}
	return changing
}

// word puts the findings in the result one by one, and those that are not accepted also as notes or as a refusal.
func (r reporter) word(accepted *findings.Accepted) error {
	objects := r.allObjects()
	if r.homeObject != nil {
		objects = append(objects, r.homeObject)
	}
	if err := accepted.CheckTargets(*r.found, objects); err != nil {
		return fmt.Errorf("accept: %w", err)
	}
	var notes, refused []findings.Finding
	for _, f := range *r.found {
		f = r.secrets.withoutCredentials(f)
		finding := Finding{Code: f.Code.Name, Text: f.Text(), Level: string(f.Code.Level), Target: f.Target()}
		if f.Object != nil {
			finding.Object = f.Object.String()
		}
		if accepted.Silences(f) {
			r.result.Accepted = append(r.result.Accepted, finding)
			continue
		}
		r.result.Findings = append(r.result.Findings, finding)
		if level := f.Code.Level; level == findings.Error || level == findings.StrictNote && r.opts.Strict {
			refused = append(refused, f)
		} else if level == findings.Note || level == findings.StrictNote {
			notes = append(notes, f)
		}
	}
	r.result.Notes = append(r.result.Notes, findings.Notes(notes)...)
	r.result.Refusal, _ = errors.AsType[*findings.Refusal](findings.Refuse(refused))
	return nil
}

// reportNamespace points out the metadata that the release's namespace needs.
func (r reporter) reportNamespace(setup chartmeta.Setup) {
	if metadata := setup.Needed(); !metadata.IsZero() {
		how := "the install commands set them first"
		if r.home.Name == "" {
			how = "set them before the install, as the chart's README shows"
		}
		keys := slices.Concat(slices.Sorted(maps.Keys(metadata.Labels)), slices.Sorted(maps.Keys(metadata.Annotations)))
		r.add(findings.NamespaceMetadata.About(r.homeObject, textfmt.Brief(keys, 3),
			"a chart cannot own its namespace, which needs labels or annotations (%s)").Fix(how))
	}
	for _, number := range slices.Sorted(maps.Keys(r.namespaceNeeds)) {
		need := r.namespaceNeeds[number]
		r.add(findings.NamespaceMetadata.About(r.homeObject, need.metadata,
			need.owner+" gives the Namespace "+need.namespace+", which no chart renders, the metadata %s").
			Fix("its values tell consumers to set that"))
	}
}

// reportLikelyReferences gives each object one finding.
func (r reporter) reportLikelyReferences() {
	if len(r.result.LikelyReferences) == 0 {
		return
	}
	var names []string
	paths, objects := map[string][]string{}, map[string]*object.Object{}
	for _, place := range r.result.LikelyReferences {
		name, path, _ := strings.Cut(place, " ")
		if paths[name] = append(paths[name], path); len(paths[name]) == 1 {
			names = append(names, name)
		}
	}
	for _, o := range slices.Backward(r.allObjects()) {
		objects[o.Kind+"/"+o.Name], objects[o.Kind+"/"+o.BaseName] = o, o
	}
	for _, name := range names {
		r.add(findings.NamespaceReference.About(objects[name], name+" "+textfmt.Brief(paths[name], 2),
			"these seem to refer to the namespace "+r.home.Name+", but stay as they are in any other: %s").
			Fix("expose those that matter (--json lists all)"))
	}
}

// reportChoices points out what the maintainer should decide.
func (r reporter) reportChoices() {
	for _, target := range slices.Sorted(maps.Keys(r.result.ClashingKeys)) {
		key := r.result.ClashingKeys[target]
		r.add(findings.KeysUnpinned.About(nil, target+": "+key,
			"these objects' values keys clashed, and may move as objects come and go: %s").
			Fix("pin them under keys in chartpack.yaml, as init does").Settle("keys", target, tree.Spell(key)))
	}
}

func (r reporter) reportImages(handWritten *held) {
	var floating []findings.Finding
	for _, o := range r.defaultObjects() {
		shipped := o
		if r.isStoodIn(o) || r.templateOf(o) != nil {
			if shipped = handWritten.inChart[r.identity(o)]; shipped == nil {
				continue
			}
		}
		for _, use := range r.images.Scan(shipped).Uses {
			if ref := image.Parse(use.Text); ref.Digest == "" && cmp.Or(ref.Tag, "latest") == "latest" && image.IsWellFormed(use.Text) {
				floating = append(floating, findings.FloatingImage.About(o, use.Text,
					"these images are not tied to the chart's version; pin them with --image or under images: %s"))
			}
		}
	}
	slices.SortStableFunc(floating, func(a, b findings.Finding) int { return strings.Compare(a.Subject, b.Subject) })
	r.add(slices.Compact(floating)...)
}

// reportOthers looks at the objects of the starter and the subcharts, which only a render shows. The printed commands know nothing of them.
func (r reporter) reportOthers(chart *proven) {
	if chart.needs.setup.ClientSide {
		return
	}
	for _, manifest := range chart.others {
		for _, item := range repeats.In(manifest.Object) {
			r.add(findings.Repeat(manifest.Object, item).
				Fix("it comes from " + manifest.Source + ", so remove it there, or add that flag to the printed commands"))
		}
	}
}

// reportValues points out what a consumer or a subchart needs of the values.
func (r reporter) reportValues(chart *proven) {
	for _, value := range chart.needs.values {
		r.add(findings.RequiredValue.About(nil, value, "to install "+chart.name+", also set %s"))
	}
	for _, s := range r.subcharts {
		var hasNull func(n *tree.Node) bool
		hasNull = func(n *tree.Node) bool {
			return n.Is(tree.Null) || slices.ContainsFunc(n.Entries(), func(f tree.Field) bool { return hasNull(f.Value) })
		}
		if !chart.isCRDChart && hasNull(chart.starter.Values().Get(s.key())) {
			r.add(findings.SubchartNullValue.About(nil, s.key(), "the starter's values for %s contain a null, which Helm 4 ignores there").
				Fix("remove the field with " + s.key() + ".patches instead"))
		}
	}
}

// reportCRDs says where the layout stands in the way of what the source asks.
func (r reporter) reportCRDs(chart *proven) {
	for _, d := range chart.Drafts {
		switch switched := len(d.Variants) > 1 || slices.Contains(d.In, combination.Absent); {
		case !d.IsCRD():
		case chart.layout == crdsDir && switched:
			r.add(findings.CRDOutsideFolder.About(d.Object, d.Name,
				"a crds/ folder cannot contain what a feature or profile adds or changes, "+
					"so these CRDs stay templates despite the layout dir: %s"))
		case chart.layout == crdsDir && !d.Static:
			r.add(findings.CRDStaysTemplate.About(d.Object, d.Name, "these CRDs name the namespace or a value, so they stay templates: %s"))
		}
	}
	if instance, own := chart.prematureObject(); own {
		r.add(findings.CRDNeededFirst.About(instance, instance.String(),
			"%s needs its CRD first, so a first install fails with the layout "+string(chart.layout)).
			Fix("use --crds chart").Settle("crds", string(crdsChart)))
	} else if instance != nil {
		r.add(findings.CRDNeededFirst.About(instance, instance.String(), "%s needs its CRD first, so a first install fails").
			Fix("give the chart that has the CRD the layout chart or dir"))
	}
}

func (r reporter) reportLimits(chart *proven) {
	for _, warning := range chart.lintWarnings {
		r.add(findings.LintWarning.About(nil, warning.Path+": "+warning.Message, "helm lint warns of %s"))
	}
	if chart.overflow > 0 {
		remedy := "leave large objects out with --exclude, or split the chart"
		if chart.layout != "" && chart.layout != crdsDir && chart.opts.CRDs == chart.layout {
			remedy = "try --crds dir, " + remedy
		}
		r.add(findings.ReleaseTooLarge.About(nil, chart.name,
			"a release of %s takes about "+mebibytes(chart.overflow)+
				", but Helm stores 1 MiB at most, values included, so helm install will fail").Fix(remedy))
	}
	for _, file := range chart.built.Files {
		if len(file.Data) > chartmeta.MaxFileSize {
			r.add(findings.FileTooLarge.About(nil, file.Path,
				"%s of "+chart.name+" takes "+mebibytes(len(file.Data))+", and most versions of Helm load no file over 5 MiB").
				Fix("split the chart"))
		}
	}
}
