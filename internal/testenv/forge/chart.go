package forge

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"fmt"
	"time"
)

// ChartTime is the time on the entries of a Chart.
var ChartTime = time.Unix(1e9, 0)

// Chart returns a small chart package. Each of fields is one more line of its Chart.yaml.
func Chart(name, version string, fields ...string) []byte {
	return Bundle(name, version, nil, fields...)
}

// Bundle is a Chart that embeds the given packages.
func Bundle(name, version string, subcharts [][]byte, fields ...string) []byte {
	metadata := fmt.Sprintf("apiVersion: v2\nname: %q\nversion: %q\n", name, version)
	for _, field := range fields {
		metadata += field + "\n"
	}
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	files := tar.NewWriter(zipper)
	entries := [][2]string{
		{"Chart.yaml", metadata},
		{"templates/configmap.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ .Release.Name }}\n"},
	}
	for i, subchart := range subcharts {
		entries = append(entries, [2]string{fmt.Sprintf("charts/%d.tgz", i), string(subchart)})
	}
	for _, file := range entries {
		// Writes to memory do not fail.
		_ = files.WriteHeader(&tar.Header{Name: "chart/" + file[0], Mode: 0o644, Size: int64(len(file[1])), ModTime: ChartTime})
		_, _ = files.Write([]byte(file[1]))
	}
	_ = files.Close()
	_ = zipper.Close()
	return packed.Bytes()
}
