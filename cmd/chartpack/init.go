package main

import (
	"github.com/spf13/cobra"

	"github.com/chartpack/chartpack/internal/command/scaffold"
	"github.com/chartpack/chartpack/internal/publish/destinations"
)

func newInitCommand(ui *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "init [SOURCE]",
		Short: "Write a chartpack.yaml for the project in this folder",
		Long: `Init finds the project's source, builds it once, and writes a commented chartpack.yaml
that pins what the build chose: name, home namespace, CRD layout and clashing keys.
The settings given as flags are recorded too.

It overwrites nothing. Run it again to add a starter, a make target or a workflow.`,
		Example: `  chartpack init
  chartpack init --image 'controller=example.com/operator:{appVersion}' --to pages --with-workflow`,
		Args: cobra.MaximumNArgs(1),
	}
	settings := addSettingFlags(cmd, ui)
	var opts scaffold.Options
	cmd.Flags().StringSliceVar(&opts.To, "to", nil, toFlagUsage())
	cmd.Flags().BoolVar(&opts.Starter, "with-starter", false, "also copy the default starter to .helm/starter, or to --starter")
	cmd.Flags().BoolVar(&opts.Makefile, "with-makefile", false, "also add the target helm-chart to the Makefile")
	cmd.Flags().BoolVar(&opts.Workflow, "with-workflow", false, "also write a GitHub workflow that publishes each tag")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		for _, name := range opts.To {
			if !destinations.IsValid(name) {
				return usagef("--to takes %s, with no password in it", destinations.Choices())
			}
		}
		opts.Project, opts.ToolVersion = settings.projectOptions(firstArg(args)), currentVersion().Version
		result, err := scaffold.Init(cmd.Context(), opts)
		if err != nil {
			return err
		}
		return printInit(ui, result)
	}
	return cmd
}

func printInit(ui *console, result *scaffold.Result) error {
	for _, warning := range result.Warnings {
		ui.warn(warning)
	}
	if ui.json {
		return ui.printJSON(result)
	}
	ui.sayf("Project layout: %s", result.Layout)
	for _, file := range result.Files {
		ui.sayf("  %-8s  %s", file.Action, file.Path)
	}
	ui.sayf("Next:")
	for _, step := range result.Next {
		ui.sayf("  %s", step)
	}
	return nil
}
