package work

import (
	"errors"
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
		if err == nil || err.Error() != "7" {
			t.Fatalf("got %v, want the panic of call 7", err)
		}
	}
}
