package project

import (
	"bytes"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/registry"
	helmchart "helm.sh/helm/v4/pkg/chart/v2"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"

	"github.com/chartpack/chartpack/internal/command/config"
	"github.com/chartpack/chartpack/internal/helm/archive"
	"github.com/chartpack/chartpack/internal/remote/fetch"
	"github.com/chartpack/chartpack/pkg/release"
)

func TestADependencyMustHaveItsPinnedDigest(t *testing.T) {
	for _, name := range []string{"HELM_REGISTRY_CONFIG", "DOCKER_CONFIG"} {
		t.Setenv(name, t.TempDir()+"/none")
	}
	path, err := chartutil.Save(&helmchart.Chart{Metadata: &helmchart.Metadata{APIVersion: "v2", Name: "redis", Version: "1.2.3"}}, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	digest := archive.Digest(data)

	mux := http.NewServeMux()
	mux.Handle("/v2/", registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	mux.HandleFunc("/redis.tgz", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(data) })
	mux.HandleFunc("/index.yaml", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "apiVersion: v1\nentries:\n  redis:\n  - {name: redis, version: 1.2.3, urls: [redis.tgz]}\n")
	})
	server := httptest.NewServer(mux)
	defer server.Close()
	inRegistry := "oci://" + server.Listener.Addr().String() + "/charts"
	if _, err := release.Publish(t.Context(), []release.Package{{Data: data}}, release.Options{
		Targets: []string{inRegistry}, Registry: release.RegistryOptions{PlainHTTP: true},
	}); err != nil {
		t.Fatal(err)
	}
	pushed, err := fetch.Get(t.Context(), fetch.Chart{Repository: inRegistry, Name: "redis", Version: "1.2.3"}, fetch.Options{PlainHTTP: true})
	if err != nil {
		t.Fatal(err)
	}

	p := &Project{Config: &config.Config{File: config.FileName}, opts: Options{Progress: func(string) {}, Fetch: fetch.Options{PlainHTTP: true}}}
	for _, c := range []struct{ repository, pin, want string }{
		{server.URL, digest, ""},
		{inRegistry, digest, ""},
		{inRegistry, pushed.ManifestDigest, ""},
		{server.URL, "", "is not pinned"},
		{server.URL, pushed.ManifestDigest, "is not the one pinned"},
		{inRegistry, archive.Digest(nil), "is not the one pinned"},
	} {
		got, err := p.download(t.Context(), config.Dependency{Name: "redis", Version: "1.2.3", Repository: c.repository, Digest: c.pin, Line: 7})
		message := fmt.Sprint(err)
		refused := strings.HasPrefix(message, "chartpack.yaml:7: ") && strings.Contains(message, c.want) && strings.Contains(message, digest)
		if c.want == "" && !bytes.Equal(got, data) || c.want != "" && !refused {
			t.Errorf("%+v: %v", c, err)
		}
	}
}
