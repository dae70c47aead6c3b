package localfs

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
)

// TempDir makes a folder in the system's temporary folder, which the caller removes.
// Its error names the environment variable to change.
func TempDir(prefix string) (string, error) {
	dir, err := os.MkdirTemp("", prefix)
	if err == nil {
		return dir, nil
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	variable := "TMPDIR"
	if runtime.GOOS == "windows" {
		variable = "TMP"
	}
	return "", fmt.Errorf("cannot write to the temporary folder %s: %w; set %s to a writable folder", os.TempDir(), err, variable)
}
