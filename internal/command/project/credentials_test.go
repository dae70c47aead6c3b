package project

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/chartpack/chartpack/internal/command/config"
	"github.com/chartpack/chartpack/internal/helm/archive"
	"github.com/chartpack/chartpack/internal/testenv/forge"
)

func TestADependencysCredentialsAreNeitherShownNorPackaged(t *testing.T) {
	data := forge.Chart("redis", "1.2.3")
	mux := http.NewServeMux()
	mux.HandleFunc("/charts/redis.tgz", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(data) })
	mux.HandleFunc("/charts/index.yaml", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "apiVersion: v1\nentries: {redis: [{version: 1.2.3, urls: [redis.tgz]}]}\n")
	})
	server := httptest.NewServer(mux)
	defer server.Close()
	public := server.URL + "/charts"

	for _, repository := range []string{
		strings.Replace(public, "//", "//me:hunter2@", 1), strings.Replace(public, "//", "//hunter2@", 1), public + "?sig=hunter2",
	} {
		shown := ""
		p := &Project{Config: &config.Config{File: config.FileName}, opts: Options{Progress: func(step string) { shown += step }}}
		declared := config.Dependency{Name: "redis", Version: "1.2.3", Repository: repository, Digest: archive.Digest(data)}
		got, err := p.dependencies(t.Context(), &Chart{Settings: config.Chart{Dependencies: []config.Dependency{declared}}})
		if err != nil || got[0].Repository != public {
			t.Fatalf("%s gave %+v, %v", repository, got, err)
		}

		unpinned, missing := declared, declared
		unpinned.Digest, missing.Repository = "", strings.Replace(repository, "/charts", "/gone", 1)
		for _, bad := range []config.Dependency{unpinned, missing} {
			if _, err = p.download(t.Context(), bad); err == nil {
				t.Fatalf("%+v was accepted", bad)
			}
			shown += err.Error()
		}
		if strings.Contains(shown, "hunter2") {
			t.Errorf("the credential is in: %s", shown)
		}
	}
}
