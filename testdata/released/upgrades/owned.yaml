apiVersion: apps/v1
kind: Deployment
metadata: {name: by-hpa, namespace: owned}
spec:
  replicas: 2
  selector: {matchLabels: {app: by-hpa}}
  template:
    metadata: {labels: {app: by-hpa}}
    spec:
      containers: [{name: app, image: "registry.example.com/app:1.0", env: [{name: TOKEN, valueFrom: {secretKeyRef: {name: opaque, key: named}}}]}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: by-keda, namespace: owned}
spec:
  replicas: 2
  selector: {matchLabels: {app: by-keda}}
  template:
    metadata: {labels: {app: by-keda}}
    spec:
      containers: [{name: app, image: "registry.example.com/app:1.0", env: [{name: TOKEN, valueFrom: {secretKeyRef: {name: opaque, key: named}}}]}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: by-switch, namespace: owned}
spec:
  replicas: 2
  selector: {matchLabels: {app: by-switch}}
  template:
    metadata: {labels: {app: by-switch}}
    spec:
      containers: [{name: app, image: "registry.example.com/app:1.0", env: [{name: TOKEN, valueFrom: {secretKeyRef: {name: opaque, key: named}}}]}]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: by-hpa, namespace: owned}
spec: {maxReplicas: 20, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: by-hpa}}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: by-keda, namespace: owned}
spec: {scaleTargetRef: {name: by-keda}}
---
apiVersion: v1
kind: Secret
metadata: {name: opaque, namespace: owned}
data: {tls.crt: "", named: "", fixed: eA==}
---
apiVersion: v1
kind: Secret
metadata: {name: plain, namespace: owned}
stringData: {token: ""}
---
apiVersion: v1
kind: Secret
metadata: {name: tls, namespace: owned}
type: kubernetes.io/tls
stringData: {tls.crt: "", tls.key: ""}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: owned}
aggregationRule: {clusterRoleSelectors: [{matchLabels: {example.com/aggregate: "true"}}]}
rules: []
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: owned}
webhooks:
  - {name: a.example.com, admissionReviewVersions: [v1], sideEffects: None, clientConfig: {caBundle: Cg==, service: {name: hooks, namespace: owned}}}
  - {name: b.example.com, admissionReviewVersions: [v1], sideEffects: None, clientConfig: {caBundle: "", service: {name: hooks, namespace: owned}}}
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1.metrics.example.com}
spec: {group: metrics.example.com, version: v1, groupPriorityMinimum: 100, versionPriority: 100, caBundle: Cg==, service: {name: hooks, namespace: owned}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
  conversion:
    strategy: Webhook
    webhook:
      conversionReviewVersions: [v1]
      clientConfig: {caBundle: "", service: {name: hooks, namespace: owned}}
