package git

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/chartpack/chartpack/internal/base/localfs"
)

// Export writes a commit's files, and those of its submodules, to the folder dir. It leaves
// the work tree and the index alone, and lists the submodules whose commits are not at hand.
func (r Repo) Export(ctx context.Context, commit, dir string) (missing []string, err error) {
	root, err := r.Root(ctx)
	if err != nil {
		return nil, err
	}
	scratch, err := localfs.TempDir("chartpack-index-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	r.Dir = root
	private := r.With("GIT_INDEX_FILE=" + filepath.Join(scratch, "index"))
	run := func(args ...string) (string, error) {
		// These would leave files out, write beside the real index, or run the user's programs.
		return private.Run(ctx, append([]string{
			"-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false",
			"-c", "core.fsmonitor=false", "-c", "core.hooksPath=" + scratch,
		}, args...)...)
	}
	if _, err := run("read-tree", "--no-recurse-submodules", commit); err != nil {
		return nil, err
	}
	if _, err := run("checkout-index", "--all", "--prefix="+filepath.ToSlash(dir)+"/"); err != nil {
		return nil, err
	}
	entries, err := run("ls-files", "--stage", "-z")
	if err != nil {
		return nil, err
	}
	return r.exportSubmodules(ctx, entries, dir)
}

func (r Repo) exportSubmodules(ctx context.Context, entries, dir string) (missing []string, err error) {
	const submoduleMode = "160000 "
	for entry := range strings.SplitSeq(entries, "\x00") {
		info, name, _ := strings.Cut(entry, "\t")
		if !strings.HasPrefix(info, submoduleMode) {
			continue
		}
		commit, module := strings.Fields(info)[1], Repo{Dir: filepath.Join(r.Dir, name), Env: r.Env}
		if !module.isRootWith(ctx, commit) {
			missing = append(missing, name)
			continue
		}
		nested, err := module.Export(ctx, commit, filepath.Join(dir, name))
		if err != nil {
			return nil, err
		}
		for _, inner := range nested {
			missing = append(missing, path.Join(name, inner))
		}
	}
	return missing, nil
}

// isRootWith reports whether Dir is a repository's own top folder, and that repository has the commit.
func (r Repo) isRootWith(ctx context.Context, commit string) bool {
	if _, err := os.Stat(filepath.Join(r.Dir, ".git")); err != nil {
		return false
	}
	found, err := r.Resolve(ctx, commit)
	return err == nil && found.Hash != ""
}
