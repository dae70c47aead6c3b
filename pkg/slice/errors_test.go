package slice_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chartpack/chartpack/pkg/chart"
	"github.com/chartpack/chartpack/pkg/slice"
)

const (
	configMap = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n"
	broken    = configMap + "data: a: b\n"
)

func enter(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
}

func wantFileError(t *testing.T, err error, file string, line int) {
	t.Helper()
	var found *slice.FileError
	if !errors.As(err, &found) || filepath.ToSlash(found.File) != file || found.Line != line || found.Problem == "" {
		t.Fatalf("got %v (%#v), want a FileError at %s:%d", err, found, file, line)
	}
	if strings.Contains(err.Error()+found.Problem, "hunter2") {
		t.Errorf("a credential shows in %v", err)
	}
}

func TestLoadReturnsFileErrors(t *testing.T) {
	const k = "kustomization.yaml"
	for name, c := range map[string]struct {
		path, kustomization, text, file string
		line                            int
	}{
		"file":             {"sub/in.yaml", "", broken, "sub/in.yaml", 5},
		"folder":           {"sub", "", broken, "sub/in.yaml", 5},
		"standard input":   {"-", "", broken, "standard input", 5},
		"encoding":         {"sub", "", configMap + "# \xff\n", "sub/in.yaml", 5},
		"duplicate object": {"sub", "", configMap + "---\n" + configMap, "sub/in.yaml", 6},
		"resource":         {".", "resources: [sub/in.yaml]", broken, "sub/in.yaml", 5},
		"built object":     {".", "resources: [sub/in.yaml]", configMap + "x: .nan\n", "sub/in.yaml", 5},
		"patch":            {".", "resources: [good.yaml]\npatches: [{path: sub/in.yaml}]", broken, "sub/in.yaml", 5},
		"missing resource": {".", "resources:\n- gone.yaml", "", k, 2},
		"unknown key":      {".", "resources: [good.yaml]\nnamespce: a", "", k, 2},
		"inline patch":     {".", "resources: [good.yaml]\npatches:\n- patch: |\n    a: &a [*a]\n", "", k, 4},
		"with a URL":       {".", "resources: [good.yaml]\nhttps://hunter2@127.0.0.1/a: b", "", k, 2},
	} {
		t.Run(name, func(t *testing.T) {
			enter(t, map[string]string{k: c.kustomization, "sub/in.yaml": c.text, "good.yaml": configMap})
			_, err := slice.Load(t.Context(), c.path, slice.Options{Stdin: strings.NewReader(c.text)})
			wantFileError(t, err, c.file, c.line)
		})
	}
}

func TestBuildReturnsFileErrors(t *testing.T) {
	feature := chart.Options{Features: []chart.Feature{{Name: "more", Component: "more"}}}
	for file, opts := range map[string]chart.Options{
		"starter/Chart.yaml": {Starter: "starter"}, "starter/values.yaml": {Starter: "starter"}, "more/in.yaml": feature,
	} {
		t.Run(file, func(t *testing.T) {
			enter(t, map[string]string{
				"in.yaml": configMap, file: "a: 1\nb: c: d\n",
				"more/kustomization.yaml": "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\nresources: [in.yaml]\n",
			})
			set, err := slice.Load(t.Context(), "in.yaml", slice.Options{})
			if err != nil {
				t.Fatal(err)
			}
			opts.Name, opts.Version = "a", "1.0.0"
			_, err = chart.Build(t.Context(), set, opts)
			wantFileError(t, err, file, 2)
		})
	}
}
