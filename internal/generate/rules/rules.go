// Package rules decides which nodes of a source's objects become values. Each
// rule declares its values in the registry and binds nodes to them; none writes text.
package rules

import (
	"cmp"

	"github.com/chartpack/chartpack/internal/generate/bind"
	"github.com/chartpack/chartpack/internal/generate/combination"
	"github.com/chartpack/chartpack/internal/generate/configure"
	"github.com/chartpack/chartpack/internal/generate/differences"
	"github.com/chartpack/chartpack/internal/generate/naming"
	"github.com/chartpack/chartpack/internal/generate/templated"
	"github.com/chartpack/chartpack/internal/generate/values"
	"github.com/chartpack/chartpack/internal/generate/variables"
	"github.com/chartpack/chartpack/internal/generate/variant"
	"github.com/chartpack/chartpack/internal/manifest/image"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/namespace"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// Input is what one chart is made from.
type Input struct {
	ChartName  string
	Home       string
	NamePrefix string
	Objects    []SourceObject
	// Siblings are the objects that the other chart has, where the CRDs have a chart of their own.
	Siblings []SourceObject
	// CRDs are all the source's, also those that another chart has.
	CRDs      []*object.Object
	Builds    []combination.Build
	Switches  []Switch
	Scope     object.Scope
	Finder    *namespace.Finder
	Images    *image.Finder
	Variables *variables.Set
	Keeper    *differences.Keeper
	// StaticCRDs leaves the CRDs that need no template as they are, for a crds/ folder.
	StaticCRDs bool
	// IsCRDChart marks a chart that contains only another's CRDs, and takes only the values that they use.
	IsCRDChart bool
	// HasSubcharts marks a chart whose dependencies take the global values.
	HasSubcharts bool
	// Naming is nil unless names follow the release.
	Naming *naming.Plan
	// StarterValues is the starter's values.yaml.
	StarterValues *tree.Node
	// Withheld are the Secrets whose data the chart must not have.
	Withheld []configure.Withheld
	// IsTaken reports whether the starter or a dependency has a value at key.
	IsTaken func(key values.Key) bool
	// Plain is nil for a chart with built-in values.
	Plain *Plain
	// MayRender, if set, lists the starter's templates that may render an object of a kind.
	MayRender func(kind string) []string
}

// SourceObject is an object and what the maintainer says of it.
type SourceObject struct {
	*combination.Entry
	// PinnedKey, if set, is its key in values.yaml.
	PinnedKey string
	Exposed   []Exposure
	// Workload describes its kind, if it runs pods.
	Workload *kinds.Workload
	// JobMode is RerunJob, RunJobOnce or empty.
	JobMode string
	// Templated is its entry under templates, if it has one.
	Templated *templated.Object
}

// Switch is a feature or profile, numbered as in the builds.
type Switch struct {
	Key         values.Key
	Description string
	Default     bool
	// Optional switches get a value only where they change something.
	Optional bool
	// Overlay is what a profile builds, as it would be in the home namespace.
	Overlay []*object.Object
}

// Output is a chart's values and its objects, bound to them.
type Output struct {
	Registry *values.Registry
	Drafts   []*Draft
	// PlaceholderValues are values for the inputs that the chart requires.
	PlaceholderValues *tree.Node
	// Deciding are the switches that change something.
	Deciding variant.Switches
	// ClashingKeys gives, by target, the keys that a clash decided.
	ClashingKeys map[string]string
	// LikelyReferences are places, as "Kind/name path", that seem to name the home namespace but stay as they are.
	LikelyReferences []string
	// SteppedAside lists the built-in values that the chart lacks, as something else has their keys.
	SteppedAside []string
	// Notes tell the maintainer what else the rules decided.
	Notes []string
	// CertificateModes are the values that let the chart do without cert-manager.
	CertificateModes []string
	// Preparations are what the chart runs before it renders any object.
	Preparations []bind.Expr
	// NameSteps are the preparations that a plain chart needs only if it reads the names.
	NameSteps []bind.Expr
	// ChecksumAnnotations are those that pods gain when values change what they read.
	ChecksumAnnotations []string
	// Owners knows the fields that controllers own, with every feature and profile.
	Owners *differences.Owners
	// FollowsRelease means that some name or label depends on the release.
	FollowsRelease bool
	// Workloads describes the kinds of the objects that run pods, by Kind.group.
	Workloads map[string]kinds.Workload
}

type binder struct {
	Input
	Output
	helpers bind.Helpers
	merger  variant.Merger
	// byName finds a draft by any name that it has in some build.
	byName map[object.ID]*Draft
	// added has the names that the objects which values switch on will take.
	added         map[object.ID]bool
	usedVariables map[string]bool
	// shared and exposed have the keys of values that several objects may use, and noted the LikelyReferences.
	shared, exposed, noted map[string]bool
	sections               map[string]section
	// neighbours has what bears on each workload.
	neighbours map[*Draft]neighbours
	// workloadFields is by kind.
	workloadFields map[string]workloadFields
	// namespaceStep is the preparation that applies namespaceOverride, unless that stepped aside.
	namespaceStep bind.Expr
	// openshift reads global.openshift, unless that stepped aside.
	openshift bind.Expr
	// exposedKeys are the keys that expose takes; exposedBelow has each, and the groups above it.
	exposedKeys  []values.Key
	exposedBelow map[string]bool
	// configs are the ConfigMaps and Secrets whose changes something follows.
	configs []*Draft
	crdOf   map[string]*object.Object
	names   nameTable
}

// Bind applies all rules.
func Bind(input Input) (*Output, error) {
	b := newBinder(input)
	b.findExposedKeys()
	if err := b.assignKeys(); err != nil {
		return nil, err
	}
	b.findOwnedFields()
	if b.Plain == nil {
		b.findConfigs()
		b.declareSections()
	}
	for _, d := range b.Drafts {
		b.declareName(d)
	}
	for _, d := range b.Drafts {
		if b.bindStrings(d); d.Templated != nil {
			b.bindTemplated(d)
		}
	}
	for _, d := range b.Drafts {
		if err := b.expose(d); err != nil {
			return nil, err
		}
	}
	if b.Plain == nil {
		b.bindBuiltInValues()
	} else {
		b.bindPlainObjects()
	}
	for _, d := range b.Drafts {
		b.finish(d)
	}
	b.prepareNames()
	b.declareShared()
	return &b.Output, b.Registry.Err()
}

func (b *binder) bindBuiltInValues() {
	b.neighbours = b.findNeighbours()
	for _, around := range b.neighbours {
		for _, d := range around.objects {
			d.served++
		}
	}
	for _, d := range b.Drafts {
		b.bindObject(d)
	}
	b.bindMentions()
	b.followServicePorts()
	b.followContainerPorts()
	b.followSecretNames()
	b.keepOwnedFields()
	b.checkConfigs()
	b.bindCertificates()
}

func newBinder(input Input) *binder {
	b := &binder{
		Input:   input,
		Output:  Output{Registry: values.New(), PlaceholderValues: tree.NewMap(), ClashingKeys: map[string]string{}, Workloads: map[string]kinds.Workload{}},
		helpers: bind.Helpers(input.ChartName),
		byName:  map[object.ID]*Draft{}, added: map[object.ID]bool{}, usedVariables: map[string]bool{},
		shared: map[string]bool{}, exposed: map[string]bool{}, noted: map[string]bool{}, crdOf: map[string]*object.Object{},
		names:    nameTable{rivals: map[string]bind.Expr{}, entries: map[string]bind.Expr{}, keys: map[*naming.Name]string{}},
		sections: sectionsByKind(), exposedBelow: map[string]bool{}, workloadFields: map[string]workloadFields{},
	}
	for _, crd := range input.CRDs {
		b.crdOf[kinds.Defined(crd)] = crd
	}
	for _, s := range input.Switches {
		b.merger.Names = append(b.merger.Names, bind.Value(s.Key))
	}
	objects := make([]*object.Object, len(input.Objects))
	for i, o := range input.Objects {
		objects[i] = o.Object
	}
	exists := tree.NewNull()
	fileNames := object.FileNames(objects)
	for i, fileName := range fileNames {
		d := &Draft{SourceObject: input.Objects[i], FileName: b.freeFileName(fileName, fileNames)}
		_, d.presence = b.merger.Object(d.Samples(b.Builds, func(int) *tree.Node { return exists }))
		for _, variant := range d.Variants {
			d.trees = append(d.trees, variant.Tree)
			b.byName[b.idOf(variant.GroupKind(), variant.Namespace, variant.Name)] = d
		}
		if d.Workload != nil {
			b.Workloads[d.GroupKind()] = *d.Workload
		}
		b.Drafts = append(b.Drafts, d)
	}
	return b
}

// idOf is the key of byName.
func (b *binder) idOf(groupKind, namespace, name string) object.ID {
	if groupKind == kinds.ClusterRole {
		namespace = ""
	}
	return object.ID{Kind: groupKind, Namespace: cmp.Or(namespace, b.Home), Name: name}
}

func (b *binder) find(groupKind, namespace, name string) *Draft {
	return b.byName[b.idOf(groupKind, namespace, name)]
}

func (b *binder) bindObject(d *Draft) {
	if d.Workload != nil {
		b.bindWorkload(d)
	}
	switch kind := d.GroupKind(); {
	case d.IsCRD():
		b.bindCRD(d)
	case kind == kinds.Role, kind == kinds.RoleBinding, kind == kinds.ClusterRole, kind == kinds.ClusterRoleBinding:
		b.bindRBAC(d)
	}
	if s := b.sections[d.GroupKind()]; d.key != nil && s.bind != nil {
		s.bind(b, d)
	}
}
