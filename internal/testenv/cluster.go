package testenv

import (
	"crypto/rand"
	"fmt"
	"net"
	"slices"
	"strings"
	"testing"
	"time"
)

// Cluster is a real API server on loopback. No pod ever starts there. Without a ClusterOption, no
// controller runs, so a deleted Namespace never goes, and admission webhooks are stored but not called.
type Cluster struct {
	// Kubeconfig is the file that gives an administrator's access to the server at URL.
	Kubeconfig string
	URL        string
	// CAFile contains the certificate that the server presents.
	CAFile string
}

// ClusterOption turns on a part of Kubernetes that most tests do without.
type ClusterOption int

const (
	// WithControllers also runs kube-controller-manager, with the controllers in controllers.go, and adds
	// one Node for DaemonSets. Pods are created but stay Pending, so Helm cannot wait for a workload.
	WithControllers ClusterOption = iota
	// WithWebhooks makes the server call admission webhooks. No Service has endpoints, so each call
	// fails, as it does in a real cluster until the webhook's pod is ready.
	WithWebhooks
)

// StartCluster starts a fresh etcd and kube-apiserver, which last until the test ends.
// That takes about five seconds. Reach the cluster through Env.WithCluster.
func StartCluster(t testing.TB, options ...ClusterOption) *Cluster {
	t.Helper()
	env := New(t).With("GOGC=300")
	cert := newCertificate(t)

	etcd, peer := "http://"+freeAddress(t), "http://"+freeAddress(t)
	env.With("ETCD_UNSUPPORTED_ARCH=arm64").serve(answers(cert.client, etcd+"/health", ""), "etcd",
		"--data-dir=etcd", "--listen-client-urls="+etcd, "--advertise-client-urls="+etcd,
		"--listen-peer-urls="+peer, "--initial-advertise-peer-urls="+peer, "--initial-cluster=default="+peer,
		"--heartbeat-interval=20", "--election-timeout=100")

	address, token := freeAddress(t), rand.Text()
	_, port, err := net.SplitHostPort(address)
	Must(t, err)
	url := "https://" + address
	flags := []string{
		"--etcd-servers=" + etcd, "--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--secure-port=" + port,
		"--endpoint-reconciler-type=none", "--tls-cert-file=" + cert.certFile, "--tls-private-key-file=" + cert.keyFile,
		"--token-auth-file=" + WriteFile(t, env.Path("tokens.csv"), token+",admin,admin,system:masters\n"),
		"--authorization-mode=RBAC", "--service-account-issuer=" + url,
		"--service-account-key-file=" + cert.keyFile, "--service-account-signing-key-file=" + cert.keyFile,
		"--service-cluster-ip-range=10.0.0.0/16", "--allow-privileged=true",
		// Routing by endpoints, of which there are none, keeps the server from dialling any Service's address.
		"--enable-aggregator-routing=true",
	}
	if !slices.Contains(options, WithWebhooks) {
		flags = append(flags, "--disable-admission-plugins=MutatingAdmissionWebhook,ValidatingAdmissionWebhook")
	}
	if slices.Contains(options, WithLoopbackService) {
		env, flags = routeToLoopback(env, flags)
	}
	env.serve(answers(cert.client, url+"/readyz", "Bearer "+token), "kube-apiserver", flags...)

	cluster := &Cluster{URL: url, CAFile: cert.certFile, Kubeconfig: WriteFile(t, env.Path("kubeconfig"), kubeconfigFor(url, cert.certFile, token))}
	if slices.Contains(options, WithControllers) {
		hasDefaultAccount := answers(cert.client, url+"/api/v1/namespaces/default/serviceaccounts/default", "Bearer "+token)
		env.startControllers(cluster, hasDefaultAccount)
	}
	return cluster
}

func kubeconfigFor(server, caFile, token string) string {
	return fmt.Sprintf(`apiVersion: v1
kind: Config
current-context: test
contexts: [{name: test, context: {cluster: test, user: test}}]
clusters: [{name: test, cluster: {server: %q, certificate-authority: %q}}]
users: [{name: test, user: {token: %q}}]
`, server, caFile, token)
}

// Get returns the live objects that `kubectl get` finds for args.
func (e *Env) Get(args ...string) Objects {
	e.t.Helper()
	return Parse(e.t, e.Run("kubectl", append([]string{"get", "--output=json"}, args...)...).Stdout)
}

// Await repeats Get until done accepts the objects, and returns them. An object that does not
// exist is left out. After two minutes the test fails, saying what it waited for.
func (e *Env) Await(what string, done func(Objects) bool, args ...string) Objects {
	e.t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); ; time.Sleep(300 * time.Millisecond) {
		objects := e.Get(append([]string{"--ignore-not-found"}, args...)...)
		if done(objects) {
			return objects
		}
		if time.Now().After(deadline) {
			e.t.Fatalf("gave up waiting for %s; kubectl get %s finds %s", what, strings.Join(args, " "), clip(JSON(objects), 4000))
		}
	}
}

// Count is a condition for Await: there are exactly n objects.
func Count(n int) func(Objects) bool {
	return func(objects Objects) bool { return len(objects) == n }
}

// DefineKinds installs a namespaced CRD that admits any content for the kind of each object.
func (e *Env) DefineKinds(objects Objects) {
	e.t.Helper()
	crds := map[string]string{}
	for _, object := range objects {
		group, version, _ := strings.Cut(object.Text("apiVersion"), "/")
		plural := strings.ToLower(object.Kind()) + "s"
		crds[plural+"."+group] = fmt.Sprintf(permissiveCRD, plural, group, object.Kind(), version)
	}
	var manifest strings.Builder
	for _, crd := range crds {
		manifest.WriteString(crd)
	}
	e.WithStdin(manifest.String()).Run("kubectl", "apply", "--filename=-")
	e.AwaitCRDs()
}

// AwaitCRDs waits until the cluster serves every CRD that it stores. `kubectl wait` will
// not do, since it fails on a CRD that has no conditions yet.
func (e *Env) AwaitCRDs() {
	e.t.Helper()
	const states = `--output=jsonpath={range .items[*]}{.metadata.name}={.status.conditions[?(@.type=="Established")].status} {end}`
	for deadline := time.Now().Add(2 * time.Minute); ; time.Sleep(200 * time.Millisecond) {
		result := e.Try("kubectl", "get", "customresourcedefinitions", states)
		if result.Code == 0 && strings.Count(result.Stdout, "=") == strings.Count(result.Stdout, "=True") {
			return
		}
		if time.Now().After(deadline) {
			e.t.Fatalf("not every CRD is established: %s", result)
		}
	}
}

const permissiveCRD = `---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: %[1]s.%[2]s
  annotations: {api-approved.kubernetes.io: "unapproved, for tests"}
spec:
  group: %[2]s
  scope: Namespaced
  names: {plural: %[1]s, kind: %[3]s}
  versions:
  - name: %[4]s
    served: true
    storage: true
    schema:
      openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
`
