package localfs

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func listing(t *testing.T) string {
	t.Helper()
	var lines []string
	must(t, filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		must(t, err)
		info, err := entry.Info()
		must(t, err)
		data, _ := os.ReadFile(path) // A folder has no content.
		lines = append(lines, fmt.Sprintf("%s %v %q", path, info.Mode(), data))
		return nil
	}))
	return strings.Join(lines, "\n")
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAFailureAtAnyPointAddsNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("mine", []byte("old"), 0o600))
	must(t, os.Link("mine", "twin"))
	must(t, os.Mkdir("empty", 0o750))
	files := map[string][]byte{"a": []byte("a"), "b/c": nil}
	good := []Addition{
		{Path: "x/y/folder", Files: files}, {Path: "empty", Files: files},
		{Path: "mine", Data: []byte(" new"), Append: true}, {Path: "x/file", Data: []byte("text")},
	}
	before := listing(t)
	for _, bad := range []Addition{
		{Path: "mine/below", Data: []byte("a")},
		{Path: "twin", Data: []byte("a")},
		{Path: "twin", Files: files},
		{Path: "absent", Append: true},
		{Path: "climbs", Files: map[string][]byte{"../out": nil}},
	} {
		for i := range len(good) + 1 {
			err := Add(append(good[:i:i], bad))
			if after := listing(t); err == nil || !strings.Contains(err.Error(), bad.Path) || after != before {
				t.Fatalf("%s after %d additions: %v\n%s", bad.Path, i, err, after)
			}
		}
	}
	must(t, Add(good))
	if twin, _ := os.ReadFile("twin"); string(twin) != "old new" || !Contains("empty", files) || !Contains("x/y/folder", files) {
		t.Error(listing(t))
	}
	if Contains("x", files) || Contains("empty", map[string][]byte{"a": nil, "b/c": nil}) {
		t.Error("other files pass for the same")
	}
}
