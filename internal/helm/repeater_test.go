package helm

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func TestARepeaterRendersAsHelmDoes(t *testing.T) {
	confined(t, standardLimits)
	chart := chartWith(t,
		"Chart.yaml", "{apiVersion: v2, name: app, version: 1.0.0, dependencies: [{name: db, version: 1.0.0, alias: store, condition: store.enabled}]}",
		"values.yaml", "{a: 1, store: {enabled: true}}", "values.schema.json", `{"properties": {"a": {"maximum": 5}}}`,
		"crds/a.yaml", "a: 1", "file.txt", "text", "templates/NOTES.txt", "{{ .Values.missing }}{{ .Values.seen }}",
		"templates/a.yaml", `a: {{ .Values.seen }} {{ .Files.Get "file.txt" }} {{ tpl "{{ .Template.Name }}" . }} {{ .Values.missing }}`,
		"templates/b.yaml", `{{ $_ := set .Values "seen" .Values.a }}{{ if eq (int .Values.a) 3 }}{{ fail "not three" }}{{ end }}`,
		"templates/c.yaml", `{{ if eq (int .Values.a) 4 }}{{ include "db" . }}{{ end }}`,
		"charts/db/Chart.yaml", "{apiVersion: v2, name: db, version: 1.0.0}",
		"charts/db/templates/a.yaml", `{{ define "db" }}c: 1{{ end }}b: {{ .Chart.Name }} {{ .Values.global }}`)
	// These are more than a worker keeps.
	repeaters := []*Repeater{chart.Repeater(), chart.Repeater(), chart.Repeater(), chart.Repeater(), chart.Repeater()}
	for _, repeater := range append(repeaters, repeaters[0], chart.Trusted().Repeater()) {
		for i := range 12 {
			opts := RenderOptions{Values: map[string]any{"a": 1 + i%6, "store": map[string]any{"enabled": i < 6}}}
			want, wantErr := chart.Render(opts)
			got, failure, err := repeater.Render(opts, RepeatOptions{})
			if err != nil || (failure == nil) != (wantErr == nil) {
				t.Fatalf("%v: got %v and %v, want %v", opts.Values, failure, err, wantErr)
			}
			if failure != nil {
				if failure.IsRefusal != (i%3 == 2) {
					t.Errorf("%v: got %+v", opts.Values, failure)
				}
			} else if diff := cmp.Diff([]any{want.Documents, want.CRDFiles, want.Notes}, []any{got.Documents, got.CRDFiles, got.Notes}); diff != "" {
				t.Error(diff)
			}
		}
	}
}

func TestALaterRenderOfARepeaterKeepsTheLimits(t *testing.T) {
	confined(t, limits{Time: 200 * time.Millisecond, Memory: 1 << 30})
	repeater := chartWith(t, "templates/a.yaml", "a: 1", "templates/c.yaml", "c: 1",
		"templates/b.yaml", "{{ if .Values.a }}{{ range until 100000 }}{{ range until 100000 }}{{ end }}{{ end }}{{ end }}").Repeater()
	if _, _, err := repeater.Render(RenderOptions{}, RepeatOptions{}); err != nil {
		t.Fatal(err)
	}
	_, _, err := repeater.Render(RenderOptions{Values: map[string]any{"a": true}}, RepeatOptions{})
	if err == nil || !strings.Contains(err.Error(), "app/templates/b.yaml passes the limit") {
		t.Errorf("got %v", err)
	}
}
