apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: filled}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      serviceAccountName: web
      containers:
        - name: web
          image: registry.example.com/web:1.0
          env:
            - {name: KEY, valueFrom: {secretKeyRef: {name: keys, key: encryption-key}}}
            - {name: PASSWORD, valueFrom: {secretKeyRef: {name: mixed, key: password}}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: web, namespace: filled}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: web, namespace: filled}
rules:
  - {apiGroups: [""], resources: [configmaps], verbs: [update]}
  - {apiGroups: [""], resources: [configmaps], verbs: [update], resourceNames: [routes, state]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: web, namespace: filled}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: web}
subjects: [{kind: ServiceAccount, name: web, namespace: filled}]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data, namespace: filled}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
{apiVersion: v1, kind: Secret, metadata: {name: keys, namespace: filled}, stringData: {encryption-key: ""}}
---
{apiVersion: v1, kind: Secret, metadata: {name: tls, namespace: filled}, type: kubernetes.io/tls, data: {tls.crt: "", tls.key: ""}}
---
{apiVersion: v1, kind: Secret, metadata: {name: mixed, namespace: filled}, stringData: {user: web, retired: one, password: ""}}
---
{apiVersion: v1, kind: Secret, metadata: {name: loose, namespace: filled}, stringData: {token: "", fixed: one}}
---
{apiVersion: v1, kind: Secret, metadata: {name: bare, namespace: filled}}
---
{apiVersion: v1, kind: Secret, metadata: {name: logins, namespace: filled}, stringData: {API_KEY: one, OLD_KEY: two}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: routes, namespace: filled}, data: {routes.yaml: ""}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: state, namespace: filled}, data: {leader: none, shards: "1"}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: filled}, data: {level: info, theme: light}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: notes, namespace: filled}}
