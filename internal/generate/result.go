package generate

import (
	"github.com/chartpack/chartpack/internal/generate/drift"
	"github.com/chartpack/chartpack/internal/generate/findings"
	"github.com/chartpack/chartpack/internal/generate/secretcopy"
	"github.com/chartpack/chartpack/internal/helm"
)

// Result is a finished build. Package chart documents its fields.
type Result struct {
	Chart, CRDChart                    *Chart
	Objects                            int
	HomeNamespace, HomeNamespaceReason string
	CRDs                               CRDLayout
	CRDsReason                         string
	ClashingKeys                       map[string]string
	LikelyReferences                   []string
	RequiredValues                     []string
	SecretsWithoutMode                 []string
	Notes                              []string
	Findings, Accepted                 []Finding
	Drift                              []drift.Difference
	DriftFile                          []byte
	StandIns                           []StandIn
	Generated                          []string
	// Refusal is nil unless findings stop the build.
	Refusal *findings.Refusal
	// Withheld finds the Secret data that must also stay out of a chart that embeds this one. It may be nil.
	Withheld *secretcopy.Finder
}

// StandIn is an object of the source, and the starter's file that renders it.
type StandIn struct{ Target, File string }

// Finding is something that the build foresees in a release's life.
type Finding struct{ Code, Object, Text, Level, Target string }

// Chart is one proven chart.
type Chart struct {
	Name, Version, AppVersion string
	Files                     []helm.File
	Package                   []byte
	Digest                    string
}

// ProofError says that a chart does not render what its source builds.
type ProofError struct {
	// Features and Profile are what was switched on.
	Features []string
	Profile  string
	Err      error
}

func (e *ProofError) Error() string { return e.Err.Error() }
func (e *ProofError) Unwrap() error { return e.Err }
