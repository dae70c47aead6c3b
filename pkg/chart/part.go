package chart

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/chartpack/chartpack/internal/generate/bind"
	"github.com/chartpack/chartpack/internal/generate/chartdir"
	"github.com/chartpack/chartpack/internal/generate/profile"
	"github.com/chartpack/chartpack/internal/generate/rules"
	"github.com/chartpack/chartpack/internal/generate/values"
	"github.com/chartpack/chartpack/internal/generate/variant"
	"github.com/chartpack/chartpack/internal/generate/verify"
	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/helm/chartmeta"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// part is one chart of a build: the chart itself, or its companion.
type part struct {
	*builder
	name      string
	layout    CRDLayout
	companion bool

	bound    *rules.Output
	standIns map[string]any
	folder   *chartdir.Folder
	// required are the values, and crdCharts the members' companions, that an install with default values needs.
	required  []string
	crdCharts [][2]string
	// objectFiles are the files whose output must equal the source.
	objectFiles map[string]bool
	chart       *helm.Chart
	checkSchema func() error
	// byDefault is the output with default values, and overflow the size of that release if it is too large.
	byDefault *helm.Rendered
	overflow  int
	// others are the objects in that output that come from the starter and the members.
	others []helm.Manifest
	parser verify.Parser
	// profileFiles holds each profile's values file.
	profileFiles [][]byte
	warnings     []helm.LintWarning
}

// holds reports whether the object belongs in this chart.
func (p *part) holds(o *object.Object) bool { return p.layout != CRDsChart || o.IsCRD() == p.companion }

// generate writes the chart's files and renders it once.
func (p *part) generate() error {
	var err error
	if p.bound, err = rules.Bind(p.rulesInput()); err != nil {
		return err
	}
	p.standIns = p.bound.StandIns
	solvers := p.proposeProfiles()
	if err := p.assemble(); err != nil {
		return err
	}
	if p.chart, err = p.load(); err != nil {
		return err
	}
	// Compiling the schema takes as long as rendering, so it starts now.
	p.checkSchema = sync.OnceValue(p.validateDefaults)
	go p.checkSchema() //nolint:errcheck // prove asks again.
	if p.byDefault, err = p.render(tree.NewMap(), p.home.Name); err != nil {
		return fmt.Errorf("the chart does not render with its defaults: %w%s", err, p.renderRemedy())
	}
	if p.others, err = p.parseOthers(p.byDefault); err != nil {
		return err
	}
	if p.overflow, err = p.byDefault.Overflow(); err != nil {
		return err
	}
	return p.solveProfiles(solvers)
}

// load reads the folder, as it is now, as Helm does.
func (p *part) load() (*helm.Chart, error) {
	files, err := p.folder.Files()
	if err != nil {
		return nil, err
	}
	chart, err := helm.FromFiles(files)
	if err != nil {
		return nil, err
	}
	if err := chart.CheckInstallable(); err != nil {
		return nil, fmt.Errorf("%w (that is the starter's folder, %s)", err, p.starter.Dir)
	}
	return chart, nil
}

func (p *part) renderRemedy() string {
	if len(p.members) == 0 && !p.starter.HasOwnLogic() {
		return ""
	}
	return "; give what is missing a default in the starter's values.yaml, or switch that part off by default"
}

func (p *part) rulesInput() rules.Input {
	return rules.Input{
		ChartName: p.name, Home: p.home.Name, NamePrefix: p.kustomization().NamePrefix,
		Subjects: slices.DeleteFunc(slices.Clone(p.subjects), func(s rules.Subject) bool { return !p.holds(s.Object) }),
		CRDs:     p.crds(), Worlds: p.worlds, Switches: p.switches(), Finder: p.finder, Variables: p.variables,
		StaticCRDs: p.layout == CRDsDir, CRDChart: p.companion,
		HasSubcharts: !p.companion && slices.ContainsFunc(p.members, member.takesGlobals),
	}
}

func (b *builder) switches() []rules.Switch {
	var switches []rules.Switch
	for i, feature := range b.features {
		description := strings.TrimSpace(feature.Description)
		if description == "" {
			description = "Switch " + feature.Name + " on."
		}
		var rivals variant.Switches
		for _, pair := range b.features.Conflicts() {
			if pair.Has(variant.Only(i)) {
				rivals |= pair &^ variant.Only(i)
			}
		}
		if rivals != 0 {
			description = strings.TrimSuffix(description, ".") + ". It conflicts with " + b.features.Describe(rivals) + "."
		}
		if need := b.namespaceNeeds[i]; need != "" {
			description = strings.TrimSuffix(description, ".") + ". " + need
		}
		switches = append(switches, rules.Switch{
			Key: values.Key{"features", feature.Name, "enabled"}, Description: description, Default: feature.Default,
		})
	}
	for _, p := range b.profiles {
		switches = append(switches, rules.Switch{
			Key: values.Key{"profiles", p.Name, "enabled"}, Description: "Render the objects as " + profileFile(p) + " needs them.", Optional: true,
		})
	}
	return switches
}

func profileFile(p *profile.Profile) string { return "values-" + p.Name + ".yaml" }

// switchValues returns the values that turn the chart's switches from their defaults to on.
func (p *part) switchValues(on variant.Switches) *tree.Node {
	changed := tree.NewMap()
	for number, s := range p.switches() {
		if wanted := on.Has(variant.Only(number)); wanted != s.Default && p.bound.Registry.Default(s.Key) != nil {
			changed = changed.With(tree.NewBool(wanted), s.Key...)
		}
	}
	return changed
}

// render runs Helm's engine, with stand-ins for the required values.
func (p *part) render(set *tree.Node, namespace string) (*helm.Rendered, error) {
	return p.chart.Render(helm.RenderOptions{Release: chartmeta.ReleaseName(p.name), Namespace: namespace, Values: p.withStandIns(set), SkipSchema: true})
}

func (p *part) withStandIns(set *tree.Node) map[string]any {
	standIns, _ := tree.FromValue(p.standIns) // They come from trees.
	merged, _ := tree.Overlay(standIns, set).Value().(map[string]any)
	return merged
}

// assemble puts the chart's folder together, but for the profiles' files.
func (p *part) assemble() error {
	starter := p.starter
	if p.companion {
		var err error
		if starter, err = chartdir.LoadStarter("", p.name); err != nil {
			return err
		}
	}
	p.folder = chartdir.New(p.name, starter)
	p.objectFiles = p.folder.AddObjects(p.bound.Drafts, p.opts.Version)
	p.folder.AddHelpers(p.unusedHelpers()...)
	p.folder.AddChecks(p.bound.Drafts, p.refusals())

	var dependencies []*helm.Dependency
	if slices.ContainsFunc(p.bound.Drafts, func(d *rules.Draft) bool { return d.IsCRD() }) {
		dependencies = append(dependencies, p.folder.AddCRDSubchart(p.opts.Version))
	}
	if !p.companion {
		embedded, err := p.embedMembers()
		if err != nil {
			return err
		}
		dependencies = slices.Concat(starter.Metadata.Dependencies, dependencies, embedded)
	}
	metadata, err := p.metadata(dependencies)
	if err != nil {
		return err
	}
	p.folder.Add("Chart.yaml", chartdir.MetadataFile(metadata), "the chart")
	p.folder.AddValues(p.bound.Registry)
	if err := p.findNeeds(); err != nil {
		return err
	}
	p.folder.AddManual(p.manual(metadata))
	return nil
}

func (p *part) unusedHelpers() []string {
	var unused []string
	if !slices.ContainsFunc(p.bound.Drafts, func(d *rules.Draft) bool { return d.Template.Helper == "workload" }) {
		unused = append(unused, "_workload.tpl", "_container.tpl", "_added.tpl")
	}
	if p.companion {
		unused = append(unused, "extra-objects.yaml", "_patches.tpl")
	}
	return unused
}

// refusals are the pairs of switches that cannot be on together.
func (p *part) refusals() []chartdir.Refusal {
	pairs := p.features.Conflicts()
	for i := range p.profiles {
		for j := range i {
			pairs = append(pairs, variant.Only(len(p.features)+i)|variant.Only(len(p.features)+j))
		}
	}
	var refusals []chartdir.Refusal
	switches := p.switches()
	for _, pair := range pairs {
		first, second := switches[pair.Numbers()[0]].Key, switches[pair.Numbers()[1]].Key
		if p.bound.Registry.Default(first) != nil && p.bound.Registry.Default(second) != nil {
			refusals = append(refusals, chartdir.Refusal{
				When:    bind.And(bind.Value(first), bind.Value(second)),
				Message: fmt.Sprintf("the %s %s and %s conflict: turn off %s or %s", first[0], first[1], second[1], first, second),
			})
		}
	}
	return refusals
}
