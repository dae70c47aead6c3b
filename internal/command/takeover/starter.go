package takeover

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/chartpack/chartpack/internal/base/localfs"
	"github.com/chartpack/chartpack/internal/helm"
)

// Folder gives a starter's files the form in which localfs writes them.
func Folder(dir string, files []helm.File) localfs.Addition {
	folder := localfs.Addition{Path: dir, Files: map[string][]byte{}}
	for _, file := range files {
		folder.Files[path.Clean(file.Path)] = file.Data
	}
	return folder
}

// starterFiles returns the old chart's files as they are, but for what Chart.yaml says of one version.
func starterFiles(files []helm.File) []helm.File {
	files = slices.Clone(files)
	for i, file := range files {
		if file.Path == "Chart.yaml" {
			files[i].Data = lastingMetadata(file.Data)
		}
	}
	return files
}

var perVersion = []string{
	"artifacthub.io/changes", "artifacthub.io/images", "artifacthub.io/prerelease", "artifacthub.io/containsSecurityUpdates",
}

// lastingMetadata keeps appVersion, by which a build knows that the chart has one. A text that it cannot edit stays whole.
func lastingMetadata(text []byte) []byte {
	var document yaml.Node
	if yaml.Unmarshal(text, &document) != nil || len(document.Content) != 1 {
		return text
	}
	drop := func(mapping *yaml.Node, unwanted func(key string, value *yaml.Node) bool) {
		for i := len(mapping.Content) - 2; i >= 0; i -= 2 {
			if value := mapping.Content[i+1]; unwanted(mapping.Content[i].Value, value) && value.Anchor == "" {
				mapping.Content = slices.Delete(mapping.Content, i, i+2)
			}
		}
	}
	drop(document.Content[0], func(key string, value *yaml.Node) bool {
		if key == "annotations" {
			drop(value, func(key string, _ *yaml.Node) bool {
				return slices.Contains(perVersion, key) || strings.HasPrefix(key, "chartpack/")
			})
		}
		return key == "version" || key == "annotations" && len(value.Content) == 0
	})
	var edited bytes.Buffer
	encoder := yaml.NewEncoder(&edited)
	if encoder.SetIndent(2); encoder.Encode(&document) != nil {
		return text
	}
	return edited.Bytes()
}
