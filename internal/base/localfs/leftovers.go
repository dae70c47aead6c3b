package localfs

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

// A stage is called stagePrefix, its process's ID, a dash and a random number.
const stagePrefix = ".chartpack-stage-"

// abandonedAfter covers a process ID that has been given out again.
const abandonedAfter = time.Hour

// clearLeftovers removes the stages of killed runs. What it cannot remove does no harm.
func clearLeftovers(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !isLeftover(entry) {
			continue
		}
		// A run in another container only looks dead. The rename makes it fail rather than swap in half a folder.
		claimed := filepath.Join(dir, fmt.Sprintf("%s%d-%d", stagePrefix, os.Getpid(), time.Now().UnixNano()))
		if os.Rename(filepath.Join(dir, entry.Name()), claimed) == nil {
			_ = os.RemoveAll(claimed)
		}
	}
}

func isLeftover(entry fs.DirEntry) bool {
	var pid int
	var random uint64
	if _, err := fmt.Sscanf(entry.Name(), stagePrefix+"%d-%d", &pid, &random); err != nil || !entry.IsDir() {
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
