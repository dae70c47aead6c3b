package index_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	chart "helm.sh/helm/v4/pkg/chart/v2"
	"sigs.k8s.io/yaml"

	"github.com/chartpack/chartpack/internal/helm/index"
)

func TestOldEntriesKeepTheirText(t *testing.T) {
	const old = "  # About 0.9\n  - version: 0.9.0   # ours\n    description: a long text,\n      folded by hand\n" +
		"# A stray comment\n    urls:\n        - 'web.tgz'\n\n  -\n    {version: 0.8.0}\n"
	got := string(add(t, "apiVersion: v1\nentries:\n  web:\n"+old, chart.Metadata{Name: "web", Version: "1.0.0"}))
	if !strings.Contains(got, "    version: 1.0.0\n"+old+"generated:") {
		t.Errorf("got:\n%s", got)
	}
}

// Each piece is a version as someone may write it, or something that only looks like one.
func TestAnyLayoutSurvives(t *testing.T) {
	pieces := []string{
		"- version: 1.0.N\n", "-   version: 1.0.N\n    urls:\n    - a\n", "-\n  version: 1.0.N\n", "- {version: 1.0.N,\n  a: b}\n", "- \n", "- ~\n",
		"- version: 1.0.N\n  a: |+\n    kept\n\n\n", "- version: 1.0.N\n  a: |2\n      deep\n    # text\n    - text\n     \n", "- version: 1.0.N\n  a: >-\n    b\n\n    c\n",
		"- version: 1.0.N\n  a: \"b\n- version: 9.9.9\n- c\"\n", "- version: 1.0.N\n  a: 'b\n- version: 9.9.9\n# c'\n", "- version: 1.0.N\n  a: b\u2028      c\n",
		"- &aN {version: 1.0.N}\n- {<<: *aN, b: c}\n", "- version: 1.0.N\n# comment\n  a: b\n", "# comment\n", "\n", "\n# comment\n\n", "  # deep comment\n",
	}
	random := rand.New(rand.NewPCG(3, 4))
	valid := 0
	for range 1000 {
		document, step := "apiVersion: v1\nkeys:\n  - {version: 9.9.9}\nentries:\n", strings.Repeat(" ", 1+random.IntN(4))
		for name := range 1 + random.IntN(2) {
			document += fmt.Sprintf("%schart%d:\n", step, name)
			indent := strings.Repeat(step, 1+random.IntN(2))
			for number := range 1 + random.IntN(3) {
				for line := range strings.Lines(strings.ReplaceAll(pieces[random.IntN(len(pieces))], "N", fmt.Sprint(name+1, "0", number))) {
					document += indent + line
				}
			}
		}
		document += []string{"", "generated: then\n", "# The end\n", "...\n"}[random.IntN(4)]
		var want struct {
			Entries map[string][]struct{ Version string }
		}
		if yaml.Unmarshal([]byte(document), &want) != nil {
			continue
		}
		valid++
		wantOnlyAdded(t, document, "New")
		parsed, _ := index.Parse([]byte(document))
		for name, versions := range want.Entries {
			for i, entry := range versions {
				if got := parsed.Entries[name]; len(got) != len(versions) || got[i].Version != entry.Version {
					t.Fatalf("%s has %+v, want %+v, in:\n%s", name, got, versions, document)
				}
			}
		}
		if t.Failed() {
			t.Fatalf("in:\n%s", document)
		}
	}
	if valid < 700 {
		t.Errorf("only %d documents were valid", valid)
	}
}

func TestAParsedIndexTakesAFewTimesItsSize(t *testing.T) {
	const entry = "  - name: web\n    keywords:\n    - a\n    - b\n    maintainers:\n    - name: team\n      email: team@example.com\n" +
		"    created: \"2024-01-02T03:04:05Z\"\n    type: application\n    urls:\n    - web.tgz\n    version: 1.0.0\n"
	document := []byte("apiVersion: v1\nentries:\n  web:\n" + strings.Repeat(entry, 2000))
	live := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	before := live()
	parsed, err := index.Parse(document)
	if ratio := (live() - before) / len(document); err != nil || ratio > 5 {
		t.Errorf("it takes %d times its size (%v)", ratio, err)
	}
	runtime.KeepAlive(parsed)
}
