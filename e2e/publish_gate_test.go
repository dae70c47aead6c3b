//go:build e2e

package e2e

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/chartpack/chartpack/internal/testenv"
	"github.com/chartpack/chartpack/internal/testenv/forge"
)

// gated is a folder from which charts are published to a forge.
type gated struct {
	*testenv.Env
	t   *testing.T
	hub *forge.Forge
	to  []string
}

// newGated takes "oci" for the forge's registry.
func newGated(t *testing.T, destinations ...string) *gated {
	t.Helper()
	hub := forge.New(t)
	g := &gated{Env: testenv.New(t).With("GITHUB_API_URL="+hub.APIURL, "GITHUB_TOKEN="+hub.Token), t: t, hub: hub}
	return g.only(destinations...)
}

func (g gated) only(destinations ...string) *gated {
	g.to = []string{"--remote", g.hub.GitURL, "--url", g.hub.PagesURL, "--plain-http"}
	for _, name := range destinations {
		if name == "oci" {
			name = g.hub.OCIURL
		}
		g.to = append(g.to, "--to", name)
	}
	return &g
}

func (g *gated) publish(args ...string) testenv.Result {
	return g.Try("chartpack", slices.Concat([]string{"publish"}, g.to, args)...)
}

// source publishes the chart demo, built from the documents.
func (g *gated) source(version string, documents []string, args ...string) testenv.Result {
	testenv.WriteFile(g.t, g.Path("objects.yaml"), strings.Join(documents, "\n---\n"))
	return g.publish(append([]string{"objects.yaml", "--name=demo", "--home-namespace=demo-system", "--version=" + version}, args...)...)
}

// handWritten publishes a package that Helm made of one template.
func (g *gated) handWritten(name, version, template string, args ...string) testenv.Result {
	testenv.WriteFile(g.t, g.Path(name, "Chart.yaml"), "apiVersion: v2\nname: "+name+"\nversion: "+version+"\n")
	testenv.WriteFile(g.t, g.Path(name, "templates", "all.yaml"), template)
	g.Run("helm", "package", name)
	return g.publish(append(args, name+"-"+version+".tgz")...)
}

const gateSettings = "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: demo-system}}"

func gateCRD(kind string) string {
	plural := strings.ToLower(kind) + "s"
	return `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: ` + plural + `.example.com},
  spec: {group: example.com, scope: Namespaced, names: {kind: ` + kind + `, plural: ` + plural + `},
    versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}`
}

func TestPublishComparesAtEachDestination(t *testing.T) {
	t.Parallel()
	for _, destination := range []string{"pages", "github", "oci"} {
		t.Run(destination, func(t *testing.T) {
			t.Parallel()
			g := newGated(t, destination)
			expectExit(t, g.source("1.0.0+a", []string{gateSettings, gateCRD("Site"), gateCRD("Page")}, "--crds=chart"), 0)

			t.Log("What one destination would lose keeps the charts from all of them, and is told once")
			g.hub.Requests()
			next := []string{gateSettings, gateCRD("Site")}
			refused := g.only("pages", "github", "oci").source("2.0.0", next, "--crds=chart")
			expectExit(t, refused, 1, "from demo 1.0.0+a loses data: CustomResourceDefinition/pages.example.com: CRD removed")
			if requests := g.hub.Requests(); slices.ContainsFunc(requests, forge.IsWrite) || strings.Count(refused.Stderr, "[data-loss]") != 1 {
				t.Errorf("%s\nafter %q", refused, requests)
			}

			t.Log("The lines that it prints settle it")
			_, config, _ := strings.Cut(refused.Stderr, "\n\n")
			testenv.WriteFile(t, g.Path("chartpack.yaml"), config)
			expectExit(t, g.source("2.0.0", next, "--crds=chart"), 0, "Published demo-crds 2.0.0", "Published demo 2.0.0")
		})
	}
}

func TestPublishAfterAnotherToolsCharts(t *testing.T) {
	t.Parallel()
	g := newGated(t, "oci")
	const namespace = "{apiVersion: v1, kind: Namespace, metadata: {name: demo-system}}"
	expectExit(t, g.handWritten("demo", "0.9.0", namespace+"\n---\n"+gateSettings), 0)
	expectExit(t, g.handWritten("demo-crds", "0.9.0", gateCRD("Page")), 0)
	expectExit(t, g.source("1.0.0", []string{namespace, gateSettings, gateCRD("Site")}, "--crds=chart"), 1,
		"Argo CD prunes it", "{code: data-loss, target: Namespace/demo-system@0.9.0}",
		"from demo-crds 0.9.0 loses data: CustomResourceDefinition/pages.example.com")

	t.Log("A chart that needs values is not taken for safe")
	const needy = `{apiVersion: v1, kind: ConfigMap, metadata: {name: "{{ required "name it" .Values.name }}"}}`
	expectExit(t, g.handWritten("needy", "1.0.0", needy), 0)
	expectExit(t, g.handWritten("needy", "2.0.0", needy), 1, "name it", "--compare-values", "{code: not-compared, target: needy@1.0.0}")
	testenv.WriteFile(t, g.Path("values.yaml"), "name: a")
	expectExit(t, g.publish("needy-2.0.0.tgz", "--compare-values=values.yaml"), 0)
}

func TestPublishSaysWhyItCannotCompare(t *testing.T) {
	t.Parallel()
	g, documents := newGated(t, "oci"), []string{gateSettings}
	expectExit(t, g.source("1.0.0", documents), 0)
	registry, err := url.Parse(g.hub.URL)
	testenv.Must(t, err)
	for refused, want := range map[string]string{"/tags/list": "cannot be listed", "/manifests/1.0.0": "from demo 1.0.0 cannot be checked"} {
		for _, status := range []int{http.StatusForbidden, http.StatusNotFound} {
			proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if strings.HasSuffix(r.URL.Path, refused) {
					w.WriteHeader(status)
					return
				}
				httputil.NewSingleHostReverseProxy(registry).ServeHTTP(w, r)
			}))
			through := g.only(strings.Replace(g.hub.OCIURL, registry.Host, strings.TrimPrefix(proxy.URL, "http://"), 1))
			expectExit(t, through.source("1.1.0", documents), 1, want, "[not-compared]")
			expectExit(t, through.source("1.1.0", documents, "--dry-run", "--accept=not-compared=demo"), 0, "Would publish")
			if refused == "/tags/list" {
				expectExit(t, through.source("1.0.0", documents), 0, "Unchanged")
			}
			proxy.Close()
		}
	}
}
