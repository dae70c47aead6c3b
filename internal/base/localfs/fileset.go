package localfs

import (
	"io/fs"
	"os"
	"slices"
)

// FileSet is a set of files by their identity on the disk. The zero value is empty.
type FileSet struct {
	// The portable identity can only be compared, so the size narrows the search.
	bySize map[int64][]fs.FileInfo
}

// Add puts in the result of a Stat or an Lstat.
func (s *FileSet) Add(info fs.FileInfo) {
	if s.bySize == nil {
		s.bySize = map[int64][]fs.FileInfo{}
	}
	s.bySize[steadySize(info)] = append(s.bySize[steadySize(info)], info)
}

// Has reports whether the file was added, by any of its names.
func (s *FileSet) Has(info fs.FileInfo) bool {
	return slices.ContainsFunc(s.bySize[steadySize(info)], func(known fs.FileInfo) bool { return os.SameFile(known, info) })
}

// steadySize leaves out a folder's size, which changes with its entries.
func steadySize(info fs.FileInfo) int64 {
	if info.IsDir() {
		return 0
	}
	return info.Size()
}
