package localfs

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"
)

// Modes are fixed so that the output is the same under any umask.
const (
	fileMode   = 0o644
	folderMode = 0o755
)

// Entry is a folder (Files, by slashed path), a file (Data), or the removal of either.
type Entry struct {
	Name   string
	Files  map[string][]byte
	Data   []byte
	Remove bool
}

// replacing lets a process take any other stage with its own ID for a leftover.
var replacing sync.Mutex

// Replace puts the entries in dir. On an error, dir keeps what it had.
func Replace(dir string, entries []Entry) error {
	replacing.Lock()
	defer replacing.Unlock()
	if err := replace(dir, entries); err != nil {
		return fmt.Errorf("cannot write to %s: %w; make it a writable folder, or choose another output folder", dir, err)
	}
	return nil
}

func replace(dir string, entries []Entry) error {
	if err := os.MkdirAll(dir, folderMode); err != nil {
		return err
	}
	clearLeftovers(dir)
	stage, err := os.MkdirTemp(dir, fmt.Sprintf("%s%d-", stagePrefix, os.Getpid()))
	if err != nil {
		return err
	}
	defer os.RemoveAll(stage)
	var moves []move
	for i, entry := range entries {
		fresh, place := filepath.Join(stage, fmt.Sprint("new", i)), filepath.Join(dir, entry.Name)
		if _, err := os.Lstat(place); err == nil {
			moves = append(moves, move{place, filepath.Join(stage, fmt.Sprint("old", i))})
		}
		if entry.Remove {
			continue
		}
		if err := entry.write(fresh); err != nil {
			return err
		}
		moves = append(moves, move{fresh, place})
	}
	return moveAll(moves)
}

func (e Entry) write(at string) error {
	if e.Files == nil {
		return writeFile(at, e.Data)
	}
	made := map[string]bool{}
	if err := makeFolder(at, ".", made); err != nil {
		return err
	}
	for name, data := range e.Files {
		if err := makeFolder(at, path.Dir(name), made); err != nil {
			return err
		}
		if err := writeFile(filepath.Join(at, filepath.FromSlash(name)), data); err != nil {
			return err
		}
	}
	return nil
}

// makeFolder makes each folder only once, so a stage that was cleared away is an error, not a partial result.
func makeFolder(root, name string, made map[string]bool) error {
	if made[name] {
		return nil
	}
	made[name] = true
	if err := makeFolder(root, path.Dir(name), made); err != nil {
		return err
	}
	folder := filepath.Join(root, filepath.FromSlash(name))
	if err := os.Mkdir(folder, folderMode); err != nil {
		return err
	}
	_ = os.Chmod(folder, folderMode) // Some file systems have no modes.
	return nil
}

// writeFile refuses to overwrite, which catches names that a case-insensitive disk confuses.
func writeFile(name string, data []byte) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, fileMode)
	if err != nil {
		return err
	}
	_ = file.Chmod(fileMode) // Some file systems have no modes.
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

type move struct {
	from, to string
}

func moveAll(moves []move) error {
	for i, m := range moves {
		if err := os.Rename(m.from, m.to); err != nil {
			for _, done := range slices.Backward(moves[:i]) {
				err = errors.Join(err, os.Rename(done.to, done.from))
			}
			return err
		}
	}
	return nil
}

// IsVacant reports whether nothing, or only an empty folder, is at path.
func IsVacant(path string) bool {
	info, err := os.Lstat(path)
	if err != nil {
		// Where the path cannot be reached, writing fails too, and says why.
		return true
	}
	if info.Mode().Type() != fs.ModeDir {
		return false
	}
	entries, err := os.ReadDir(path)
	return err == nil && len(entries) == 0
}
