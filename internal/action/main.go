// Action is the program behind action.yml. It turns the inputs into a run of chartpack,
// and the result into outputs and a step summary. Its one argument is chartpack's path.
package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/chartpack/chartpack/internal/base/textfmt"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[len(os.Args)-1], readInputs(os.Getenv))
	stop()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		os.Exit(max(exit.ExitCode(), 1)) // Chartpack has said why.
	}
	if err != nil {
		annotate("error", err.Error())
		os.Exit(1)
	}
}

func run(ctx context.Context, chartpack string, in inputs) error {
	keyFile := ""
	if in.command == "publish" && in.signKey != "" {
		var err error
		if keyFile, err = writeTemp("key-*.asc", []byte(in.signKey)); err != nil {
			return err
		}
		defer os.Remove(keyFile)
	}
	args, err := in.arguments(keyFile)
	if err != nil {
		return err
	}
	if in.version == "" || in.command != "build" {
		if err := fetchHistory(ctx, os.Getenv("GITHUB_SERVER_URL"), in.token); err != nil {
			annotate("warning", "The shallow checkout's history and tags could not be fetched; give actions/checkout `fetch-depth: 0`. "+err.Error())
		}
	}
	var stdout bytes.Buffer
	cmd := exec.CommandContext(ctx, chartpack, args...)
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 5 * time.Second // Windows has no such signal.
	cmd.Env = append(os.Environ(), in.environment()...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(in.password), &stdout, os.Stderr
	// A diff that --fail-on matched, and a publish that finished some destinations, fail and still have a result.
	failure := cmd.Run()
	if stdout.Len() == 0 {
		return failure
	}
	return cmp.Or(failure, deliver(in, stdout.Bytes()))
}

// annotate shows a message on the run's page.
func annotate(level, message string) {
	fmt.Printf("::%s::%s\n", level, strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A").Replace(textfmt.Redact(message)))
}

// writeTemp makes a file that only this user can read, in the folder that the runner empties after the job.
func writeTemp(pattern string, data []byte) (string, error) {
	file, err := os.CreateTemp(os.Getenv("RUNNER_TEMP"), "chartpack-"+pattern)
	if err != nil {
		return "", err
	}
	_, err = file.Write(data)
	return file.Name(), errors.Join(err, file.Close())
}
