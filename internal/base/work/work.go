// Package work runs functions side by side, and turns their panics and a cancelled context into errors.
package work

import (
	"cmp"
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// Interruptibly returns as soon as ctx ends, though kustomize, Helm's engine and a blocked read cannot be stopped.
func Interruptibly[T any](ctx context.Context, work func() (*T, error)) (*T, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	var result *T
	done := make(chan error, 1)
	go func() {
		done <- ReportingBugs(func() (err error) {
			result, err = work()
			return err
		})
	}()
	select {
	case err := <-done:
		if err != nil {
			return nil, cmp.Or(ctx.Err(), err)
		}
		return result, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// InParallel calls work for 0 to count-1 and returns the error of the lowest index that fails.
func InParallel(ctx context.Context, count int, work func(i int) error) error {
	errs := make([]error, count)
	var next atomic.Int64
	var failed atomic.Bool
	var workers sync.WaitGroup
	for range min(count, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for !failed.Load() && ctx.Err() == nil {
				i := int(next.Add(1)) - 1
				if i >= count {
					return
				}
				if errs[i] = ReportingBugs(func() error { return work(i) }); errs[i] != nil {
					failed.Store(true)
				}
			}
		})
	}
	workers.Wait()
	return cmp.Or(ctx.Err(), cmp.Or(errs...))
}
