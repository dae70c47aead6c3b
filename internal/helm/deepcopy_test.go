package helm

import (
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestACopyOfTheContextIsSprigsAndSharesTheFiles(t *testing.T) {
	chart := chartWith(t, "values.yaml", "{a: {b: 1, c: [{d: 2}], e: {}}}", "notes.txt", strings.Repeat("x", 100_000), "templates/a.yaml",
		`{{ $c := deepCopy $ | mustMerge (dict "Values" (dict "f" 3)) }}{{ $_ := set $c.Values.a "b" 4 }}{{ $_ = set (first $c.Values.a.c) "d" 5 }}
a: {{ list $c.Values .Values $c.Chart.Name $c.Release (len ($c.Files.Get "notes.txt")) (typeOf (mustDeepCopy .Values)) | toJson }}`).Trusted()
	render := func(c *Chart) (documents []Document, allocations uint64) {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		rendered, err := c.Render(RenderOptions{})
		if runtime.ReadMemStats(&after); err != nil {
			t.Fatal(err)
		}
		return rendered.Documents, after.Mallocs - before.Mallocs
	}
	want, slow := render(chart)
	got, quick := render(chart.Repeatable(0))
	if diff := cmp.Diff(want, got); diff != "" || quick > slow/10 {
		t.Errorf("%d allocations, and Sprig has %d\n%s", quick, slow, diff)
	}
}
