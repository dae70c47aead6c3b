package helm

import (
	"context"
	"sync/atomic"

	"github.com/chartpack/chartpack/internal/base/work"
)

var interruption atomic.Pointer[context.Context]

// InterruptRendersWith makes every render of this process return as soon as ctx ends. A program that catches
// signals must call it: Helm's engine takes no context, so a template that never ends would keep the program alive.
func InterruptRendersWith(ctx context.Context) { interruption.Store(&ctx) }

// interruptibly abandons render when the program is interrupted, so that the caller can clean up and exit.
func interruptibly[T any](render func() (*T, error)) (*T, error) {
	if ctx := interruption.Load(); ctx != nil {
		return work.Interruptibly(*ctx, render)
	}
	return render()
}
