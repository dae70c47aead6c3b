package gctune

import (
	"fmt"
	"os"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// The runtime does not promise to reuse the marked block, so a Go release could undo this unnoticed.
func TestNewMemoryIsMarkedForHugePages(t *testing.T) {
	_, err := os.Stat("/sys/kernel/mm/transparent_hugepage")
	want := err == nil && os.Getenv("GOGC") == ""

	runtime.GC()
	const size = 8 << 20
	address := reflect.ValueOf(make([]byte, size)).Pointer() + size/2
	mappings, err := os.ReadFile("/proc/self/smaps")
	if err != nil {
		t.Fatal(err)
	}
	inside := false
	for line := range strings.Lines(string(mappings)) {
		var start, end uintptr
		if count, _ := fmt.Sscanf(line, "%x-%x ", &start, &end); count == 2 {
			inside = start <= address && address < end
		} else if inside && strings.HasPrefix(line, "VmFlags:") {
			if got := slices.Contains(strings.Fields(line), "hg"); got != want {
				t.Errorf("marked is %t, want %t: %s", got, want, line)
			}
			return
		}
	}
	t.Fatalf("no mapping contains %#x", address)
}
