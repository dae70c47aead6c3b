package fetch_test

import (
	"bytes"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chartpack/chartpack/internal/helm/archive"
	"github.com/chartpack/chartpack/internal/remote/fetch"
	"github.com/chartpack/chartpack/internal/remote/oci"
	"github.com/chartpack/chartpack/internal/testenv/forge"
)

func get(t *testing.T, reference string, opts fetch.Options) (*fetch.Package, error) {
	chart, err := fetch.Parse(reference)
	if err != nil {
		return nil, err
	}
	return fetch.Get(t.Context(), chart, opts)
}

func wantError(t *testing.T, reference string, opts fetch.Options, want string) {
	t.Helper()
	if _, err := get(t, reference, opts); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("%s gave %v, want %q", reference, err, want)
	}
}

func TestFromARegistry(t *testing.T) {
	address, opts := forge.New(t).OCIURL, fetch.Options{PlainHTTP: true}
	pkg, err := archive.Read(forge.Chart("web", "1.0.0+a"))
	if err != nil {
		t.Fatal(err)
	}
	repository, err := oci.Open(t.Context(), address+"/web", opts)
	if err != nil {
		t.Fatal(err)
	}
	stored, err := repository.Push(t.Context(), pkg)
	if err != nil {
		t.Fatal(err)
	}
	manifest := stored.ManifestDigest
	for _, suffix := range []string{"@1.0.0+a", ":1.0.0_a", "@" + manifest, ":other@" + manifest} {
		got, err := get(t, address+"/web"+suffix, opts)
		if err != nil || !bytes.Equal(got.Data, pkg.Data) || got.Digest != pkg.Digest || got.ManifestDigest != manifest {
			t.Errorf("%s gave %+v, %v", suffix, got, err)
		}
	}
	wantError(t, address+"/web@2.0.0", opts, "no such chart version")
	wantError(t, strings.Replace(address, "//", "//hunter2@", 1)+"/web@1.0.0", opts, "keep the login out")
	wantError(t, address+"/web", opts, "has no version")
	wantError(t, address+"/web@^1.0", opts, "exact version")
	wantError(t, address+"/web@1.0.0+a", fetch.Options{}, "pass --plain-http")
	wantError(t, strings.TrimSuffix(address, "/charts"), opts, "does not name a chart")
}

func TestFromARepository(t *testing.T) {
	home, data := t.TempDir(), "the package"
	t.Setenv("HELM_CONFIG_HOME", home)
	elsewhere := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			t.Error("the password went to another server")
		}
		_, _ = io.WriteString(w, data)
	}))
	defer elsewhere.Close()
	files := map[string]string{"/charts/web.tgz": data, "/charts/index.yaml": fmt.Sprintf(`apiVersion: v1
entries:
  web:
  - {version: v1.0.0, urls: [web.tgz], digest: %s}
  - {version: 2.0.0, urls: ["%s/web.tgz"]}
  - {version: 3.0.0, urls: [web.tgz], digest: 0a}
  - {version: 4.0.0, urls: [gone.tgz]}
  - {version: 5.0.0, urls: ["gone.tgz?sig=hunter2"]}
  - {version: 6.0.0, urls: ["http://hunter2@127.0.0.1:1/%%zz"]}
`, strings.TrimPrefix(archive.Digest([]byte(data)), "sha256:"), elsewhere.URL)}
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "hunter2" && r.URL.RawQuery != "key=hunter2" {
			w.WriteHeader(http.StatusUnauthorized)
		} else if _, found := files[r.URL.Path]; !found {
			w.WriteHeader(http.StatusNotFound)
		}
		_, _ = io.WriteString(w, files[r.URL.Path])
	}))
	defer server.Close()
	write := func(name string, content []byte) string {
		if err := os.WriteFile(filepath.Join(home, name), content, 0o600); err != nil {
			t.Fatal(err)
		}
		return filepath.Join(home, name)
	}
	opts := fetch.Options{CAFile: write("ca.pem", pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))}
	web := server.URL + "/charts/web@"

	wantError(t, web+"1.0.0", fetch.Options{}, "--ca-file")
	wantError(t, web+"1.0.0", opts, "with no credentials")
	wantError(t, strings.Replace(web, "//", "//me:hunter2@", 1)+"9.0.0", opts, "no such version")
	if got, err := get(t, server.URL+"/charts?key=hunter2/web@1.0.0", opts); err != nil || string(got.Data) != data {
		t.Errorf("a token in the query gave %+v, %v", got, err)
	}
	write("repositories.yaml", fmt.Appendf(nil, "repositories: [{url: %q, username: me, password: hunter2}]", server.URL+"/charts/"))
	for _, version := range []string{"1.0.0", "2.0.0"} {
		if got, err := get(t, web+version, opts); err != nil || string(got.Data) != data {
			t.Errorf("%s gave %+v, %v", version, got, err)
		}
	}
	wantError(t, web+"3.0.0", opts, "the index lists sha256:0a")
	wantError(t, web+"4.0.0", opts, "404")
	wantError(t, web+"5.0.0", opts, "404")
	wantError(t, web+"6.0.0", opts, "bad URL")
	wantError(t, web+"1.0.0?token=hunter2", opts, "exact version")
	wantError(t, server.URL+"/charts?token=hunter2/web@1.0.0", opts, "no credentials")
	wantError(t, server.URL+"/charts/db@1.0.0", opts, "no chart of that name")
}
