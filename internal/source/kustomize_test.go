package source

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/chartpack/chartpack/internal/manifest/image"
	"github.com/chartpack/chartpack/internal/manifest/object"
)

const (
	component = "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\n"
	pod       = "apiVersion: v1\nkind: Pod\nmetadata: {name: p}\nspec:\n  containers: [{name: a, image: controller}]\n"
	addsB     = "patches:\n- patch: '{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: b, image: b}]}}'\n"
)

func TestKustomizationReportsItsSettingsAndEveryImageEdit(t *testing.T) {
	enter(t, files{
		"kustomization.yaml":      "resources: [base]\nnamespace: ns\nnamePrefix: pre-\nnameSuffix: -suf\ntransformers: [tag.yaml]\nimages: [{name: one, newTag: v1}]\n",
		"tag.yaml":                "apiVersion: builtin\nkind: ImageTagTransformer\nmetadata: {name: t}\nimageTag: {name: one, newName: two}\n",
		"base/kustomization.yaml": oneResource + "namePrefix: base-\nimages: [{name: controller, newName: one}]\n",
		"base/in.yaml":            pod,
	})
	want := Kustomization{"ns", "pre-", "-suf", []image.Edit{{Name: "one", NewTag: "v1"}, {Name: "controller", NewName: "one"}, {Name: "one", NewName: "two"}}}
	if diff := cmp.Diff(want, load(t, "kustomization.yaml", Options{}).Kustomization()); diff != "" {
		t.Error(diff)
	}
	if got := NamePrefix("."); got != "pre-" {
		t.Errorf("NamePrefix is %q", got)
	}
}

func TestUnrestrictedLoadsFilesFromOutside(t *testing.T) {
	enter(t, files{"top/kustomization.yaml": "resources: [../a.yaml]\n", "a.yaml": configMap("a")})
	if got := ids(load(t, "top", Options{Unrestricted: true})); got != "ConfigMap/a" {
		t.Errorf("got %s", got)
	}
}

func TestADuplicateKeyThatKustomizeAcceptsIsAWarning(t *testing.T) {
	enter(t, files{"kustomization.yaml": oneResource, "in.yaml": configMap("a") + "  annotations:\n    k: one\n    k: two\n    same: a\n    same: a\n"})
	if got := load(t, ".", Options{}).Warnings(); len(got) != 1 || !strings.HasPrefix(got[0], `in.yaml:7: the key "k" appears twice`) {
		t.Errorf("warnings are %q", got)
	}
}

func TestComponentsApplyInsideTheSource(t *testing.T) {
	enter(t, files{
		"top/kustomization.yaml": oneResource + "namePrefix: x-\ncomponents: [../own]\n", "top/in.yaml": configMap("a"),
		"own/kustomization.yaml": component + oneResource, "own/in.yaml": configMap("own"),
		"more/kustomization.yaml": component + "resources: [in.yaml, dev.yaml]\n", "more/in.yaml": configMap("more"), "more/dev.yaml": configMap("dev"),
	})
	for path, want := range map[string]string{
		"top": "ConfigMap/x-a ConfigMap/x-more ConfigMap/x-own", "top/in.yaml": "ConfigMap/a ConfigMap/more",
	} {
		base := load(t, path, Options{Exclude: []string{"*/*dev"}, AllowUnmatched: true})
		with, err := base.WithComponents(t.Context(), []string{"more"})
		if err != nil {
			t.Fatal(err)
		}
		if got := ids(with); got != want {
			t.Errorf("%s gives %s, want %s", path, got, want)
		}
		if len(base.UnmatchedFilters()) != 1 || len(with.UnmatchedFilters()) != 0 {
			t.Errorf("unmatched filters: %v, then %v", base.UnmatchedFilters(), with.UnmatchedFilters())
		}
	}
	for dir, want := range map[string]string{"own": "top/kustomization.yaml:3: the component ../own is always on", "gone": "gone has no kustomization.yaml"} {
		_, err := load(t, "top", Options{}).WithComponents(t.Context(), []string{dir})
		wantError(t, err, want)
	}
}

// With its own schema, kustomize no longer merges containers by name.
func TestACustomSchemaReachesNoOtherBuild(t *testing.T) {
	enter(t, files{
		"plain/kustomization.yaml": oneResource, "plain/in.yaml": pod, "adds/kustomization.yaml": component + addsB,
		"custom/kustomization.yaml": "resources: [../plain]\nopenapi: {path: schema.json}\n", "custom/schema.json": `{"definitions": {}}`,
	})
	var builds sync.WaitGroup
	for i := range 8 {
		builds.Go(func() {
			path, want := "plain", 2
			if i%4 == 0 {
				path, want = "custom", 1
			}
			set, err := Load(t.Context(), path, Options{})
			if err == nil {
				set, err = set.WithComponents(t.Context(), []string{"adds"})
			}
			if err != nil {
				t.Error(err)
			} else if got := len(set.Objects()[0].Tree.List("spec", "containers")); got != want {
				t.Errorf("%s has %d containers, want %d", path, got, want)
			}
		})
	}
	builds.Wait()
}

func TestKustomizeAcceptsTheWarmUp(t *testing.T) {
	if err := warmUp(); err != nil {
		t.Error(err)
	}
}

func captureLog(t *testing.T) *bytes.Buffer {
	var logged bytes.Buffer
	original := log.Writer()
	log.SetOutput(&logged)
	t.Cleanup(func() { log.SetOutput(original) })
	return &logged
}

func TestDeprecationsBecomeOneNote(t *testing.T) {
	enter(t, files{
		"kustomization.yaml":      "bases: [base]\ncommonLabels: {a: b}\nvars: [{name: UNUSED, objref: {apiVersion: v1, kind: Pod, name: p}}]\n",
		"base/kustomization.yaml": oneResource + "commonLabels: {c: d}\n", "base/in.yaml": pod,
	})
	stderr, err := os.Create(filepath.Join(t.TempDir(), "stderr"))
	if err != nil {
		t.Fatal(err)
	}
	defer func(original *os.File) { os.Stderr = original; stderr.Close() }(os.Stderr)
	os.Stderr = stderr
	logged := captureLog(t)

	set := load(t, ".", Options{})
	fmt.Fprint(os.Stderr, "ours")
	if printed, _ := os.ReadFile(stderr.Name()); string(printed) != "ours" || logged.Len() > 0 {
		t.Errorf("stderr has %q and the log %q", printed, logged)
	}
	if len(set.Warnings()) > 0 {
		t.Errorf("warnings are %q", set.Warnings())
	}
}

func TestOtherLogLinesPassDuringABuild(t *testing.T) {
	logged := captureLog(t)
	defer interceptLog()()
	log.Print("ours")
	if !strings.Contains(logged.String(), "ours") {
		t.Errorf("the log has %q", logged)
	}
}

// To report an ambiguous reference kustomize prints the referrer, and calls log.Fatal if it cannot.
func TestKustomizeCannotEndTheProcess(t *testing.T) {
	enter(t, files{
		"kustomization.yaml":   "resources: [a, b, in.yaml]\n",
		"a/kustomization.yaml": oneResource + "namePrefix: a-\n", "a/in.yaml": manifestOf("ServiceAccount", "sa"),
		"b/kustomization.yaml": oneResource + "namePrefix: b-\n", "b/in.yaml": manifestOf("ServiceAccount", "sa"),
		"in.yaml": pod + "  serviceAccountName: sa\n  x: .nan\n",
	})
	_, err := Load(t.Context(), ".", Options{})
	wantError(t, err, "in.yaml:7: NaN")
}

func BenchmarkLoadManifests(b *testing.B) {
	for _, count := range []int{1000, 10_000} {
		var stream strings.Builder
		for i := range count {
			fmt.Fprintf(&stream, "---\n%sdata: {a: b, c: d}\n", configMap(fmt.Sprint("map-", i)))
		}
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				set, err := Load(b.Context(), Stdin, Options{Stdin: strings.NewReader(stream.String())})
				if err != nil {
					b.Fatal(err)
				}
				object.FileNames(set.Objects())
			}
		})
	}
}

func TestALinkLeadsNoFileOutOfTheRoot(t *testing.T) {
	enter(t, files{"outside/in.yaml": pod, "file/kustomization.yaml": oneResource, "folder/kustomization.yaml": "resources: [linked/in.yaml]\n"})
	for link, target := range map[string]string{"file/in.yaml": "../outside/in.yaml", "folder/linked": "../outside"} {
		if err := os.Symlink(target, link); err != nil {
			t.Fatal(err)
		}
		root := filepath.Dir(link)
		if _, err := Load(t.Context(), root, Options{}); err == nil || !strings.Contains(err.Error(), "LoadRestrictionsNone") {
			t.Errorf("%s: got %v, want a refusal", link, err)
		}
		load(t, root, Options{Unrestricted: true})
	}
}
