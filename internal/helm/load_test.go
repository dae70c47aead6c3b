package helm

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func packed(t *testing.T, files []File) string {
	t.Helper()
	data, err := Pack("app", files, time.Time{})
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestAChartsFilesAreHeldToTheLimitsAtAnyDepth(t *testing.T) {
	aliases := "s: &s " + strings.Repeat("x", 10_000) + "\nl: [" + strings.Repeat("*s,", 1000) + "]\n"
	deep := strings.Repeat(`{"a":`, 300) + "1" + strings.Repeat("}", 300)
	for want, files := range map[string][]File{
		"values.yaml:2: aliases expand past the limit": filesOf("values.yaml", aliases),
		"values.yaml:4: aliases expand":                filesOf("values.yaml", "a: 1\n---\n"+aliases),
		"Chart.lock:2: aliases expand":                 filesOf("Chart.lock", aliases),
		"values.yaml:1: nesting passes the limit":      filesOf("values.yaml", deep),
		"values.schema.json:1: nesting passes":         filesOf(schemaFile, deep),
		"values.yaml: its size passes the limit":       filesOf("values.yaml", strings.Repeat("#\n", 3<<20)),
		"db/Chart.yaml:2: aliases expand":              filesOf("charts/db/Chart.yaml", aliases),
		"b.tgz/values.yaml:2: aliases expand": filesOf("charts/a.tgz",
			packed(t, filesOf("charts/b.tgz", packed(t, filesOf("values.yaml", aliases))))),
	} {
		dir := t.TempDir()
		for _, file := range files {
			path := filepath.Join(dir, file.Path)
			if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, file.Data, 0o600) != nil {
				t.Fatal("cannot write", path)
			}
		}
		_, ofFolder := FromPath(dir)
		_, ofPackage := FromPackage([]byte(packed(t, files)))
		for _, err := range []error{ofFolder, ofPackage} {
			if err == nil || !strings.Contains(filepath.ToSlash(err.Error()), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		}
	}
}

func TestAliasesOfSubchartsCannotMultiplyWithoutEnd(t *testing.T) {
	var files []string
	for prefix := ""; len(files) < 2*20; prefix += "charts/app/" {
		files = append(files, prefix+"Chart.yaml",
			"{apiVersion: v2, name: app, version: 1.0.0, dependencies: [{name: app, alias: a}, {name: app, alias: b}]}")
	}
	if _, err := FromFiles(filesOf(files...)); err == nil || !strings.Contains(err.Error(), "limit of 1,000 subcharts") {
		t.Errorf("got %v", err)
	}
}

func TestASchemaThatNeedsAnotherDocumentIsRefusedAndNothingIsFetched(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s was fetched", r.URL) }))
	defer server.Close()
	for schema, address := range map[string]string{
		`{"$ref": "URL/s.json"}`:                                   "URL/s.json",
		`{"properties": {"a": {"$dynamicRef" : "URL/s.json#a"}}}`:  "URL/s.json",
		`{"$id": "URL/own.json", "items": {"$ref": "other.json"}}`: "URL/other.json",
		`{"$ref": "beside.json"}`:                                  "beside.json",
		`{"$schema": "URL/dialect"}`:                               "URL/dialect",

		`{"$schema": "http://json-schema.org/draft-07/schema#", "$ref": "#/definitions/a", "definitions": {"a": {}}}`: "",
		`{"items": {"$ref": "URL/a"}, "$defs": {"a": {"$id": "URL/a"}}}`:                                              "",
		`{"default": {"$ref": "URL/s.json"}}`:                                                                         "",
	} {
		schema, address = strings.ReplaceAll(schema, "URL", server.URL), strings.ReplaceAll(address, "URL", server.URL)
		chart := chartWith(t, "charts/db/Chart.yaml", "{apiVersion: v2, name: db, version: 1.0.0}", "charts/db/"+schemaFile, schema)
		want := "<nil>"
		if address != "" {
			want = "app/charts/db/values.schema.json: it refers to " + address + ", which Helm refuses to load; copy that schema"
		}
		for _, err := range []error{chart.CheckSchemas(), chart.CheckValues(nil)} {
			if !strings.HasPrefix(fmt.Sprint(err), want) {
				t.Errorf("%s: got %v, want %s", schema, err, want)
			}
		}
	}
}

func TestAPublishedChartWithValuesInUTF16Opens(t *testing.T) {
	chart, err := FromPackage([]byte(packed(t, filesOf("values.yaml", "\xff\xfea\x00:\x00 \x00b\x00\n\x00"))))
	if err != nil || chart.Values()["a"] != "b" {
		t.Errorf("got %v, %v", chart, err)
	}
}
