// Package localfs finds where files really are, whatever links lead to them, and replaces
// files and folders so that none is ever seen half-written.
package localfs

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// RealPath returns path as an absolute one without symbolic links, as far as it exists.
func RealPath(path string) string {
	// Abs drops the name before each "..", but the system goes up from where that name leads.
	if before, after, climbs := cutLastClimb(path); climbs && runtime.GOOS != "windows" {
		path = filepath.Join(RealPath(before), "..", after)
	}
	abs, err := filepath.Abs(path)
	if err != nil {
		return path
	}
	if resolved, err := filepath.EvalSymlinks(abs); err == nil {
		return resolved
	}
	if parent := filepath.Dir(abs); parent != abs {
		return filepath.Join(RealPath(parent), filepath.Base(abs))
	}
	return abs
}

func cutLastClimb(path string) (before, after string, found bool) {
	at := strings.LastIndex("/"+path+"/", "/../")
	if at < 0 {
		return "", "", false
	}
	return path[:at], path[at+len(".."):], true
}

// Below returns path relative to dir, if it is dir or lies in it.
func Below(dir, path string) (rel string, ok bool) {
	rel, err := filepath.Rel(RealPath(dir), RealPath(path))
	return rel, err == nil && filepath.IsLocal(rel)
}

// IsDir reports whether path leads to a folder.
func IsDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// NearestDir returns path if it is a folder, else the nearest one above it that exists.
func NearestDir(path string) string {
	for !IsDir(path) && path != filepath.Dir(path) {
		path = filepath.Dir(path)
	}
	return path
}

// IsDeviceName reports whether Windows reserves a lower-case file name, which it does whatever follows the first dot.
func IsDeviceName(name string) bool {
	name, _, _ = strings.Cut(name, ".")
	if len(name) == 4 && name[3] >= '0' && name[3] <= '9' {
		return name[:3] == "com" || name[:3] == "lpt"
	}
	return name == "con" || name == "prn" || name == "aux" || name == "nul"
}
