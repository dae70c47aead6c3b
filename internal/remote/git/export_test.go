package git_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/chartpack/chartpack/internal/remote/git"
	"github.com/chartpack/chartpack/internal/testenv/gittest"
)

func TestExportHasTheCommitsFilesAndTouchesNothing(t *testing.T) {
	library := gittest.New(t)
	library.Write("base.yaml", "first")
	library.Commit()
	repo := gittest.New(t)
	repo.Write("config/app.yaml", "old")
	repo.Write(".gitattributes", "config export-ignore\n")
	repo.Git("-c", "protocol.file.allow=always", "submodule", "add", library.URL(), "vendor/library")
	commit := repo.Commit()

	repo.Write("config/app.yaml", "staged")
	repo.Git("add", "config")
	repo.Write("vendor/library/base.yaml", "edited")
	status := repo.Git("status", "--porcelain")

	dir := t.TempDir()
	missing, err := git.Repo{Dir: filepath.Join(repo.Dir, "config")}.Export(t.Context(), commit, dir)
	if err != nil || len(missing) > 0 {
		t.Fatal(missing, err)
	}
	for name, want := range map[string]string{"config/app.yaml": "old", "vendor/library/base.yaml": "first"} {
		if got, err := os.ReadFile(filepath.Join(dir, name)); string(got) != want {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
	if after := repo.Git("status", "--porcelain"); after != status {
		t.Errorf("the status went from %q to %q", status, after)
	}

	missing, err = git.Repo{Dir: gittest.Clone(t, repo.URL()).Dir}.Export(t.Context(), commit, t.TempDir())
	if err != nil || !slices.Equal(missing, []string{"vendor/library"}) {
		t.Errorf("in a clone without submodules: %v, %v", missing, err)
	}
}
