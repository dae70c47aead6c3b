package testenv

import (
	"crypto/tls"
	"encoding/base64"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
)

// WithLoopbackService lets the server call one Service, web in the namespace shop, which the test
// must make an ExternalName for 127.0.0.1. Use it with WithWebhooks.
const WithLoopbackService ClusterOption = -1

// routeToLoopback returns the API server's environment and flags for WithLoopbackService. The server picks a proxy
// by the Service's name and not by its address, so that name is exempt; any other still meets the proxy that refuses.
func routeToLoopback(env *Env, flags []string) (*Env, []string) {
	// Routing by endpoints knows no ExternalName. The other kind dials cluster IPs, so those are on loopback too.
	return env.With("no_proxy=127.0.0.1,localhost,web.shop.svc"),
		append(flags, "--enable-aggregator-routing=false", "--service-cluster-ip-range=127.77.0.0/16")
}

// WebhookServer stands in for a pod that serves TLS from a mounted Secret.
type WebhookServer struct {
	// Port is where it listens, on 127.0.0.1.
	Port int
	pair atomic.Pointer[tls.Certificate]
}

// StartWebhookServer serves handler until the test ends. Each request takes a handshake of its own.
func StartWebhookServer(t testing.TB, handler http.Handler) *WebhookServer {
	t.Helper()
	server, webhook := httptest.NewUnstartedServer(handler), &WebhookServer{}
	server.TLS = &tls.Config{GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return webhook.pair.Load(), nil }}
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.Config.SetKeepAlivesEnabled(false)
	server.StartTLS()
	t.Cleanup(server.Close)
	webhook.Port = server.Listener.Addr().(*net.TCPAddr).Port
	return webhook
}

// Mount makes the server use the Secret's key pair from now on.
func (s *WebhookServer) Mount(t testing.TB, secret Object) {
	t.Helper()
	certificate, err := base64.StdEncoding.DecodeString(secret.Text("data", "tls.crt"))
	Must(t, err)
	key, err := base64.StdEncoding.DecodeString(secret.Text("data", "tls.key"))
	Must(t, err)
	pair, err := tls.X509KeyPair(certificate, key)
	Must(t, err)
	s.pair.Store(&pair)
}
