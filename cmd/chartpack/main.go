// Chartpack turns kustomize output into verified Helm charts, and publishes them.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	_ "github.com/chartpack/chartpack/internal/base/gctune"
	"github.com/chartpack/chartpack/internal/helm"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal stops the work cleanly; a second one ends the process at once.
	context.AfterFunc(ctx, stop)
	helm.InterruptRendersWith(ctx)
	os.Exit(run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
