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
