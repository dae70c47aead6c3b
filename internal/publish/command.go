package publish

import (
	"cmp"
	"strings"

	"github.com/chartpack/chartpack/internal/base/textfmt"
	"github.com/chartpack/chartpack/internal/helm/archive"
	"github.com/chartpack/chartpack/internal/helm/chartmeta"
)

// UnknownRepository is the placeholder in a command for an address that only the publisher can supply.
const UnknownRepository = "REPOSITORY_URL"

// Install is a published chart as a consumer installs it.
type Install struct {
	Repository, Name, Version string
	// Namespace is empty for the consumer's current one.
	Namespace string
	// OnlyCRDs marks a CRD chart.
	OnlyCRDs bool
}

// InstallOf installs a package in its home namespace.
func InstallOf(repository string, pkg *archive.Package) Install {
	return Install{repository, pkg.Name, pkg.Version, pkg.Annotations[chartmeta.HomeNamespace], pkg.Annotations[chartmeta.CRDChartOf] != ""}
}

// Command is what the consumer types.
func (i Install) Command() string {
	releaseName := chartmeta.ReleaseName(i.Name)
	words := []string{"helm", "install", releaseName, i.Name, "--repo", cmp.Or(i.Repository, UnknownRepository)}
	if strings.HasPrefix(i.Repository, "oci://") {
		words = []string{"helm", "install", releaseName, i.Repository + "/" + i.Name}
	}
	words = append(words, "--version", i.Version)
	if i.Namespace != "" {
		words = append(words, "--namespace", i.Namespace, "--create-namespace")
	}
	if i.OnlyCRDs {
		words = append(words, "--wait") // The next chart needs these CRDs established.
	}
	return textfmt.ShellCommand(words...)
}

// After gives the commands for the chart's CRD charts and then its own, one a line.
// All share its namespace, since a CRD may name a conversion webhook there.
func (i Install) After(crdCharts []archive.CRDChart) string {
	var lines []string
	for _, crdChart := range crdCharts {
		lines = append(lines, Install{i.Repository, crdChart.Name, crdChart.Version, i.Namespace, true}.Command())
	}
	return strings.Join(append(lines, i.Command()), "\n")
}
