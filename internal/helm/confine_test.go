package helm

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == WorkerArgument {
		os.Exit(Serve(os.Stdin, os.Stdout))
	}
	os.Exit(m.Run())
}

// patient has time enough for the race detector.
var patient = limits{Time: time.Minute, Memory: standardLimits.Memory}

// confined makes the test's renders go to workers.
func confined(t *testing.T, l limits) context.Context {
	p := newPool(t.Context(), l)
	workers.Store(p)
	t.Cleanup(func() { workers.Store(nil) })
	return p.ctx
}

func chartWith(t *testing.T, pathsAndTexts ...string) *Chart {
	t.Helper()
	chart, err := FromFiles(filesOf(pathsAndTexts...))
	if err != nil {
		t.Fatal(err)
	}
	return chart
}

// filesOf puts a Chart.yaml first, which a later one replaces.
func filesOf(pathsAndTexts ...string) []File {
	files := []File{{"Chart.yaml", []byte("{apiVersion: v2, name: app, version: 1.0.0}")}}
	for i := 0; i < len(pathsAndTexts); i += 2 {
		files = append(files, File{pathsAndTexts[i], []byte(pathsAndTexts[i+1])})
	}
	return files
}

func TestATemplateThatPassesALimitIsRefusedByName(t *testing.T) {
	const doubledList = `{{ $l := list "x" }}{{ range until 40 }}{{ $l = list $l $l }}{{ end }}`
	short, small := limits{Time: 200 * time.Millisecond, Memory: 1 << 30}, limits{Time: time.Minute, Memory: 64 << 20}
	for name, c := range map[string]struct {
		limits     limits
		text, want string
	}{
		"nested loops":      {short, `{{ range until 100000 }}{{ range until 100000 }}{{ end }}{{ end }}`, "200ms of processor time"},
		"one long call":     {short, `{{ uniq (until 1000000) }}`, "200ms of processor time"},
		"a doubled string":  {small, `{{ $s := "x" }}{{ range until 40 }}{{ $s = print $s $s }}{{ end }}`, "64 MiB of memory"},
		"a doubled list":    {small, doubledList + `{{ print $l }}`, "64 MiB of memory"},
		"one huge string":   {small, `{{ repeat 1000000000 "x" }}`, "64 MiB of memory"},
		"a map in itself":   {patient, `{{ $d := dict }}{{ $_ := set $d "d" $d }}{{ $d }}`, "64 MiB of stack"},
		"include":           {patient, `{{ define "a" }}{{ include "a" . }}{{ end }}{{ include "a" . }}`, "1,000 levels"},
		"much output":       {patient, `# {{ repeat 17000000 "x" }}`, "output passes the limit of 16 MiB"},
		"aliases in output": {patient, `{s: &s {{ repeat 100000 "x" }}, l: [{{ repeat 100 "*s, " }}]}`, "aliases expand past"},
		"values in output":  {patient, `[{{ repeat 1000000 "1," }}]`, "1,000,000 values"},
	} {
		t.Run(name, func(t *testing.T) {
			confined(t, c.limits)
			chart := chartWith(t, "templates/a.yaml", "a: 1", "templates/b.yaml", c.text, "templates/c.yaml", "c: 1")
			_, err := chart.Render(RenderOptions{})
			if _, isLimit := errors.AsType[*LimitError](err); !isLimit || len(err.Error()) > 200 ||
				!strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), "app/templates/b.yaml") {
				t.Errorf("got %.500v, want a short refusal with %q", err, c.want)
			}
		})
	}
}

func TestSchemasAndTheLinterHaveTheLimitsToo(t *testing.T) {
	definitions := `"d40": {}`
	for i := range 40 {
		definitions += fmt.Sprintf(`, "d%d": {"allOf": [{"$ref": "#/$defs/d%[2]d"}, {"$ref": "#/$defs/d%[2]d"}]}`, i, i+1)
	}
	for want, run := range map[string]func() error{
		"its values.schema.json": func() error {
			return chartWith(t, schemaFile, `{"$ref": "#/$defs/d0", "$defs": {`+definitions+`}}`).CheckValues(nil)
		},
		"under helm lint": func() error {
			_, err := Lint("app", filesOf("templates/a.yaml", "{{ range 100000000000 }}{{ end }}"), RenderOptions{Namespace: "default"})
			return err
		},
	} {
		ctx := confined(t, limits{Time: 200 * time.Millisecond, Memory: 1 << 30})
		if err := run(); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "limit of 200ms") {
			t.Errorf("got %v, want %q", err, want)
		}
		if _, aborted := errors.AsType[*WorkerError](context.Cause(ctx)); !aborted {
			t.Errorf("the program goes on after a limit: %v", context.Cause(ctx))
		}
	}
}

func TestAWorkerGivesWhatThisProcessDoes(t *testing.T) {
	const probe = `{{ range $key, $value := .Values }}{{ $key }}: {{ typeOf $value }} {{ toJson $value }}
{{ end }}{{ toJson (pick . "Chart" "Release" "Template" "Capabilities") }} {{ .Files.Get "data.bin" }}`
	chart := chartWith(t,
		"Chart.yaml", "{apiVersion: v2, name: app, version: 1.0.0, keywords: [a], dependencies: [{name: db, alias: one}, {name: db, alias: two, condition: two.on}]}",
		"values.yaml", "{whole: 1, none: null, list: [], map: {}, deep: [[], {a: null}], two: {'on': false}}",
		"data.bin", "\xff\x00"+strings.Repeat("x", largeFile),
		"charts/db/templates/b.yaml", "# "+strings.Repeat("y", largeFile), "crds/a.yaml", "a: 1", "templates/NOTES.txt", "notes", "templates/a.yaml", probe,
		"charts/db/Chart.yaml", "{apiVersion: v2, name: db, version: 1.0.0}", "charts/db/templates/a.yaml", probe,
		"templates/b.yaml", `{{ if .Values.refuse }}{{ fail "refused" }}{{ end }}`, schemaFile, `{"properties": {"whole": {"minimum": 1}}}`)
	render := func() (results []string) {
		for _, values := range []map[string]any{
			{"integer": int64(math.MinInt64), "float": 2.0, "text": "\xff", "null": nil}, {"refuse": true}, {"whole": 0.0}, nil,
		} {
			rendered, err := chart.Render(RenderOptions{Release: "r", IsUpgrade: true, KubeVersion: "1.30.1-gke.1", Values: values})
			if results = append(results, fmt.Sprint(err)); err == nil {
				results = append(results, fmt.Sprint(rendered.Documents, rendered.CRDFiles, rendered.Notes))
			}
		}
		return results
	}
	want := render()
	ctx := confined(t, patient)
	if diff := cmp.Diff(want, render()); diff != "" || ctx.Err() != nil || len(want) != 6 {
		t.Errorf("%s\n%v\n%q", diff, context.Cause(ctx), want)
	}
}

func TestWaitingIsNotHeldAgainstATemplate(t *testing.T) {
	confined(t, limits{Time: 300 * time.Millisecond, Memory: 1 << 30})
	slow := func(_, kind, _, name string) (map[string]any, error) {
		time.Sleep(400 * time.Millisecond)
		if name == "hidden" {
			return map[string]any{}, errors.New("forbidden")
		}
		return map[string]any{"kind": kind}, nil
	}
	chart := chartWith(t, "templates/a.yaml", `kind: {{ (lookup "v1" "Secret" "" .Release.Name).kind }}`)
	if rendered, err := chart.Render(RenderOptions{lookup: slow}); err != nil || rendered.Documents[0].Text != "kind: Secret" {
		t.Errorf("got %v, %v", rendered, err)
	}
	if _, err := chart.Render(RenderOptions{Release: "hidden", lookup: slow}); err == nil || !strings.Contains(err.Error(), "forbidden") {
		t.Errorf("got %v", err)
	}
}

func TestEndlessLookupsAreRefused(t *testing.T) {
	confined(t, patient)
	nothing := func(_, _, _, _ string) (map[string]any, error) { return map[string]any{}, nil }
	_, err := chartWith(t, "templates/a.yaml", `{{ range 100000000 }}{{ lookup "v1" "Secret" "" "a" }}{{ end }}`).
		Render(RenderOptions{lookup: nothing})
	if err == nil || !strings.Contains(err.Error(), "limit of 5,000 lookups") {
		t.Errorf("got %v", err)
	}
}

func TestAWorkerEndsWithItsInputEvenInTheMiddleOfAJob(t *testing.T) {
	w, err := startWorker(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	endless := &job{Chart: treeOf(chartWith(t, "templates/a.yaml", "{{ range 100000000000 }}{{ end }}").chart, false)}
	var started reply
	if err := errors.Join(w.orders.Encode(order{Job: endless, Limits: standardLimits}), w.replies.Decode(&started)); err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(w.input.Close(), w.process.Wait()); err != nil || started.Starting != "app/templates/a.yaml" {
		t.Errorf("after %+v, it ends with %v", started, err)
	}
}
