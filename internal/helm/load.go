package helm

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"helm.sh/helm/v4/pkg/chart/loader/archive"
	chart "helm.sh/helm/v4/pkg/chart/v2"

	"github.com/chartpack/chartpack/internal/base/localfs"
	"github.com/chartpack/chartpack/internal/base/textfile"
	"github.com/chartpack/chartpack/internal/helm/chartmeta"
)

// The limits of one chart with its subcharts, besides chartmeta.MaxChartSize.
const (
	maxFiles     = 50_000
	maxFolders   = 32
	maxSubcharts = 1000
)

// FromPackage loads the content of a .tgz.
func FromPackage(data []byte) (*Chart, error) {
	check := newFileCheck(func(file string) string { return file })
	files, err := check.unpack(data)
	if err != nil {
		return nil, fmt.Errorf("loading the chart: %w", err)
	}
	if err := check.chart(files, ""); err != nil {
		return nil, err
	}
	return FromFiles(files)
}

// FromPath loads a chart folder or a .tgz file.
func FromPath(name string) (*Chart, error) {
	if !localfs.IsDir(name) {
		data, err := textfile.ReadFile(name, chartmeta.MaxChartSize)
		if err != nil {
			return nil, err
		}
		if !bytes.HasPrefix(data, []byte("\x1f\x8b")) {
			return nil, errors.New("it is neither a folder nor a gzipped archive")
		}
		return FromPackage(data)
	}
	place := func(file string) string { return filepath.Join(name, filepath.FromSlash(file)) }
	ignores, err := ReadIgnores(os.DirFS(name), place)
	if err != nil {
		return nil, err
	}
	files, err := ReadFolder(os.DirFS(name), func(file string, entry fs.DirEntry) bool {
		return ignores(file, entry.IsDir() || entry.Type()&fs.ModeSymlink != 0 && localfs.IsDir(place(file)))
	})
	if err != nil {
		return nil, err
	}
	if err := CheckFiles(files, place); err != nil {
		return nil, err
	}
	return FromFiles(files)
}

// ReadIgnores returns whether Helm skips a file or folder of the chart in folder. Place names a file for messages.
func ReadIgnores(folder fs.FS, place func(file string) string) (func(file string, isDir bool) bool, error) {
	const name = ".helmignore"
	var rules []byte
	file, err := folder.Open(name)
	if err == nil {
		defer file.Close()
		rules, err = textfile.ReadAll(place(name), file, textfile.MaxSettingsSize)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	ignores, err := Ignores(textfile.Decode(rules))
	if err != nil {
		return nil, textfile.Errorf(place(name), 0, "%v; correct that rule", err)
	}
	return ignores, nil
}

// ReadFolder reads a chart's folder, through links, but for what skip names.
func ReadFolder(folder fs.FS, skip func(file string, entry fs.DirEntry) bool) ([]File, error) {
	r := folderReader{folder: folder, skip: skip}
	err := r.read(".")
	return r.files, err
}

type folderReader struct {
	folder         fs.FS
	skip           func(file string, entry fs.DirEntry) bool
	files          []File
	bytes, entries int64
}

func (r *folderReader) read(dir string) error {
	if strings.Count(dir, "/") > maxFolders {
		return fmt.Errorf("%s is nested too deep; remove the link that leads in a circle", dir)
	}
	entries, err := fs.ReadDir(r.folder, dir)
	for _, entry := range entries {
		if file := path.Join(dir, entry.Name()); err == nil && !r.skip(file, entry) {
			err = r.readEntry(file)
		}
	}
	return err
}

func (r *folderReader) readEntry(file string) error {
	info, err := fs.Stat(r.folder, file)
	switch r.entries++; {
	case err != nil:
		return err
	case r.entries > maxFiles:
		return fmt.Errorf("with %s it passes the limit of 50,000 files; list what the chart does not need in .helmignore", file)
	case info.IsDir():
		return r.read(file)
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is not a regular file; remove it, or list it in .helmignore", file)
	case r.bytes+info.Size() > chartmeta.MaxChartSize:
		return fmt.Errorf("with %s it exceeds the 100 MiB that Helm loads; list large files in .helmignore", file)
	}
	data, err := fs.ReadFile(r.folder, file)
	r.files, r.bytes = append(r.files, File{file, data}), r.bytes+info.Size()
	return err
}

// CheckFiles holds the files that Helm parses when it loads a chart, its subcharts' too, to the limits.
func CheckFiles(files []File, place func(file string) string) error {
	return newFileCheck(place).chart(files, "")
}

type fileCheck struct {
	place    func(file string) string
	data     textfile.Budget
	unpacked *archive.BudgetedReader
}

func newFileCheck(place func(file string) string) *fileCheck {
	expectJobs() // Whoever opens a chart is about to render it.
	return &fileCheck{place: place, unpacked: archive.NewBudgetedReader(chartmeta.MaxChartSize, maxFiles)}
}

func (c *fileCheck) unpack(data []byte) ([]File, error) {
	buffered, err := archive.LoadArchiveFilesWithBudget(bytes.NewReader(data), c.unpacked)
	if err != nil && strings.Contains(err.Error(), "maximum decompressed size") {
		return nil, fmt.Errorf("unpacked, it passes the limit of %d MiB", chartmeta.MaxChartSize>>20)
	}
	files := make([]File, len(buffered))
	for i, file := range buffered {
		files[i] = File{file.Name, file.Data}
	}
	return files, err
}

// chart checks the files of a folder or a package, whose own path, with a slash, is prefix.
func (c *fileCheck) chart(files []File, prefix string) error {
	if strings.Count(prefix, ".tgz/") > maxFolders {
		return textfile.Errorf(c.place(prefix), 0, "packages are nested past the limit of %d levels", maxFolders)
	}
	for _, file := range files {
		if err := c.file(file, prefix); err != nil {
			return err
		}
	}
	return nil
}

func (c *fileCheck) file(file File, prefix string) error {
	parts, place := strings.Split(file.Path, "/"), c.place(prefix+file.Path)
	for len(parts) > 1 && parts[0] == "charts" {
		switch {
		case strings.IndexAny(parts[1], "_.") == 0: // Helm skips it.
			return nil
		case len(parts) == 2 && path.Ext(parts[1]) == ".tgz":
			files, err := c.unpack(file.Data)
			if err != nil {
				return textfile.Errorf(place, 0, "%v; replace this package", err)
			}
			return c.chart(files, prefix+file.Path+"/")
		}
		parts = parts[2:]
	}
	switch path.Join(parts...) {
	case "Chart.yaml", "Chart.lock", "requirements.yaml", "requirements.lock", "values.yaml":
		return c.data.CheckSettings(place, file.Data)
	case schemaFile:
		return textfile.CheckJSONSettings(place, file.Data)
	}
	return nil
}

// countSubcharts counts a subchart once for each of its aliases, and stops soon after it passes maxSubcharts.
func countSubcharts(c *chart.Chart) (count int) {
	for _, embedded := range c.Dependencies() {
		uses := 0
		for _, dependency := range c.Metadata.Dependencies {
			if dependency.Name == embedded.Name() {
				uses++
			}
		}
		if count += max(uses, 1) * (1 + countSubcharts(embedded)); count > maxSubcharts {
			return maxSubcharts + 1
		}
	}
	return count
}
