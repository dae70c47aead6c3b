package main

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/chartpack/chartpack/internal/command/gitops"
	"github.com/chartpack/chartpack/internal/command/project"
	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/helm/chartmeta"
	"github.com/chartpack/chartpack/internal/manifest/namespace"
)

func newGitopsCommand(ui *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "gitops",
		Short: "Print Argo CD or Flux manifests that install the project's charts",
		Long: `Gitops prints the objects by which Argo CD or Flux installs the project's charts, at this
version, from the repository that they are published to. It writes nothing and needs no cluster.`,
		Args: cobra.NoArgs,
	}
	cmd.AddCommand(newArgoCommand(ui), newFluxCommand(ui))
	return cmd
}

// gitopsFlags are those that both tools take.
type gitopsFlags struct {
	*buildFlags
	address string
	choices gitops.Choices
	values  *helm.UserValues
}

func addGitopsFlags(cmd *cobra.Command, ui *console) *gitopsFlags {
	f := &gitopsFlags{buildFlags: addBuildFlags(cmd, ui), values: addValuesFlags(cmd)}
	addFetchFlags(cmd, f.buildFlags)
	flags := cmd.Flags()
	flags.StringVar(&f.address, "repo", "", "where the charts are published: oci://HOST/PATH or a Helm repository's `URL`")
	flags.StringVarP(&f.choices.Namespace, "namespace", "n", "", "install into `NAMESPACE` (default: that of a profile given with -f, else each chart's home namespace)")
	flags.StringVar(&f.choices.Release, "release", "", "the release's `NAME` (default: the chart's)")
	flags.Lookup("values").Usage = "take values from `FILE`, or for one of several charts from CHART=FILE (repeatable)"
	// These fail only for a flag that does not exist.
	_ = cmd.MarkFlagRequired("repo")
	_ = flags.MarkHidden("output")
	return f
}

// deployment is what both tools' manifests are made from.
type deployment struct {
	project  *project.Project
	repo     gitops.Repository
	releases []*gitops.Release
}

// prepare builds the charts. ownNamespace is the one that the tool's objects go in.
func (f *gitopsFlags) prepare(source, ownNamespace string) (d deployment, err error) {
	if d.repo, err = gitops.ParseRepository(f.address); err != nil {
		return d, usagef("--repo: %v", err)
	}
	d.repo.PlainHTTP = f.options.Fetch.PlainHTTP
	for _, name := range []string{cmp.Or(f.choices.Namespace, "default"), ownNamespace} {
		if !namespace.IsValid(name) {
			return d, usagef("%q is not a namespace; use lower-case letters, digits and dashes", name)
		}
	}
	if d.project, err = f.open(source); err != nil {
		return d, err
	}
	built, err := f.build(d.project)
	if err != nil {
		return d, err
	}
	charts := gitops.Installable(built)
	for _, b := range charts {
		choices, err := f.choicesFor(b, charts)
		if err != nil {
			return d, err
		}
		if d.releases, err = gitops.AddReleases(d.releases, b, choices); err != nil {
			return d, err
		}
	}
	for _, r := range d.releases {
		switch git := r.Built.Planned.Git; {
		case git == nil || git.Tag == "" || git.Tagged && !git.Dirty:
		case !slices.Contains(charts, r.Built):
			f.ui.note(r.Chart + " " + r.Version + " is not a tagged release; run this at the commit that the bundle was published from")
		case !r.OnlyCRDs:
			f.ui.note(r.Chart + " " + r.Version + " is not a tagged release; pass --version to name one that is published")
		}
	}
	return d, nil
}

// choicesFor picks one chart's share of the flags.
func (f *gitopsFlags) choicesFor(b *project.Built, charts []*project.Built) (choices gitops.Choices, err error) {
	var names []string
	for _, each := range charts {
		names = append(names, each.Chart.Name)
	}
	values := *f.values
	values.Files, values.ExactIntegers = nil, true
	forOne := f.choices.Release != "" || len(values.Set)+len(values.SetString) > 0
	for _, entry := range f.values.Files {
		chart, file, named := strings.Cut(entry, "=")
		switch {
		case !named || !slices.Contains(names, chart):
			values.Files, forOne = append(values.Files, entry), true
		case chart == b.Chart.Name:
			values.Files = append(values.Files, file)
		}
	}
	if forOne && len(charts) > 1 {
		return choices, usagef("values and --release are for one chart, and there are several: %s; pass --chart NAME, or -f NAME=FILE",
			strings.Join(names, ", "))
	}
	choices = f.choices
	for _, file := range values.Files {
		// A pipe can be read only once, and readValues reports a file that cannot be read.
		if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() {
			text, _ := os.ReadFile(file)
			choices.Profiles = append(choices.Profiles, chartmeta.ProfileName(string(text)))
		}
	}
	choices.Values, choices.Namespace, err = f.ui.readValues(values, choices.Namespace)
	return choices, err
}

func (f *gitopsFlags) print(out *gitops.Output) error {
	for _, note := range out.Notes {
		f.ui.note(note)
	}
	for _, warning := range out.Warnings {
		f.ui.warn(warning)
	}
	if f.strict && len(out.Warnings) > 0 {
		return strictError(len(out.Warnings), "")
	}
	if !f.ui.json {
		f.ui.print(out.YAML())
		return nil
	}
	list := struct {
		APIVersion string `json:"apiVersion"`
		Kind       string `json:"kind"`
		Items      []any  `json:"items"`
	}{APIVersion: "v1", Kind: "List"}
	for _, object := range out.Objects {
		list.Items = append(list.Items, object.Value())
	}
	return f.ui.printJSON(list)
}
