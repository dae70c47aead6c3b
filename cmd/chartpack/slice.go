package main

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/chartpack/chartpack/internal/command/split"
)

func newSliceCommand(ui *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "slice [SOURCE]",
		Short: "Split YAML into one file per object, as kubectl-slice does",
		Long: `Slice writes each YAML document to a file that a template names, and keeps its text.
It takes kubectl-slice's flags, config file and KUBECTL_SLICE_ variables.

It reads --input-file, --input-folder or standard input, or builds the kustomize folder SOURCE.
It deletes nothing unless you pass --prune, and never replaces or deletes a file that it has read.`,
		Example: `  kustomize build config/default | chartpack slice -o manifests
  chartpack slice config/default -o crds --include-kind CustomResourceDefinition
  chartpack slice -f all.yaml -o out -t '{{.metadata.namespace}}/{{.kind | lower}}.yaml'`,
		Args:    cobra.MaximumNArgs(1),
		Version: currentVersion().Version,
	}
	flags := addSliceFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := flags.fillIn(cmd.Flags(), ui); err != nil {
			return err
		}
		if err := flags.settle(firstArg(args), ui); err != nil {
			return err
		}
		return runSlice(cmd.Context(), ui, flags)
	}
	return cmd
}

func runSlice(ctx context.Context, ui *console, flags *sliceFlags) error {
	splitter, err := split.New(flags.Options)
	if err != nil {
		return usagef("%v", err)
	}
	if flags.Input.Path() == "" && terminalWidth(ui.stdin) > 0 {
		ui.note("reading YAML from the terminal; end it with Ctrl+D, or pass --input-file")
	}
	result, err := splitter.Split(ctx)
	if err != nil {
		return err
	}
	for _, warning := range result.Warnings {
		ui.warn(warning)
	}
	if flags.debug {
		for _, skipped := range result.Skipped {
			ui.note(skipped)
		}
	}
	files, output := result.Files, flags.output
	output.Inputs = result.Inputs
	output.Inputs.Add(flags.config)
	verb, summary := "Wrote", "generated."
	switch {
	case flags.dryRun:
		verb, summary = "Would write", "generated (dry-run)"
		if !flags.stdout {
			err = output.Check(files)
		}
	case flags.stdout:
		printSlices(ui, files, !flags.removeComments)
		tellSlice(ui, "%s parsed to stdout.", countFiles(files))
		return nil
	default:
		if flags.tripleDash {
			for i := range files {
				files[i].Text = slices.Concat([]byte("---\n"), files[i].Text)
			}
		}
		err = output.Write(files)
	}
	if err != nil {
		return err
	}
	report := sliceReport{Files: []string{}, DryRun: flags.dryRun}
	for _, file := range files {
		path := filepath.Join(output.Dir, file.Name)
		report.Files = append(report.Files, path)
		tellSlice(ui, "%s %s -- %d bytes.", verb, path, len(file.Text))
	}
	tellSlice(ui, "%s %s", countFiles(files), summary)
	if ui.json {
		return ui.printJSON(report)
	}
	return nil
}

type sliceReport struct {
	Files  []string `json:"files"`
	DryRun bool     `json:"dryRun"`
}

func printSlices(ui *console, files []split.File, withNames bool) {
	for i, file := range files {
		if i > 0 {
			ui.print("---\n")
		}
		if withNames {
			ui.print(fmt.Sprintf("# File: %s (%d bytes)\n", printable(file.Name), len(file.Text)))
		}
		ui.print(string(file.Text) + "\n")
	}
}

// tellSlice writes a line of the summary where scripts that were written for kubectl-slice expect it.
func tellSlice(ui *console, format string, args ...any) {
	if !ui.quiet && !ui.json {
		fmt.Fprintln(ui.stderr, printable(fmt.Sprintf(format, args...)))
	}
}

func countFiles(files []split.File) string {
	if len(files) == 1 {
		return "1 file"
	}
	return fmt.Sprintf("%d files", len(files))
}
