package chartmeta

import (
	"archive/tar"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/chartpack/chartpack/internal/base/textfile"
)

// OnDisk returns the annotations of the chart folder or package at path. Anything else, a link included, has none.
func OnDisk(path string) map[string]string {
	info, err := os.Lstat(path)
	switch {
	case err != nil:
		return nil
	case info.IsDir():
		return inFile(filepath.Join(path, "Chart.yaml"), InChartYAML)
	case info.Mode().IsRegular():
		return inFile(path, inPackage)
	}
	return nil
}

func inFile(path string, read func(io.Reader) map[string]string) map[string]string {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	return read(file)
}

func inPackage(compressed io.Reader) map[string]string {
	unzipped, err := gzip.NewReader(compressed)
	if err != nil {
		return nil
	}
	for entries := tar.NewReader(unzipped); ; {
		header, err := entries.Next()
		if err != nil {
			return nil
		}
		if _, name, _ := strings.Cut(header.Name, "/"); name == "Chart.yaml" {
			return InChartYAML(entries)
		}
	}
}

// InChartYAML returns the annotations in the text of a Chart.yaml.
func InChartYAML(text io.Reader) map[string]string {
	var metadata struct {
		Annotations map[string]string `yaml:"annotations"`
	}
	data, err := textfile.ReadAll("Chart.yaml", text, textfile.MaxSettingsSize)
	if err != nil || new(textfile.Budget).CheckAliases("Chart.yaml", 1, data) != nil || yaml.Unmarshal(data, &metadata) != nil {
		return nil
	}
	return metadata.Annotations
}
