package localfs

import (
	"errors"
	"fmt"
	"os"
	"slices"
)

// undoLog knows how to take back each step so far.
type undoLog []func() error

func (u *undoLog) add(undo func() error) { *u = append(*u, undo) }

func (u *undoLog) rename(from, to string) error {
	if err := os.Rename(from, to); err != nil {
		return err
	}
	u.add(func() error { return os.Rename(to, from) })
	return nil
}

// undoIf takes every step back unless failure is nil, and returns failure.
func (u *undoLog) undoIf(failure error) error {
	if failure == nil {
		return nil
	}
	for _, undo := range slices.Backward(*u) {
		if err := undo(); err != nil {
			failure = errors.Join(failure, fmt.Errorf("undoing a step: %w", err))
		}
	}
	return failure
}
