package generate

import (
	"time"

	"github.com/chartpack/chartpack/internal/generate/combination"
	"github.com/chartpack/chartpack/internal/generate/findings"
	"github.com/chartpack/chartpack/internal/generate/rules"
	"github.com/chartpack/chartpack/internal/generate/secretcopy"
	"github.com/chartpack/chartpack/internal/generate/templated"
	"github.com/chartpack/chartpack/internal/generate/variables"
	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/manifest/tree"
	"github.com/chartpack/chartpack/internal/source"
)

// Options describes the chart to build. Package chart documents its fields.
type Options struct {
	Name, Version, AppVersion string
	FixedAppVersion           string
	Metadata                  helm.Metadata
	HomeNamespace, Starter    string
	License                   []byte
	Images                    []Image
	CRDs                      CRDLayout
	Annotations               []Annotation
	Secrets                   []SecretRule
	ProfileSecrets            map[string][]SecretRule
	Jobs                      []JobRule
	Accept                    []findings.Acceptance
	Strict                    bool
	WorkloadKinds             []WorkloadKind
	ImageFields               []ImageField
	Keys                      map[string]string
	Expose                    []rules.Exposure
	Variables                 map[string]variables.Declaration
	Features                  combination.Features
	Profiles                  []Profile
	Dependencies              []Dependency
	Naming                    *Naming
	Aliases                   []Alias
	Templates                 []templated.Entry
	Values                    Values
	Drift, ProjectDir         string
	OnDrift                   OnDrift
	Time                      time.Time
	Progress                  func(step string)
}

// Values says which values a chart has, and under which the build renders it.
type Values struct {
	NoBuiltIn   bool
	Required    *tree.Node
	HeldWith    []*tree.Node
	APIVersions []string
	KubeVersion string
	Namespace   string
}

// OnDrift says what a build does about drift that the drift file does not list.
type OnDrift int

// What a build may do about it.
const (
	RefuseDrift OnDrift = iota
	UpdateDrift
	IgnoreDrift
)

// Image replaces the image called Name with Reference.
type Image struct{ Name, Reference string }

// CRDLayout says where a chart keeps its CustomResourceDefinitions.
type CRDLayout string

const (
	crdsAuto      CRDLayout = "auto"
	crdsTemplates CRDLayout = "templates"
	crdsChart     CRDLayout = "chart"
	crdsDir       CRDLayout = "dir"
)

// Annotation sets annotations on the objects that Target matches.
type Annotation struct {
	Target string
	Set    map[string]string
}

// SecretRule gives a mode to the Secrets that Target matches.
type SecretRule struct{ Target, Mode string }

// JobRule gives a mode to the Jobs that Target matches.
type JobRule struct{ Target, Mode string }

// WorkloadKind declares a kind that runs pods.
type WorkloadKind struct{ Kind, PodTemplate string }

// ImageField says that a field names an image, or with Ignore that it does not.
type ImageField struct {
	Target, Path string
	Ignore       bool
}

// Profile is an overlay that becomes a values file.
type Profile struct {
	Name    string
	Overlay *source.Set
}

// Dependency is a chart to embed.
type Dependency struct {
	Package                      []byte
	Repository, Alias, Condition string
	Disabled                     bool
	// SecretsWithoutMode is what its own build reported, if it is of this project.
	SecretsWithoutMode []string
	// Withheld finds the data that this build kept out of it.
	Withheld *secretcopy.Finder
}
