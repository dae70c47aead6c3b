package chart_test

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/manifest/tree"
	"github.com/chartpack/chartpack/internal/testenv/helm3"
	"github.com/chartpack/chartpack/pkg/chart"
	"github.com/chartpack/chartpack/pkg/slice"
)

const deployment = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: home}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1}}
  template:
    metadata: {labels: {app: web, tier: front}}
    spec:
      serviceAccountName: web
      tolerations: [{key: own}]
      containers:
      - name: app
        image: host:5000/acme/web:1.0@sha256:abc
        args: [--a]
        env: [{name: Z, value: z}, {name: A, value: $(Z)}, {name: RELATED_IMAGE_DB, value: postgres:17}]
        ports: [{name: http, containerPort: 80}, {containerPort: 81}]
        resources: {limits: {cpu: 1, memory: 1Gi}}
        volumeMounts: [{name: config, mountPath: /etc/web}]
      volumes: [{name: config, configMap: {name: config}}]
`

const app = deployment + `
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: web, namespace: home}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: config, namespace: home}, data: {a: "1", b: "2"}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: reader}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: reader}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: reader}
subjects: [{kind: ServiceAccount, name: web, namespace: home}, {kind: User, name: "system:serviceaccount:home:web"}]
`

const widgetCRD = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        properties:
          spec:
            properties:
              size: {type: integer, description: How large it is., maximum: 9223372036854775807}
              colour: {type: string, enum: [red, blue]}
`

// folder writes files, by path, into a new folder.
func folder(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func load(t *testing.T, path, stdin string) *slice.Set {
	t.Helper()
	set, err := slice.Load(t.Context(), path, slice.Options{Stdin: strings.NewReader(stdin)})
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func tryBuild(t *testing.T, set *slice.Set, opts chart.Options) (*chart.Result, error) {
	t.Helper()
	opts.Name, opts.Version = cmp.Or(opts.Name, "demo"), cmp.Or(opts.Version, "1.2.3")
	return chart.Build(t.Context(), set, opts)
}

// built is a chart under test.
type built struct {
	*chart.Result
	t *testing.T
}

func buildSet(t *testing.T, set *slice.Set, opts chart.Options) built {
	t.Helper()
	result, err := tryBuild(t, set, opts)
	// Most inputs here are too sparse for a cluster. The tests of a refusal use tryBuild.
	if stopped, ok := errors.AsType[*chart.FindingsError](err); ok {
		return built{stopped.Result, t}
	} else if err != nil {
		t.Fatal(err)
	}
	return built{result, t}
}

func build(t *testing.T, manifests string, opts chart.Options) built {
	t.Helper()
	return buildSet(t, load(t, "-", manifests), opts)
}

func (b built) file(path string) string {
	b.t.Helper()
	for _, file := range b.Chart.Files {
		if file.Path == path {
			return string(file.Data)
		}
	}
	b.t.Fatalf("the chart has no %s", path)
	return ""
}

// render installs the package, as it were, in the namespace "away", and returns its objects by Kind/name.
func (b built) render(values string) (map[string]*tree.Node, error) {
	b.t.Helper()
	loaded, err := helm.FromPackage(b.Chart.Package)
	set, valuesErr := helm.ReadValues([]byte(values))
	if err := cmp.Or(err, valuesErr); err != nil {
		b.t.Fatal(err)
	}
	user, _ := set.Value().(map[string]any)
	rendered, err := helm3.RenderBoth(b.t, loaded, helm.RenderOptions{Namespace: "away", Values: user})
	if err != nil {
		return nil, err
	}
	manifests, err := helm.Parse(append(rendered.Documents, rendered.CRDFiles...))
	objects := map[string]*tree.Node{"NOTES": tree.NewString(rendered.Notes)}
	for _, manifest := range manifests {
		objects[manifest.Kind+"/"+manifest.Name] = manifest.Tree
	}
	return objects, err
}

// expect checks fields, each given as "Kind/name PATH", against YAML; "absent" means just that.
// In a path, POD stands for a Deployment's pod spec, and APP for its container app.
func (b built) expect(values string, fields map[string]string) {
	b.t.Helper()
	objects, err := b.render(values)
	if err != nil {
		b.t.Fatalf("with %s: %v", values, err)
	}
	shorthand := strings.NewReplacer("POD", "spec.template.spec", "APP", "spec.template.spec.containers[name=app]")
	for field, text := range fields {
		name, pathText, hasPath := strings.Cut(field, " ")
		got := objects[name]
		if hasPath {
			path, err := tree.ParsePath(shorthand.Replace(pathText))
			if err != nil || got == nil {
				b.t.Fatalf("with %s: no %s (%v)", values, field, err)
			}
			got = got.At(path)
		}
		want, err := helm.ParseYAML([]byte(text))
		if text == "absent" {
			want = nil
		}
		if err != nil || !tree.Equal(got, want) {
			b.t.Errorf("with %s: %s is %s, want %s (%v)", values, field, got.JSON(), text, err)
		}
	}
}

func (b built) expectRefusal(values string, fragments ...string) {
	b.t.Helper()
	_, err := b.render(values)
	wantError(b.t, err, fragments...)
}

func wantError(t *testing.T, err error, fragments ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want one with %q", fragments)
	}
	wantText(t, err.Error(), fragments...)
}

// wantText checks that text contains the fragments, in that order.
func wantText(t *testing.T, text string, fragments ...string) {
	t.Helper()
	rest := text
	for _, fragment := range fragments {
		var found bool
		if _, rest, found = strings.Cut(rest, fragment); !found {
			t.Errorf("%q is missing, or out of order, in:\n%s", fragment, text)
			return
		}
	}
}

// messages has the notes, and then each finding by itself.
func (b built) messages() string {
	texts := slices.Clone(b.Notes)
	for _, f := range b.Findings {
		texts = append(texts, f.Text+" ["+f.Code+"]")
	}
	return strings.Join(texts, "\n")
}

type fields = map[string]string
