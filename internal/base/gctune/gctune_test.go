package gctune

import "testing"

func TestALargerHeapIsCollectedSooner(t *testing.T) {
	for live, want := range map[uint64]int{0: 500, 4 << 20: 500, 8 << 20: 200, 12 << 20: 100, 1 << 30: 100} {
		if got := percentFor(live); got != want {
			t.Errorf("with %d bytes live the heap may grow by %d%%, want %d%%", live, got, want)
		}
	}
}
