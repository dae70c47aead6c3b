package index_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	"sigs.k8s.io/yaml"

	"github.com/chartpack/chartpack/internal/helm/archive"
	"github.com/chartpack/chartpack/internal/helm/index"
)

func add(t *testing.T, document string, metadata chart.Metadata) []byte {
	t.Helper()
	parsed, err := index.Parse([]byte(document))
	if err == nil {
		err = parsed.Add(&archive.Package{Metadata: &metadata, Digest: "sha256:01"}, "web.tgz", time.Unix(0, 0))
	}
	if err != nil {
		t.Fatalf("%v in:\n%s", err, document)
	}
	encoded, err := parsed.Encode(time.Unix(0, 0))
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

// asHelmReads decodes with Helm's YAML library, less the time stamp.
func asHelmReads(t *testing.T, document []byte) map[string]any {
	t.Helper()
	var data map[string]any
	if err := yaml.Unmarshal(document, &data); err != nil {
		t.Fatalf("%v in:\n%s", err, document)
	}
	delete(data, "generated")
	return data
}

// wantOnlyAdded adds the chart "new", and wants the rest to read as before.
func wantOnlyAdded(t *testing.T, document, description string) {
	t.Helper()
	encoded := add(t, document, chart.Metadata{Name: "new", Version: "1.0.0", Description: description})
	got := asHelmReads(t, encoded)
	entries := got["entries"].(map[string]any)
	if added := entries["new"].([]any)[0].(map[string]any); added["description"] != description || added["digest"] != "01" {
		t.Errorf("the description %q gave %q", description, added)
	}
	delete(entries, "new")
	if diff := cmp.Diff(asHelmReads(t, []byte(document)), got); diff != "" {
		t.Errorf("the index changed:\n%s", diff)
	}
	if json.Valid([]byte(document)) != json.Valid(encoded) {
		t.Errorf("the syntax changed:\n%s", encoded)
	}
}

func TestOldEntriesSurviveWhole(t *testing.T) {
	for _, document := range []string{
		"apiVersion: v1\nentries: {}\n",
		"---\napiVersion: v1\nserverInfo: {contextPath: /x}\nentries: {web: [null, {version: bad, extra: {a: [1, yes, 010, ~]}}], old: null}\n---\n",
		"apiVersion: v1\nentries:\n  web:\n    - &a {version: 1.0.0, annotations: [odd]}\n    - {<<: *a, version: 0.9.0}\n",
		"apiVersion: v1\nentries:\n  web:\n  - description: >\n      folded\n        more\n\n      text\n    notes: |2+\n\n       kept\n\n",
		`{"apiVersion": "v1", "extra": 12345678901234567890, "entries": {"a": null, "b": [], "web": [{"version": "1.0.0", "x": {"y": 1.50}}]}}`,
	} {
		wantOnlyAdded(t, document, "New")
	}
}

func TestAnyTextSurvives(t *testing.T) {
	pieces := []string{" ", "\n", "\t", "#", ": ", "- ", "'", `"`, "on", "y", "1.10", "0o7", "1_0", "null", "~", "---", "é", "\u2028", "{", "word", "2024-01-02"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		text := ""
		for range 1 + random.IntN(4) {
			text += pieces[random.IntN(len(pieces))]
		}
		document, err := yaml.Marshal(map[string]any{"apiVersion": "v1", "entries": map[string]any{"web": []any{map[string]any{"description": text}}}})
		if err != nil || yaml.Unmarshal(document, new(any)) != nil {
			document = []byte("apiVersion: v1\nentries: {}") // Helm cannot write this text.
		}
		wantOnlyAdded(t, string(document), text)
	}
}

func TestVersionsAreListedHighestFirst(t *testing.T) {
	document := "\ufeffapiVersion: v1\r\nentries:\r\n"
	for _, version := range []string{"1.2.0", "1.10.0", "1.10.0-rc.1", "0.1.0", "2.0.0-rc.1"} {
		document = string(add(t, document, chart.Metadata{Name: "web", Version: version}))
	}
	parsed, err := index.Parse([]byte(document))
	if err != nil {
		t.Fatal(err)
	}
	var versions []string
	for _, entry := range parsed.Entries["web"] {
		versions = append(versions, entry.Version)
	}
	latest, _ := parsed.Latest("web")
	if got := strings.Join(versions, " "); got != "2.0.0-rc.1 1.10.0 1.10.0-rc.1 1.2.0 0.1.0" || latest.Version != "1.10.0" {
		t.Errorf("got %s, of which the latest is %s", got, latest.Version)
	}
}

func TestWhatIsNotAnIndexIsRefused(t *testing.T) {
	for _, document := range []string{
		"", "# nothing\n", "---\n", "null", "[]", "{}", "text", "apiVersion: v1\nentries: [web]", "apiVersion: v1\nentries: {web: 1}",
		"apiVersion: v1\nentries: {web: [], web: []}", "apiVersion: v1\n---\nentries: {}", "apiVersion: v1\n<<<<<<< HEAD\nentries: {}\n=======\n",
	} {
		if _, err := index.Parse([]byte(document)); err == nil {
			t.Errorf("%q was accepted", document)
		}
	}
}

func TestARepeatedKeyInJSONIsRefusedByName(t *testing.T) {
	for document, want := range map[string]string{
		`{"apiVersion": "v1", "entries": {"web": []}, "entries": {}}`:                            `"entries"`,
		"{\"apiVersion\": \"v1\", \"entries\": {\n\"web\": [],\n\"w\\u0065b\": []}}":             `line 3: the key "web" is already on line 2`,
		`{"apiVersion": "v1", "entries": {"web": [{}, {"digest": "01", "digest": "02"}]}}`:       `"digest"`,
		`{"apiVersion": "v1", "entries": {}, "extra": [[1e999, {"a": {"deep": 1, "deep": 1}}]]}`: `"deep"`,
	} {
		if _, err := index.Parse([]byte(document)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %s", document, err, want)
		}
	}
	// Other objects may have the same key, and a value may equal one.
	wantOnlyAdded(t, `{"apiVersion": "v1", "entries": {"web": [{"a": "a", "b": {"a": ["a", "a"]}}, {"a": "b"}]}}`, "New")
}

func TestJSONIsIndentedAsGoDoesIt(t *testing.T) {
	got := add(t, `{"apiVersion": "v1", "x": [{}], "entries": {"a": null, "b": [], "web": [{"a": [1], "version": "0.1.0"}]}}`, chart.Metadata{Name: "web", Version: "1.0.0"})
	var want bytes.Buffer
	if err := json.Indent(&want, got, "", "  "); err != nil || want.String() != string(got) {
		t.Errorf("got:\n%s\nwant (%v):\n%s", got, err, &want)
	}
}

func TestBothSyntaxesGiveAnnotationsAndSubcharts(t *testing.T) {
	const entries = `"entries": {"web": [{"annotations": {"a": "b", "c": 1}, "dependencies": [{"name": "db", "version": "1.0.0"}]}, {"annotations": null}, {}, null]}`
	for _, document := range []string{`{"apiVersion": "v1", ` + entries + "}", "apiVersion: v1\n" + entries} {
		parsed, err := index.Parse([]byte(document))
		if err != nil {
			t.Fatal(err)
		}
		got := ""
		for _, entry := range parsed.Entries["web"] {
			got += fmt.Sprint(entry.Annotation("a"), entry.Annotation("c"), entry.Subcharts())
		}
		if got != "b[{db 1.0.0}][][][]" {
			t.Errorf("%s gave %s", document, got)
		}
	}
}
