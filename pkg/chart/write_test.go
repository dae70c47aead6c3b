package chart

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/chartpack/chartpack/internal/helm/chartmeta"
)

const ownAnnotation = chartmeta.Format + ": " + chartmeta.FormatV1

// writable is a chart with the given annotations and empty files.
func writable(t *testing.T, name, annotations string, paths ...string) *Chart {
	t.Helper()
	chartYAML := []byte("annotations: {" + annotations + "}\n")
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	archiver := tar.NewWriter(zipper)
	_ = archiver.WriteHeader(&tar.Header{Name: name + "/Chart.yaml", Size: int64(len(chartYAML))})
	_, _ = archiver.Write(chartYAML)
	if archiver.Close() != nil || zipper.Close() != nil {
		t.Fatal("cannot pack the chart")
	}
	c := &Chart{Name: name, Version: "1.0.0", Package: packed.Bytes(), Files: []File{{"Chart.yaml", chartYAML}}}
	for _, path := range paths {
		c.Files = append(c.Files, File{Path: path})
	}
	return c
}

func filesBelow(t *testing.T, dir string) (paths []string) {
	t.Helper()
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return paths
}

func plantFile(t *testing.T, dir, name string, data []byte) {
	t.Helper()
	path := filepath.Join(dir, name)
	if os.MkdirAll(filepath.Dir(path), 0o755) != nil || os.WriteFile(path, data, 0o644) != nil {
		t.Fatal("cannot write", path)
	}
}

func TestWriteLeavesNothingStale(t *testing.T) {
	dir := t.TempDir()
	crdChart := writable(t, "a-crds", ownAnnotation+", "+chartmeta.CRDChartOf+": a")
	if err := Write(dir, crdChart, writable(t, "a", ownAnnotation, "templates/old.yaml")); err != nil {
		t.Fatal(err)
	}
	killed, running := ".chartpack-stage-1999999996-1/new0/half", fmt.Sprintf(".chartpack-stage-%d-1/new0/half", os.Getppid())
	for _, name := range []string{killed, running, "a-0.9.0.tgz", "notes.txt"} {
		plantFile(t, dir, name, nil)
	}
	if err := Write(dir, writable(t, "a", ownAnnotation, "templates/deep/new.yaml")); err != nil {
		t.Fatal(err)
	}
	want := []string{running, "a/Chart.yaml", "a/templates/deep/new.yaml", "a-0.9.0.tgz", "a-1.0.0.tgz", "notes.txt"}
	if diff := cmp.Diff(want, filesBelow(t, dir)); diff != "" {
		t.Error(diff)
	}
}

func TestWriteWritesNothingIfAnyChartIsBlocked(t *testing.T) {
	foreign := writable(t, "b", "")
	for name, planted := range map[string]File{
		"a hand-written chart": {"b/Chart.yaml", foreign.Files[0].Data},
		"another folder":       {"b/notes.txt", nil},
		"a file":               {"b", nil},
		"a foreign package":    {"b-1.0.0.tgz", foreign.Package},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			plantFile(t, dir, planted.Path, planted.Data)
			err := Write(dir, writable(t, "a", ownAnnotation), writable(t, "b", ownAnnotation))
			if err == nil || !strings.Contains(err.Error(), "was not written by chartpack") {
				t.Errorf("got %v", err)
			}
			if diff := cmp.Diff([]string{planted.Path}, filesBelow(t, dir)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestAFailedWriteKeepsTheEarlierChart(t *testing.T) {
	dir := t.TempDir()
	if err := Write(dir, writable(t, "a", ownAnnotation, "first")); err != nil {
		t.Fatal(err)
	}
	good := writable(t, "a", ownAnnotation, "second")
	for name, bad := range map[string]*Chart{
		"a file that is also a folder": writable(t, "b", ownAnnotation, "x", "x/y"),
		"a path out of the chart":      writable(t, "b", ownAnnotation, "../x"),
		"a name that is a path":        writable(t, "../b", ownAnnotation),
		"a twin":                       writable(t, "A", ownAnnotation),
	} {
		if Write(dir, good, bad) == nil {
			t.Errorf("%s was written", name)
		}
		if diff := cmp.Diff([]string{"a/Chart.yaml", "a/first", "a-1.0.0.tgz"}, filesBelow(t, dir)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}
