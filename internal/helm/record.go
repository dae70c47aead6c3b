package helm

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"

	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"helm.sh/helm/v4/pkg/release/common"
	release "helm.sh/helm/v4/pkg/release/v1"
	releaseutil "helm.sh/helm/v4/pkg/release/v1/util"

	"github.com/chartpack/chartpack/internal/helm/chartmeta"
)

// Record is one revision of a release, as Helm stores it.
type Record = release.Release

// RecordOptions is what a Record contains besides the chart and its output.
type RecordOptions struct {
	Release, Namespace string
	Revision           int
	Values             map[string]any
	Description        string
	Time               time.Time
}

// Record describes the output as a deployed release whose hooks have not run.
func (r *Rendered) Record(opts RecordOptions) (*Record, error) {
	files := map[string]string{}
	for _, document := range r.Documents {
		files[document.Source] += "---\n" + document.Text + "\n"
	}
	hooks, manifests, err := releaseutil.SortManifests(files, nil, releaseutil.InstallOrder)
	if err != nil {
		return nil, err
	}
	var manifest strings.Builder
	for _, m := range manifests {
		fmt.Fprintf(&manifest, "---\n# Source: %s\n%s\n", m.Name, strings.TrimSpace(m.Content))
	}
	return &Record{
		Name: opts.Release, Namespace: opts.Namespace, Version: opts.Revision,
		Chart: r.chart, Config: opts.Values, Manifest: manifest.String(), Hooks: hooks,
		Info: &release.Info{
			FirstDeployed: opts.Time, LastDeployed: opts.Time,
			Status: common.StatusDeployed, Description: opts.Description, Notes: r.Notes,
		},
	}, nil
}

// EncodeRecord returns the content of a release Secret's "release" key.
func EncodeRecord(record *Record) ([]byte, error) {
	var packed bytes.Buffer
	writer, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression) // The level is valid.
	if err := json.NewEncoder(writer).Encode(record); err != nil {
		return nil, fmt.Errorf("encoding the release: %w", err)
	}
	if err := writer.Close(); err != nil {
		return nil, fmt.Errorf("encoding the release: %w", err)
	}
	return base64.StdEncoding.AppendEncode(nil, packed.Bytes()), nil
}

// DecodeRecord reads what EncodeRecord or Helm wrote.
func DecodeRecord(encoded []byte) (*Record, error) {
	reader, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, bytes.NewReader(encoded)))
	if err != nil {
		return nil, fmt.Errorf("decoding the release: %w", err)
	}
	record := &Record{Info: &release.Info{}}
	if err := json.NewDecoder(io.LimitReader(reader, chartmeta.MaxChartSize)).Decode(record); err != nil {
		return nil, fmt.Errorf("decoding the release: %w", err)
	}
	return record, nil
}

// CheckReleaseName refuses a name that Helm would.
func CheckReleaseName(name string) error {
	if chartutil.ValidateReleaseName(name) != nil {
		return fmt.Errorf("%q is not a release name; use at most 53 lower-case letters, digits, dashes and dots", name)
	}
	return nil
}
