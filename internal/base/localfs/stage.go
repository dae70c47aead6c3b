package localfs

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"
)

// A stage is a file or folder that is not ready yet. It is called stagePrefix,
// its process's ID, a dash and a random number.
const stagePrefix = ".chartpack-stage-"

// abandonedAfter covers a process ID that has been given out again.
const abandonedAfter = time.Hour

// staging lets a process take any other stage with its own ID for a leftover.
var staging sync.Mutex

// WithStage gives work a private folder in dir, from which it can rename files into place.
// The folder goes afterwards, or with the next stage in dir if the process is killed.
func WithStage(dir string, work func(stage string) error) error {
	staging.Lock()
	defer staging.Unlock()
	clearLeftovers(dir)
	stage := newStage(dir)
	if err := os.Mkdir(stage, 0o700); err != nil {
		return err
	}
	defer os.RemoveAll(stage)
	return work(stage)
}

// IsStage reports whether a name is that of a stage, whose content no run should read.
func IsStage(name string) bool { return strings.HasPrefix(name, stagePrefix) }

func newStage(dir string) string {
	return filepath.Join(dir, fmt.Sprintf("%s%d-%d", stagePrefix, os.Getpid(), rand.Uint64()))
}

// clearLeftovers removes the stages of killed runs. What it cannot remove does no harm.
func clearLeftovers(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !isLeftover(entry) {
			continue
		}
		// A run in another container only looks dead. The rename makes it fail rather than swap in half a folder.
		claimed := newStage(dir)
		if os.Rename(filepath.Join(dir, entry.Name()), claimed) == nil {
			_ = os.RemoveAll(claimed)
		}
	}
}

func isLeftover(entry fs.DirEntry) bool {
	var pid int
	var random uint64
	if _, err := fmt.Sscanf(entry.Name(), stagePrefix+"%d-%d", &pid, &random); err != nil {
		return false
	}
	info, err := entry.Info()
	return err == nil && (pid == os.Getpid() || !isRunning(pid) || time.Since(info.ModTime()) > abandonedAfter)
}

func isRunning(pid int) bool {
	process, err := os.FindProcess(pid)
	if err != nil {
		return false
	}
	defer func() { _ = process.Release() }()
	// Signal 0 only asks whether the process exists.
	return !errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}
