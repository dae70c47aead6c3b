package project

import (
	"bytes"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/helm/chartmeta"
	"github.com/chartpack/chartpack/internal/manifest/tree"
	"github.com/chartpack/chartpack/pkg/chart"
)

// Commands returns the shell commands that install and upgrade the chart once it is written to output.
func (b *Built) Commands(output string) (install, upgrade []string) {
	output = strings.TrimSuffix(filepath.ToSlash(filepath.Clean(output)), "/") + "/"
	// A path must not pass for a flag.
	if strings.HasPrefix(output, "-") {
		output = "./" + output
	}
	setup := b.Setup()
	helm := func(verb string, c *chart.Chart, flags ...string) string {
		words, setup := []string{verb, chartmeta.ReleaseName(c.Name), output + c.PackageName()}, setup
		if c != b.Chart {
			setup = setup.ForCRDChart()
		}
		if verb == "install" {
			words = append(words, setup.NamespaceFlags(b.HomeNamespace)...)
		} else if b.HomeNamespace != "" {
			words = append(words, "--namespace", b.HomeNamespace)
		}
		return setup.Helm(append(words, flags...)...)
	}
	install = setup.Before(chartmeta.ReleaseName(b.Chart.Name), b.HomeNamespace)
	// An embedded chart's CRDs need the same care as the chart's own.
	for _, subchart := range append(slices.Clone(b.defaultSubcharts), defaultSubchart{Built: b}) {
		if subchart.CRDChart != nil {
			flags := append(setFlags(subchart.crdValues), "--wait")
			install = append(install, helm("install", subchart.CRDChart, flags...))
			upgrade = append(upgrade, helm("upgrade", subchart.CRDChart, flags...))
		}
		// Helm never upgrades what is in crds/.
		for _, folder := range crdFolders(subchart.Chart) {
			upgrade = append(upgrade, chartmeta.ApplyCRDs(output+subchart.Chart.Name+"/"+folder))
		}
	}
	return append(install, helm("install", b.Chart)), append(upgrade, helm("upgrade", b.Chart))
}

// Setup is what an install needs that the chart cannot do itself.
func (b *Built) Setup() chartmeta.Setup {
	at := slices.IndexFunc(b.Chart.Files, func(f chart.File) bool { return f.Path == "Chart.yaml" })
	return chartmeta.ReadSetup(chartmeta.InChartYAML(bytes.NewReader(b.Chart.Files[at].Data))[chartmeta.InstallSetup])
}

func setFlags(values map[string]any) (flags []string) {
	groups, _ := tree.FromValue(values) // They were read from YAML.
	for _, group := range groups.Entries() {
		flags = append(flags, "--set-json", group.Key+"="+group.Value.JSON())
	}
	return flags
}

// crdFolders lists the crds/ folders of a chart and of its subcharts.
func crdFolders(c *chart.Chart) []string {
	var folders []string
	for _, file := range c.Files {
		parts := strings.Split(file.Path, "/")
		for len(parts) > 2 && parts[0] == "charts" {
			parts = parts[2:]
		}
		if folder := path.Dir(file.Path); len(parts) > 1 && parts[0] == "crds" && !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	return folders
}
