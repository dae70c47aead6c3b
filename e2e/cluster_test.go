//go:build e2e

package e2e

import (
	"testing"

	"github.com/chartpack/chartpack/internal/testenv"
)

const controlledObjects = `
apiVersion: v1
kind: Namespace
metadata: {name: shop}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: app}]}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db, namespace: shop}
spec:
  selector: {matchLabels: {app: db}}
  template: {metadata: {labels: {app: db}}, spec: {containers: [{name: app, image: app}]}}
  volumeClaimTemplates:
  - metadata: {name: data}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent, namespace: shop}
spec:
  selector: {matchLabels: {app: agent}}
  template: {metadata: {labels: {app: agent}}, spec: {containers: [{name: app, image: app}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: seed, namespace: shop}
spec:
  template: {metadata: {labels: {app: seed}}, spec: {restartPolicy: Never, containers: [{name: app, image: app}]}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: whole}
aggregationRule: {clusterRoleSelectors: [{matchLabels: {part-of: whole}}]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: part, labels: {part-of: whole}}
rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]
---
apiVersion: v1
kind: Service
metadata: {name: web, namespace: shop}
spec: {selector: {app: web}, ports: [{port: 443}]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: web}
webhooks:
- name: configmaps.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  clientConfig: {service: {name: web, namespace: shop}}
  rules: [{apiGroups: [""], apiVersions: [v1], resources: [configmaps], operations: [CREATE]}]
`

// A test of a release's life proves nothing if these controllers and webhooks are silently off.
func TestTheClusterRunsControllersAndWebhooksOnRequest(t *testing.T) {
	t.Parallel()
	env := testenv.New(t).WithCluster(testenv.StartCluster(t, testenv.WithControllers, testenv.WithWebhooks))
	env.WithStdin(controlledObjects).Run("kubectl", "create", "--filename=-")

	env.Await("the default ServiceAccount", testenv.Count(1), "--namespace=shop", "serviceaccount/default")
	for app, pods := range map[string]int{"web": 2, "db": 1, "agent": 1, "seed": 1} {
		env.Await("the pods of "+app, testenv.Count(pods), "--namespace=shop", "pods", "--selector=app="+app)
	}
	env.Await("aggregated rules", func(roles testenv.Objects) bool { return len(roles[0].List("rules")) == 1 }, "clusterrole/whole")

	env.Fail(`failed calling webhook "configmaps.example.com"`, "kubectl", "create", "configmap", "refused", "--namespace=shop")
	if endpoints := env.Get("--namespace=shop", "endpoints,endpointslices"); len(endpoints) > 0 {
		t.Errorf("the server could dial %v", endpoints.IDs())
	}

	env.Run("kubectl", "delete", "--namespace=shop", "deployment/web", "--wait=false")
	env.Await("garbage collection", testenv.Count(0), "--namespace=shop", "replicasets,pods", "--selector=app=web")

	// The claim's finalizer keeps the Namespace until the controller that protects claims removes it.
	env.Await("the StatefulSet's claim", testenv.Count(1), "--namespace=shop", "persistentvolumeclaim/data-db-0")
	env.Run("kubectl", "delete", "namespace/shop", "--wait=false")
	env.Await("the Namespace to go", testenv.Count(0), "namespace/shop")
}
