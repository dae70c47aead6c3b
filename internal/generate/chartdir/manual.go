package chartdir

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/chartpack/chartpack/internal/base/textfmt"
	"github.com/chartpack/chartpack/internal/generate/bind"
	"github.com/chartpack/chartpack/internal/generate/values"
	"github.com/chartpack/chartpack/internal/helm/archive"
	"github.com/chartpack/chartpack/internal/helm/chartmeta"
	"github.com/chartpack/chartpack/internal/manifest/object"
)

// Manual is what a chart's README and NOTES tell its consumer.
type Manual struct {
	Name, Version, Description string
	// Namespace is the home namespace, and NamespaceObject the source's Namespace for it, if any.
	Namespace       string
	NamespaceObject *object.Object
	// CRDCharts must be installed first.
	CRDCharts []archive.CRDChart
	// ForeignKinds need CRDs that no chart of this project brings.
	ForeignKinds []string
	// CertificateModes are the values that spare it those of cert-manager.
	CertificateModes []string
	// KeptCRDs and StaticCRDs say whether there are templated CRDs, and ones in a crds/ folder.
	KeptCRDs, StaticCRDs bool
	Profiles             []Profile
	// Required are the values without a default.
	Required []string
	Registry *values.Registry
}

// Profile is a values file, and the namespace that it is for.
type Profile struct{ Name, Namespace string }

// AddManual appends the generated README and NOTES to the starter's.
func (f *Folder) AddManual(m Manual) {
	var title string
	if !f.Has("README.md") {
		title = "# " + m.Name + "\n\n"
	}
	if m.Description != "" && (title != "" || f.starter.Dir == "") {
		title += values.Markdown(m.Description) + "\n\n"
	}
	f.Append("README.md", title+m.readme())
	f.Append("templates/NOTES.txt", m.notes())
}

func install(chart, version string, flags ...string) string {
	words := []string{"helm", "upgrade", "--install", chartmeta.ReleaseName(chart), "REPOSITORY/" + chart, "--version", version}
	return textfmt.ShellCommand(append(words, flags...)...)
}

func (m Manual) readme() string {
	var text strings.Builder
	in := func(namespace string, flags ...string) []string {
		return append([]string{"--namespace", cmp.Or(namespace, m.Name), "--create-namespace"}, flags...)
	}
	text.WriteString("## Install or upgrade\n\n" +
		"`REPOSITORY` is the name that you gave `helm repo add`, or an address such as `oci://HOST/PATH`. Any namespace will do.\n\n```sh\n")
	for _, crdChart := range m.CRDCharts {
		text.WriteString(install(crdChart.Name, crdChart.Version, in(m.Namespace, "--wait")...) + "\n")
	}
	text.WriteString(install(m.Name, m.Version, in(m.Namespace)...) + "\n```\n\n")
	if len(m.ForeignKinds) > 0 {
		fmt.Fprintf(&text, "The cluster must already have the CRDs of %s.", values.Markdown(strings.Join(m.ForeignKinds, ", ")))
		if len(m.CertificateModes) > 0 {
			fmt.Fprintf(&text, " To do without cert-manager, set %s to `generate` or `existing`.", values.Markdown(strings.Join(m.CertificateModes, ", ")))
		}
		text.WriteString("\n\n")
	}
	if len(m.Required) > 0 {
		fmt.Fprintf(&text, "You must set %s.\n\n", values.Markdown(strings.Join(m.Required, ", ")))
	}
	if m.KeptCRDs {
		text.WriteString("The CRDs are upgraded with the chart. They and their objects stay on uninstall, unless `crds.keep` is false.\n\n")
	}
	if m.StaticCRDs {
		fmt.Fprintf(&text, "Helm installs the CRDs in `%scrds/`, but never upgrades or removes them. Before an upgrade, run:\n\n```sh\n%s\n%s\n```\n\n",
			crdsDir, m.pull(), m.applyCRDs())
	}
	if len(m.Profiles) > 0 {
		fmt.Fprintf(&text, "## Profiles\n\nThe chart comes with values files for ready-made setups.\n\n```sh\n%s\n", m.pull())
		for _, profile := range m.Profiles {
			words := []string{"helm", "upgrade", "--install", chartmeta.ReleaseName(m.Name), "./" + m.Name, "--values", m.Name + "/values-" + profile.Name + ".yaml"}
			text.WriteString(textfmt.ShellCommand(append(words, in(profile.Namespace)...)...) + "\n")
		}
		text.WriteString("```\n\n")
	}
	return text.String() + "## Values\n\n" + m.Registry.Table()
}

func (m Manual) pull() string {
	return textfmt.ShellCommand("helm", "pull", "REPOSITORY/"+m.Name, "--version", m.Version, "--untar")
}

func (m Manual) applyCRDs() string {
	return textfmt.ShellCommand("kubectl", "apply", "--server-side", "--force-conflicts", "--filename", m.Name+"/"+crdsDir+"crds")
}

func (m Manual) notes() string {
	var paragraphs, commands []string
	if m.NamespaceObject != nil {
		for _, metadata := range [][2]string{{"labels", "label"}, {"annotations", "annotate"}} {
			var pairs []string
			for _, field := range m.NamespaceObject.Tree.Entries("metadata", metadata[0]) {
				pairs = append(pairs, field.Key+"="+field.Value.Text)
			}
			if len(pairs) > 0 {
				commands = append(commands, fmt.Sprintf("  kubectl %s --overwrite namespace {{ .Release.Namespace }} %s",
					metadata[1], bind.Escape(textfmt.ShellCommand(pairs...))))
			}
		}
	}
	if len(commands) > 0 {
		paragraphs = append(paragraphs, "A chart cannot own its namespace. To give it the metadata that this one is meant to have, run:",
			strings.Join(commands, "\n"))
	}
	for _, crdChart := range m.CRDCharts {
		paragraphs = append(paragraphs, "CRDs come from the chart "+crdChart.Name+". Always upgrade that first, with --wait.")
	}
	if m.StaticCRDs {
		paragraphs = append(paragraphs, "Helm never upgrades this chart's CRDs. Before an upgrade, unpack the new chart and run:", "  "+m.applyCRDs())
	}
	if len(paragraphs) == 0 {
		return ""
	}
	return strings.Join(paragraphs, "\n\n") + "\n"
}
