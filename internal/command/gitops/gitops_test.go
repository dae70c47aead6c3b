package gitops

import (
	"slices"
	"strings"
	"testing"

	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
	"github.com/chartpack/chartpack/internal/testenv/treetest"
)

func expect(t *testing.T, got *tree.Node, want string) {
	t.Helper()
	if !tree.Equal(got, treetest.Parse(t, want)) {
		t.Errorf("got %s, want %s", got.JSON(), want)
	}
}

func crd(t *testing.T, role helm.Role, size int) []helm.Resource {
	t.Helper()
	return []helm.Resource{{Role: role, Object: object.New(treetest.Parse(t, `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
  metadata: {name: a, annotations: {helm.sh/resource-policy: keep}}, spec: `+strings.Repeat("x", size)+"}"))}}
}

const userValues = `{site: {"a.b/c": "on", id: 9007199254740993, hosts: ["x,y"], none: {}}}`

func withCRDChart(t *testing.T) []*Release {
	t.Helper()
	return []*Release{
		{Name: "web-crds", Namespace: "web", Chart: "web-crds", Version: "1.0.0+1", Values: tree.NewMap(), OnlyCRDs: true, resources: crd(t, helm.Managed, 300<<10)},
		{Name: "web", Namespace: "web", Chart: "web", Version: "1.0.0+1", Values: treetest.Parse(t, userValues), After: []string{"web-crds"}},
	}
}

// reread goes through the text, as the tools will.
func reread(t *testing.T, out *Output) []*tree.Node {
	t.Helper()
	var objects []*tree.Node
	for document := range strings.SplitSeq(out.YAML(), "---\n") {
		objects = append(objects, treetest.Parse(t, document))
	}
	return objects
}

func argo(t *testing.T, releases []*Release, address string, opts ArgoOptions) *Output {
	t.Helper()
	out, err := ArgoCD(releases, Repository{URL: address}, opts)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func TestArgoApplications(t *testing.T) {
	apps := reread(t, argo(t, withCRDChart(t), "oci://example.com/charts", ArgoOptions{}))
	expect(t, apps[0].Get("spec", "source"), "{repoURL: example.com/charts, chart: web-crds, targetRevision: 1.0.0+1, helm: {releaseName: web-crds}}")
	expect(t, apps[0].Get("spec", "syncPolicy"), "{syncOptions: [CreateNamespace=true, ServerSideApply=true]}")
	expect(t, apps[1].Get("spec", "source", "helm", "valuesObject"), userValues)
	expect(t, apps[1].Get("spec", "syncPolicy"), "{retry: {limit: 10}, syncOptions: [CreateNamespace=true, SkipDryRunOnMissingResource=true]}")
}

func TestArgoNeverPrunesACRDChart(t *testing.T) {
	out := argo(t, withCRDChart(t), "https://example.com", ArgoOptions{
		Namespace: "argocd", Prune: true, SelfHeal: true, Parent: &Parent{Name: "all", RepoURL: "https://example.com/git", Path: "apps", Revision: "main"},
	})
	apps := reread(t, out)
	expect(t, apps[0].Get("spec", "source"), "{repoURL: 'https://example.com/git', path: apps, targetRevision: main}")
	expect(t, apps[1].Get("metadata", "annotations"), "{argocd.argoproj.io/sync-wave: '-1', argocd.argoproj.io/sync-options: 'Prune=false,Delete=false'}")
	expect(t, apps[1].Get("spec", "syncPolicy", "automated"), "{selfHeal: true}")
	expect(t, apps[2].Get("spec", "syncPolicy", "automated"), "{prune: true, selfHeal: true}")
	if strings.Contains(out.YAML(), "finalizers") || len(out.Warnings) > 0 {
		t.Error(out.YAML(), out.Warnings)
	}

	mixed := []*Release{{Name: "web", Values: tree.NewMap(), resources: crd(t, helm.Managed, 1)}}
	if warnings := argo(t, mixed, "https://example.com", ArgoOptions{Prune: true}).Warnings; len(warnings) != 1 || !strings.Contains(warnings[0], "--crds chart") {
		t.Error(warnings)
	}
}

func TestFluxFromARegistry(t *testing.T) {
	objects := reread(t, Flux(withCRDChart(t), Repository{URL: "oci://example.com/charts"}, FluxOptions{Interval: "5m"}))
	expect(t, objects[0].Get("spec").With(nil, "layerSelector"), "{url: 'oci://example.com/charts/web-crds', interval: 5m, ref: {tag: 1.0.0_1}}")
	expect(t, objects[1].Get("metadata", "annotations"), "{kustomize.toolkit.fluxcd.io/prune: disabled}")
	expect(t, objects[3].Get("spec"), `{interval: 5m, releaseName: web, targetNamespace: web, storageNamespace: web, install: {createNamespace: true},
  chartRef: {kind: OCIRepository, name: web}, dependsOn: [{name: web-crds}], values: `+userValues+"}")
}

func TestFluxFromAHelmRepository(t *testing.T) {
	releases := []*Release{{Name: "ops", Chart: "web", Version: "1.0.0", Values: tree.NewMap(), resources: crd(t, helm.CRDFile, 1)}}
	objects := reread(t, Flux(releases, Repository{URL: "https://example.com"}, FluxOptions{Interval: "5m"}))
	expect(t, objects[0].Get("spec"), "{url: 'https://example.com', interval: 5m}")
	expect(t, objects[1].Get("spec", "chart", "spec"), "{chart: web, version: 1.0.0, sourceRef: {kind: HelmRepository, name: ops}}")
	expect(t, objects[1].Get("spec", "upgrade"), "{crds: CreateReplace}")
	if objects[1].Get("spec", "values") != nil {
		t.Error("values were invented")
	}
}

func TestFluxKeepsCRDsUnlessTheUserSaysNot(t *testing.T) {
	unkept := crd(t, helm.Managed, 1)
	unkept[0].Tree = unkept[0].Tree.With(nil, "metadata", "annotations")
	for values, chosen := range map[string]bool{"{}": false, "{subchart: {crds: {keep: false}}}": true} {
		out := Flux([]*Release{{Name: "web", Values: treetest.Parse(t, values), resources: unkept}}, Repository{}, FluxOptions{})
		if strings.Contains(out.YAML(), "resource-policy: keep") == chosen || (len(out.Warnings) > 0) != chosen {
			t.Error(values, out.YAML(), out.Warnings)
		}
	}
}

func TestRepositoryAddresses(t *testing.T) {
	for address, want := range map[string]string{"oci://example.com/a/": "oci://example.com/a", "https://example.com/a/index.yaml": "https://example.com/a"} {
		if got, err := ParseRepository(address); err != nil || got.URL != want {
			t.Errorf("%s: got %v, %v", address, got, err)
		}
	}
	if slices.ContainsFunc([]string{"", "example.com/a", "ftp://example.com", "https://me:hunter2@example.com"}, func(address string) bool {
		_, err := ParseRepository(address)
		return err == nil || strings.Contains(err.Error(), "hunter2")
	}) {
		t.Error("a bad address was taken, or its password shown")
	}
}

func TestValuesThatBothToolsWarnOf(t *testing.T) {
	for values, want := range map[string]string{
		"secrets: {db: {stringData: {a: b}}}":                      "Secret data",
		"extraObjects: [{kind: Secret, data: {a: Yg==}}]":          "Secret data",
		"patches: [{target: Secret/db, merge: {data: {a: Yg==}}}]": "Secret data",
		"patches: [{target: ConfigMap/db, merge: {data: {a: b}}}]": "",
		"env: {DEBUG: null}":                                       "contain a null",
	} {
		releases := []*Release{{Name: "web", Values: treetest.Parse(t, values)}}
		for _, out := range []*Output{Flux(releases, Repository{}, FluxOptions{}), argo(t, releases, "", ArgoOptions{})} {
			if got := strings.Join(out.Warnings, "\n"); !strings.Contains(got, want) || (want == "") != (got == "") {
				t.Errorf("%s: got %q", values, got)
			}
		}
	}
}
