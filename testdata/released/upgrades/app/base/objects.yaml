apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
        - name: web
          image: registry.example.com/app/web:1.0
          args: [--port=80]
          env: [{name: RELATED_IMAGE_WORKER, value: "registry.example.com/app/worker:1.0"}]
          envFrom: [{configMapRef: {name: settings}}]
          ports: [{name: http, containerPort: 80}]
          resources: {requests: {cpu: 100m}, limits: {memory: 128Mi}}
        - {name: proxy, image: "registry.example.com/app/proxy:1.0", args: [--quiet]}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {region: "${REGION:=north}"}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: api}
spec:
  selector: {matchLabels: {app: api}}
  template:
    metadata: {labels: {app: api}}
    spec:
      containers: [{name: api, image: "registry.example.com/app/api:1.0"}]
---
{apiVersion: v1, kind: Service, metadata: {name: api}, spec: {selector: {app: api}, ports: [{port: 80}]}}
---
{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: api}, spec: {minAvailable: 1, selector: {matchLabels: {app: api}}}}
---
{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: api}, spec: {minReplicas: 2, maxReplicas: 5, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: api}}}
