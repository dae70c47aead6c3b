//go:build unix

package main

import (
	"os"
	"runtime"
	"syscall"
)

// peakBytes is the peak resident size of a process or, in a pipeline, of its largest child.
// Linux counts the parent's size at the fork too, so the benchmark itself keeps no large data.
func peakBytes(state *os.ProcessState) float64 {
	peak := float64(state.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS == "darwin" {
		return peak
	}
	return peak * 1024
}
