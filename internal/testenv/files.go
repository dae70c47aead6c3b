package testenv

import (
	"os"
	"path/filepath"
	"testing"
)

// WriteFile writes text to path, making its folder if need be, and returns path.
func WriteFile(t testing.TB, path, text string) string {
	t.Helper()
	Must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	Must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// ReadFile returns the text of a file.
func ReadFile(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	Must(t, err)
	return string(data)
}

// Copy copies a folder to a temporary one of the same name, and returns that.
func Copy(t testing.TB, dir string) string {
	t.Helper()
	copied := filepath.Join(t.TempDir(), filepath.Base(dir))
	Must(t, os.CopyFS(copied, os.DirFS(dir)))
	return copied
}
