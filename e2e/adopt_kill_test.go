//go:build e2e

package e2e

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chartpack/chartpack/internal/testenv"
)

// finishesAfterAKill kills an adoption just after each of its writes in turn, and runs it again.
func finishesAfterAKill(t *testing.T, env *testenv.Env, cluster *testenv.Cluster, prefix string) {
	const stale = `{name: STALE, value: a}, `
	web := func(image, variables string) string {
		return webDeployment("app: web", `image: "`+image+`", env: [`+variables+`{name: KEPT, value: c}]`)
	}
	chart, next := chartOf(t, settings, web("web:1", "{name: LATER, value: b}, ")), chartOf(t, settings, web("web:2", ""))
	for writes := int32(1); ; writes++ {
		namespace := fmt.Sprint(prefix, "-", writes)
		env.Run("kubectl", "create", "namespace", namespace)
		kubectlApply(env, namespace, web("web:0", stale+"{name: LATER, value: b}, "))
		env.Run("kubectl", "set", "image", "deployment/web", "web=web:1", "-n", namespace)
		uid := env.Get("deployment/web", "-n", namespace)[0].Text("metadata", "uid")

		adopt := []string{"adopt", "ops", chart, "-n", namespace, "--apply"}
		killed := killAfterWrites(t, env, cluster, writes, adopt)
		env.Run("chartpack", adopt...)
		helm4ServerSide.upgrade(env, "ops", next, "-n", namespace)
		live := env.Get("deployment/web", "-n", namespace)[0]
		container := live.Map("spec", "template", "spec", "containers", 0)
		expectData(t, []any{live.Get("metadata", "uid"), container["image"], container["env"]}, "['"+uid+"', 'web:2', [{name: KEPT, value: c}]]")
		if !killed {
			// The ConfigMap, three for the Deployment, and the record.
			expectData(t, writes-1, "5")
			return
		}
	}
}

// killAfterWrites runs chartpack through a proxy, and kills it when that many writes have been stored.
func killAfterWrites(t *testing.T, env *testenv.Env, cluster *testenv.Cluster, writes int32, args []string) (killed bool) {
	t.Helper()
	kubeconfig := testenv.ReadFile(t, cluster.Kubeconfig)
	proxy, running := proxyTo(t, cluster.URL, testenv.ParseMap(t, kubeconfig)), make(chan *os.Process, 1)
	var stored atomic.Int32
	proxy.ModifyResponse = func(response *http.Response) error {
		request := response.Request
		if request.Method == http.MethodDelete {
			t.Errorf("adoption deleted %s", request.URL.Path)
		}
		if request.Method != http.MethodGet && !request.URL.Query().Has("dryRun") && stored.Add(1) == writes {
			return errors.Join((<-running).Kill(), errors.New("killed"))
		}
		return nil
	}
	server := httptest.NewServer(proxy)
	defer server.Close()

	through := testenv.WriteFile(t, env.Path("proxy.yaml"), strings.Replace(kubeconfig, cluster.URL, server.URL, 1))
	cmd := env.Command("chartpack", append(args, "--kubeconfig", through)...)
	testenv.Must(t, cmd.Start())
	running <- cmd.Process
	err := cmd.Wait()
	if killed = stored.Load() >= writes; killed != (err != nil) {
		t.Fatalf("after %d writes: %v", stored.Load(), err)
	}
	return killed
}

func proxyTo(t *testing.T, address string, kubeconfig testenv.Object) *httputil.ReverseProxy {
	t.Helper()
	upstream, err := url.Parse(address)
	testenv.Must(t, err)
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(testenv.ReadFile(t, kubeconfig.Text("clusters", 0, "cluster", "certificate-authority"))))
	transport := &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}
	t.Cleanup(transport.CloseIdleConnections)
	return &httputil.ReverseProxy{
		Transport: transport,
		Rewrite: func(request *httputil.ProxyRequest) {
			request.SetURL(upstream)
			request.Out.Header.Set("Authorization", "Bearer "+kubeconfig.Text("users", 0, "user", "token"))
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) },
	}
}
