package project

import (
	"path/filepath"

	"github.com/chartpack/chartpack/internal/base/localfs"
	"github.com/chartpack/chartpack/internal/source"
)

// Revision is a commit whose files have been exported to a folder. Paths into the work
// tree are read from that folder, while versions and default names come from the repository.
type Revision struct {
	// Name is the commit, as git knows it.
	Name string
	// Root is the top folder of the work tree, and Tree is the folder with the commit's files.
	Root, Tree string
}

// exported returns where the revision has the work tree's path. With no revision, that is path itself.
func (r *Revision) exported(path string) string {
	if r == nil || path == "" || path == source.Stdin {
		return path
	}
	return rebase(path, r.Root, r.Tree)
}

// original is the inverse of exported.
func (r *Revision) original(path string) string {
	if r == nil {
		return path
	}
	return rebase(path, r.Tree, r.Root)
}

func rebase(path, from, to string) string {
	if rel, ok := localfs.Below(from, path); ok {
		return filepath.Join(to, rel)
	}
	return path
}
