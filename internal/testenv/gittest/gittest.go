// Package gittest makes git repositories for tests, and keeps tests apart from the caller's environment.
package gittest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/chartpack/chartpack/internal/remote/git"
)

// Repo is a repository in a temporary folder. Its commands ignore the user's git configuration.
type Repo struct {
	Dir string
	t   testing.TB
}

// New makes an empty repository on the branch main.
func New(t testing.TB) *Repo { return create(t, "init", "--initial-branch=main") }

// NewBare makes an empty repository to serve as a remote.
func NewBare(t testing.TB) *Repo { return create(t, "init", "--bare", "--initial-branch=main") }

// Clone clones address with the given flags.
func Clone(t testing.TB, address string, flags ...string) *Repo {
	return create(t, append(append([]string{"clone"}, flags...), address, ".")...)
}

func create(t testing.TB, args ...string) *Repo {
	t.Helper()
	repo := &Repo{Dir: t.TempDir(), t: t}
	repo.Git(args...)
	return repo
}

// URL is the repository's file URL, which unlike a path allows shallow clones.
func (r *Repo) URL() string {
	path := filepath.ToSlash(r.Dir)
	if path[0] != '/' {
		path = "/" + path
	}
	return "file://" + path
}

// Git runs a command that must succeed, and returns its output less the final newline.
func (r *Repo) Git(args ...string) string {
	r.t.Helper()
	out, err := git.Repo{Dir: r.Dir}.With(
		"GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com",
		"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com",
	).Run(r.t.Context(), args...)
	if err != nil {
		r.t.Fatal(err)
	}
	return out
}

// Write puts a file in the work tree.
func (r *Repo) Write(name, content string) {
	r.t.Helper()
	path := filepath.Join(r.Dir, filepath.FromSlash(name))
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		r.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		r.t.Fatal(err)
	}
}

// Commit commits the whole work tree, changed or not, and returns the hash.
func (r *Repo) Commit() string {
	r.t.Helper()
	r.Git("add", "--all")
	r.Git("commit", "--quiet", "--allow-empty", "--message=Change")
	return r.Git("rev-parse", "HEAD")
}
