package source

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/chartpack/chartpack/internal/base/work"
)

// refusingServer returns the address of a loopback server that answers 404, and hides the user's git settings.
func refusingServer(t *testing.T) string {
	server := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(server.Close)
	for name, value := range map[string]string{
		"GIT_CONFIG_GLOBAL": os.DevNull, "GIT_CONFIG_NOSYSTEM": "1", "GIT_TERMINAL_PROMPT": "0", "no_proxy": "127.0.0.1",
	} {
		t.Setenv(name, value)
	}
	return server.Listener.Addr().String()
}

func TestErrorsHideTheCredentialsOfRemoteFiles(t *testing.T) {
	host := refusingServer(t)
	for _, address := range []string{
		"http://me:hunter2@%s/org/repo.git//base?ref=v1", "http://hunter2@%s/org/repo.git", "http://%s/a.yaml?private_token=hunter2",
		"http://%s/org/repo.git//base?ref=v1&token=hunter2",
	} {
		address = fmt.Sprintf(address, host)
		for _, field := range []string{"resources: ['%s']", "components: ['%s']", oneResource + "patches: [{path: '%s'}]"} {
			enter(t, files{"kustomization.yaml": fmt.Sprintf(field, address), "in.yaml": configMap("a")})
			_, err := Load(t.Context(), ".", Options{})
			if err == nil || strings.Contains(err.Error(), "hunter2") {
				t.Errorf("%s with %s: got %v", field, address, err)
			}
		}
		_, err := Load(t.Context(), address, Options{})
		wantError(t, err, host, "***")
	}
}

func TestAnUnwritableTempFolderIsNamed(t *testing.T) {
	host := refusingServer(t)
	for _, kustomization := range []string{
		"resources: ['http://" + host + "/org/repo.git']", "components: ['http://" + host + "/org/repo.git']",
		"helmCharts: [{name: a}]", "helmCharts: [{name: a, repo: 'http://" + host + "'}]",
	} {
		for _, temp := range []string{"absent", "kustomization.yaml"} {
			t.Run(temp, func(t *testing.T) {
				enter(t, files{"kustomization.yaml": kustomization})
				temp, _ := filepath.Abs(temp)
				t.Setenv("TMPDIR", temp)
				t.Setenv("TMP", temp)
				_, err := Load(t.Context(), ".", Options{EnableHelm: true})
				wantError(t, err, "cannot write to the temporary folder", "set TMP")
			})
		}
	}
}

func TestOurOwnPanicInsideKustomizeIsABug(t *testing.T) {
	enter(t, files{"kustomization.yaml": oneResource, "in.yaml": configMap("a")})
	project := newProject(".", Options{})
	in, err := project.input(filepath.Join(project.root, "kustomization.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	in.kustomization = func() *types.Kustomization { panic("ours") }
	_, err = project.build(t.Context(), componentChange{})
	if bug, ok := errors.AsType[*work.BugError](err); !ok || bug.Cause != "ours" {
		t.Errorf("got %v", err)
	}
}
