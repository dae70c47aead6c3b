package localfs

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAFailedSwapIsUndone(t *testing.T) {
	dir := t.TempDir()
	if err := Replace(dir, []Entry{{Name: "a", Data: []byte("old")}}); err != nil {
		t.Fatal(err)
	}
	if Replace(dir, []Entry{{Name: "a", Data: []byte("new")}, {Name: "no/such/folder", Data: nil}}) == nil {
		t.Fatal("no error")
	}
	entries, _ := os.ReadDir(dir)
	if data, _ := os.ReadFile(filepath.Join(dir, "a")); string(data) != "old" || len(entries) != 1 {
		t.Errorf("a contains %q, beside %v", data, entries)
	}
}
