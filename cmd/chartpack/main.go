// Chartpack turns kustomize output into verified Helm charts, and publishes them.
package main

import (
	"context"
	"io"
	"log"
	"os"
	"os/signal"
	"syscall"

	_ "github.com/chartpack/chartpack/internal/base/gctune"
	"github.com/chartpack/chartpack/internal/helm"
)

func main() {
	if len(os.Args) == 2 && os.Args[1] == helm.WorkerArgument {
		// A signal reaches the whole group of processes, and is for the first one to act on.
		signal.Ignore(os.Interrupt, syscall.SIGTERM)
		log.SetOutput(io.Discard)
		os.Exit(helm.Serve(os.Stdin, os.Stdout))
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal stops the work cleanly; a second one ends the process at once.
	context.AfterFunc(ctx, stop)
	code := run(helm.Confine(ctx), os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
	helm.EndWorkers()
	os.Exit(code)
}
