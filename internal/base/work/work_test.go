package work

import (
	"errors"
	"strings"
	"testing"
)

func TestInParallelReportsTheLowestFailure(t *testing.T) {
	for range 100 {
		err := InParallel(t.Context(), 50, func(i int) error {
			if i == 7 {
				panic(i)
			}
			if i > 7 {
				return errors.New("a later failure")
			}
			return nil
		})
		if bug, ok := errors.AsType[*BugError](err); !ok || bug.Cause != 7 {
			t.Fatalf("got %v, want the panic of call 7", err)
		}
	}
}

func dereference(n *int) int { return *n }

func TestAPanicInAGoroutineIsABugWithItsStack(t *testing.T) {
	_, alone := Interruptibly(t.Context(), func() (*int, error) { return new(dereference(nil)), nil })
	parallel := InParallel(t.Context(), 1, func(int) error { dereference(nil); return nil })
	for _, err := range []error{alone, parallel} {
		if _, ok := errors.AsType[*BugError](err); !ok || !strings.Contains(err.Error(), "work.dereference") {
			t.Errorf("got %v", err)
		}
	}
}

func TestALibrarysPanicIsAPlainError(t *testing.T) {
	if err := Recovering(func() error { panic("bad input") }); err == nil || err.Error() != "bad input" {
		t.Errorf("got %v", err)
	}
}
