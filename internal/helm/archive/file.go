package archive

import (
	"bytes"

	"helm.sh/helm/v4/pkg/chart/loader/archive"
)

// File returns a file of a package, by its path below the chart's folder.
func File(data []byte, name string) (content []byte, found bool, err error) {
	files, err := archive.LoadArchiveFiles(bytes.NewReader(data))
	for _, file := range files {
		if file.Name == name {
			return file.Data, true, nil
		}
	}
	return nil, false, err
}
