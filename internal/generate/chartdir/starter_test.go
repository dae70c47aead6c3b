package chartdir

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chartpack/chartpack/internal/base/textfile"
)

// writeTree writes files by path. A text that starts with "-> " makes a link.
func writeTree(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		err := os.MkdirAll(filepath.Dir(path), 0o700)
		if target, isLink := strings.CutPrefix(text, "-> "); isLink {
			err = cmp.Or(err, os.Symlink(filepath.FromSlash(strings.Replace(target, "ROOT", dir, 1)), path))
		} else {
			err = cmp.Or(err, os.WriteFile(path, []byte(text), 0o600))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func wantPaths(t *testing.T, what string, got []string, want string) {
	t.Helper()
	if text := strings.Join(slices.Sorted(slices.Values(got)), " "); text != want {
		t.Errorf("%s:\n got %s\nwant %s", what, text, want)
	}
}

func TestHiddenFilesAndLinksThatLeadOutAreLeftOut(t *testing.T) {
	dir := writeTree(t, map[string]string{
		"private/key": "", "starter": "-> .helm/real",
		".helm/real/.helmignore": ".idea/\n*.bak\n", ".helm/real/.idea/x": "", ".helm/real/old.bak": "-> ../../private/key",
		".helm/real/.env.local": "", ".helm/real/.aws/credentials": "", ".helm/real/files/.npmrc": "", ".helm/real/files/a": "",
		".helm/real/charts/sub/.helmignore": "", ".helm/real/charts/sub/.env": "",
		".helm/real/charts/sub/templates/t.yaml": `{{ .Files.Get ".env" }}`,
		".helm/real/in/file":                     "-> ../files/a",
		".helm/real/in/folder":                   "-> ../files",
		".helm/real/in/absolute":                 "-> ROOT/starter/files/a",
		".helm/real/out/file":                    "-> ../../../private/key",
		".helm/real/out/folder":                  "-> ROOT/private",
		".helm/real/out/second":                  "-> file",
		".helm/real/out/nothing":                 "-> ../../../absent",
		".helm/real/out/hidden":                  "-> ../.aws/credentials",
	})
	s, err := LoadStarter(filepath.Join(dir, "starter"), "demo")
	if err != nil {
		t.Fatal(err)
	}
	wantPaths(t, "files", slices.Collect(maps.Keys(s.files)),
		".helmignore charts/sub/.helmignore charts/sub/templates/t.yaml files/a in/absolute in/file in/folder/a")
	wantPaths(t, "hidden", s.LeftOut.Hidden, ".aws .env.local charts/sub/.env files/.npmrc in/folder/.npmrc")
	wantPaths(t, "links", s.LeftOut.Links, "out/file out/folder out/hidden out/nothing out/second")
	wantPaths(t, "in use", s.HiddenInUse(), "charts/sub/.env")
}

func TestAStartersErrorNamesItsFile(t *testing.T) {
	for file, text := range map[string]string{
		".helmignore": "**/x", "Chart.yaml": "colour: red", "requirements.yaml": "a: b\n c: d", "values.yaml": "a:\n  b:\u00a0c\n",
	} {
		dir := writeTree(t, map[string]string{file: text})
		_, err := LoadStarter(dir, "demo")
		if placed, ok := errors.AsType[*textfile.Error](err); !ok || placed.File != filepath.Join(dir, file) {
			t.Errorf("%s: got %v", file, err)
		}
	}
}

func TestAStartersRepositoriesLoseTheirCredentials(t *testing.T) {
	s, err := LoadStarter(writeTree(t, map[string]string{
		"Chart.yaml":        "dependencies: [{name: a, repository: 'https://me:pw@example.com/a'}, {name: b, repository: 'file://../b'}]",
		"requirements.yaml": "dependencies: [{name: c, repository: 'https://example.com/c?token=pw'}]",
	}), "demo")
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, dependency := range s.Metadata.Dependencies {
		got = append(got, dependency.Repository)
	}
	wantPaths(t, "repositories", got, "file://../b https://example.com/a https://example.com/c")
}
