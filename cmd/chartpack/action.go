package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/chartpack/chartpack/internal/command/action"
)

// newActionCommand is part of this program so that the GitHub Action needs only one download.
func newActionCommand(ui *console) *cobra.Command {
	return &cobra.Command{
		Use:    "action",
		Short:  "Run as the GitHub Action, with the inputs that action.yml puts in the environment",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			chartpack := func(args []string, stdin io.Reader, stdout io.Writer) int {
				return run(cmd.Context(), args, stdin, stdout, ui.stderr)
			}
			if code := action.Run(cmd.Context(), chartpack, ui.stdout); code != exitOK {
				return reportedError(code)
			}
			return nil
		},
	}
}

// reportedError is the exit code of a failure that has been explained already.
type reportedError int

func (e reportedError) Error() string { return fmt.Sprintf("exit status %d", int(e)) }
