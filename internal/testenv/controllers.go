package testenv

import "strings"

// controllers are those that a release meets. The ones that fill in endpoints stay off, so that the API
// server has no address to dial, and so do those that would evict pods from a Node without a kubelet.
var controllers = []string{
	"clusterrole-aggregation-controller",
	"daemonset-controller",
	"deployment-controller",
	"garbage-collector-controller",
	"job-controller",
	"namespace-controller",
	"persistentvolume-binder-controller",
	"persistentvolume-protection-controller",
	"persistentvolumeclaim-protection-controller",
	"replicaset-controller",
	"serviceaccount-controller",
	"statefulset-controller",
}

// node gives each DaemonSet one pod. It has no address, and no scheduler binds a pod to it,
// so a deleted pod goes at once instead of waiting for a kubelet.
const node = `{apiVersion: v1, kind: Node, metadata: {name: node, labels: {kubernetes.io/os: linux, kubernetes.io/hostname: node}}}`

// startControllers runs kube-controller-manager against cluster, and returns once ready succeeds.
func (e *Env) startControllers(cluster *Cluster, ready func() error) {
	e.t.Helper()
	e = e.WithCluster(cluster)
	e.WithStdin("---\n"+node).Run("kubectl", "create", "--validate=false", "--filename=-")
	// The server taints a new Node until its kubelet reports.
	e.Run("kubectl", "taint", "node", "node", "node.kubernetes.io/not-ready-")
	e.serve(ready, "kube-controller-manager", "--kubeconfig="+cluster.Kubeconfig,
		"--controllers="+strings.Join(controllers, ","), "--leader-elect=false",
		// Port 0 means that it listens nowhere.
		"--secure-port=0", "--bind-address=127.0.0.1",
		// Deleting a Namespace takes a request for each kind, which the default limit would spread over seconds.
		"--kube-api-qps=200", "--kube-api-burst=400")
}
