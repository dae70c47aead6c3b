package project

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/chartpack/chartpack/internal/command/config"
	"github.com/chartpack/chartpack/internal/testenv/gittest"
)

type files map[string]string

const (
	header    = "apiVersion: chartpack/v1\ncharts:\n"
	configMap = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}\n"
)

func writeFiles(t *testing.T, dir string, all files) {
	t.Helper()
	for name, text := range all {
		path := filepath.Join(dir, name)
		if os.MkdirAll(filepath.Dir(path), 0o755) != nil || os.WriteFile(path, []byte(text), 0o644) != nil {
			t.Fatal("cannot write", path)
		}
	}
}

// enter makes a working folder called "My Project" that lies in no repository.
func enter(t *testing.T, all files) {
	t.Helper()
	parent := t.TempDir()
	t.Setenv("GIT_CEILING_DIRECTORIES", parent)
	writeFiles(t, filepath.Join(parent, "My Project"), all)
	t.Chdir(filepath.Join(parent, "My Project"))
}

// plan describes the planned charts, or the error.
func plan(t *testing.T, opts Options) string {
	t.Helper()
	p, err := Open(t.Context(), opts)
	if err != nil {
		return err.Error()
	}
	charts, err := p.Plan(t.Context())
	if err != nil {
		return err.Error()
	}
	var described []string
	for _, c := range charts {
		described = append(described, fmt.Sprintf("%s %s %s <%s>", c.Name, c.Version, c.AppVersion, filepath.ToSlash(c.Settings.Source)))
	}
	return strings.Join(described, ", ")
}

func TestSourceAndNameDefaults(t *testing.T) {
	const dev = " 0.0.0-0.dev 0.0.0-0.dev "
	for want, c := range map[string]struct {
		files files
		opts  Options
	}{
		"my-project" + dev + "<.>":         {files{"a.yaml": configMap}, Options{}},
		"my-project" + dev + "<->":         {files{"a.yaml": configMap}, Options{Source: "-"}},
		"deploy" + dev + "<deploy/a.yaml>": {files{"deploy/a.yaml": configMap}, Options{Source: "deploy/a.yaml"}},
		"web" + dev + "<config/default>":   {files{"config/default/kustomization.yaml": "namePrefix: web-"}, Options{}},
		"op" + dev + "<op/config/default>": {files{"op/config/default/kustomization.yaml": "resources: []"}, Options{Source: "op"}},
		"inner" + dev + "<sub/k>":          {files{"sub/chartpack.yaml": header + "- {name: inner, source: k}"}, Options{Source: "sub"}},
		"named" + dev + "<other>":          {files{"chartpack.yaml": header + "- {name: named, source: k}"}, Options{Source: "other"}},
		"named 1.0.0 1.0.0 <.>":            {files{"chartpack.yml": header + "- {name: named, metadata: {version: 1.0.0}}"}, Options{Source: "chartpack.yml"}},
		"fixed 1.0.0 1.10 <.>":             {files{"chartpack.yml": header + "- {name: fixed, metadata: {version: 1.0.0, appVersion: 1.10}}"}, Options{}},
		"flag 2.0.0+b v2.0.0+b <.>":        {files{"chartpack.yaml": header + "- {name: fixed, metadata: {version: 1.0.0}}"}, Options{Name: "flag", Version: "v2.0.0+b"}},
	} {
		t.Run(want, func(t *testing.T) {
			enter(t, c.files)
			if got := plan(t, c.opts); got != want {
				t.Errorf("got %s", got)
			}
		})
	}
}

func TestSeveralChartsAreOrderedAndChosen(t *testing.T) {
	repo := gittest.New(t)
	repo.Write(config.FileName, header+`
- {name: suite, dependencies: [{chart: web}, {chart: store}]}
- {name: web, source: w, tagPrefix: web/, dependencies: [{chart: store}]}
- {name: store, source: s, tagPrefix: store/}
`)
	repo.Commit()
	for _, tag := range []string{"v3.0.0", "web/v1.0.0", "store/2.0.0"} {
		repo.Git("tag", tag)
	}
	t.Chdir(repo.Dir)
	const store = "store 2.0.0 2.0.0 <s>"
	for want, opts := range map[string]Options{
		store + ", web 1.0.0 v1.0.0 <w>, suite 3.0.0 v3.0.0 <>": {},
		store + ", web 9.0.0 9.0.0 <w>":                         {Chart: "web", Version: "9.0.0"},
		store:                                                   {Source: "s"},
		"--chart wbe names no chart of this project; choose from suite, web, store":                    {Chart: "wbe"},
		"chartpack.yaml has several charts; say which is built from x with --chart: suite, web, store": {Source: "x"},
	} {
		if got := plan(t, opts); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestErrorsBetweenCharts(t *testing.T) {
	for charts, want := range map[string]string{
		"- {name: a, dependencies: [{chart: b}]}\n- {name: b, dependencies: [{chart: c}]}\n- {name: c, dependencies: [{chart: b}]}": ":4: the dependencies form a cycle, b -> c -> b",
		"- {name: a, dependencies: [{chart: a}]}": ":3: the dependencies form a cycle, a -> a",
		"- {name: a, dependencies: [{chart: z}]}": ":3: z is not a chart of this file",
		"- {source: x}\n- {source: z}":            ":4: the chart on line 3 is also called my-project",
	} {
		enter(t, files{config.FileName: header + charts})
		if got := plan(t, Options{}); !strings.HasPrefix(got, config.FileName+want) {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestFlagsWinButNeverUndoAnExclusion(t *testing.T) {
	enter(t, files{config.FileName: header + `
- {enableHelm: true, crds: dir, include: [a/a], exclude: [Secret/dev], images: {one: old, two: kept}, secrets: {Secret/a: keep, "Secret/*": omit}}`})
	p, err := Open(t.Context(), Options{
		EnableHelm: new(false), CRDs: "chart", Include: []string{"b/b"}, Exclude: []string{"c/c"}, Images: []string{"one=new"}, Secrets: []string{"Secret/a=value"},
	})
	if err != nil {
		t.Fatal(err)
	}
	s, opts := p.charts[0].Settings, chartOptions(p.charts[0])
	got := fmt.Sprint(s.EnableHelm, s.Include, s.Exclude, opts.CRDs, opts.Images, opts.Secrets)
	if diff := cmp.Diff("false [b/b] [Secret/dev c/c]chart[{two kept} {one new}] [{Secret/* omit} {Secret/a value}]", got); diff != "" {
		t.Error(diff)
	}
}

func TestARevisionIsReadFromItsExportAndVersionedByItsRepository(t *testing.T) {
	repo := gittest.New(t)
	repo.Git("remote", "add", "origin", "http://127.0.0.1:1/acme/real-name.git")
	repo.Write("op/README", "")
	old := repo.Commit()
	repo.Git("tag", "v1.0.0")
	repo.Write("op/chartpack.yaml", header+"- {name: renamed}")
	repo.Commit()
	repo.Git("tag", "v2.0.0")
	tree := t.TempDir()
	writeFiles(t, tree, files{"op/gone/a.yaml": configMap})
	t.Chdir(filepath.Join(repo.Dir, "op"))

	got := plan(t, Options{Source: "gone", Revision: &Revision{Name: old, Root: repo.Dir, Tree: tree}})
	if want := "real-name 1.0.0 v1.0.0 <" + filepath.ToSlash(tree) + "/op/gone>"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
