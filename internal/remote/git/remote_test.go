package git_test

import (
	"path/filepath"
	"testing"

	"github.com/chartpack/chartpack/internal/remote/git"
	"github.com/chartpack/chartpack/internal/testenv/gittest"
)

func TestParseRemote(t *testing.T) {
	hosted := git.Remote{Host: "example.com", Path: "acme/web"}
	for address, want := range map[string]git.Remote{
		"https://example.com/acme/web":              hosted,
		"https://x:token@Example.com/acme/web.git/": hosted,
		"ssh://git@example.com:2222/acme/web.git":   hosted,
		"git@example.com:acme/web.git":              hosted,
		"/srv/web/.git":                             {Path: "srv/web"},
		`C:\src\web.git`:                            {Path: "C:/src/web"},
	} {
		if got := git.ParseRemote(address); got != want {
			t.Errorf("%s: got %+v, want %+v", address, got, want)
		}
	}
}

func TestRedact(t *testing.T) {
	got := git.Redact("no 'https://u:p@ss@example.com/a@b' nor http://token@example.com for me@example.com")
	if want := "no 'https://example.com/a@b' nor http://example.com for me@example.com"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNameComesFromTheRemoteElseTheFolder(t *testing.T) {
	work := gittest.New(t)
	work.Write("sub/file", "")
	repo := git.Repo{Dir: filepath.Join(work.Dir, "sub")}
	if name, err := repo.Name(t.Context()); err != nil || name != filepath.Base(work.Dir) {
		t.Errorf("without a remote: %q, %v", name, err)
	}
	work.Git("remote", "add", "origin", "git@127.0.0.1:acme/web.git")
	if name, err := repo.Name(t.Context()); err != nil || name != "web" {
		t.Errorf("with a remote: %q, %v", name, err)
	}
}

func TestRedactAPasswordWithASlash(t *testing.T) {
	for text, want := range map[string]string{
		"unable to access 'https://ci:se/cr@et@example.com/x.git/': bad URL": "unable to access 'https://example.com/x.git/': bad URL",
		"oci://ci:/secret@example.com/charts":                                "oci://example.com/charts",
		"oci://example.com:5000/charts/web@sha256:0a":                        "oci://example.com:5000/charts/web@sha256:0a",
		"oci://[::1]:5000/charts/web@sha256:0a":                              "oci://[::1]:5000/charts/web@sha256:0a",
		"file://C:/job@2/charts.git":                                         "file://C:/job@2/charts.git",
	} {
		if got := git.Redact(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
