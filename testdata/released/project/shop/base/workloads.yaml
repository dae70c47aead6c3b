apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 2
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1}}
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      serviceAccountName: web
      securityContext: {runAsNonRoot: true, fsGroup: 2000}
      initContainers:
        - {name: prepare, image: "busybox:1.36"}
      containers:
        - name: web
          image: web
          args: [--listen=:8080, --namespace=shop]
          env:
            - {name: LOG_LEVEL, value: info}
            - {name: DATABASE, value: shop-db.shop.svc}
            - {name: RELATED_IMAGE_WORKER, value: "registry.example.com/shop/worker:1.0"}
          envFrom:
            - configMapRef: {name: settings}
            - secretRef: {name: session}
          ports: [{name: http, containerPort: 8080}]
          resources: {requests: {cpu: 100m}, limits: {memory: 128Mi}}
          securityContext: {readOnlyRootFilesystem: true}
          volumeMounts: [{name: uploads, mountPath: /uploads}]
      volumes:
        - {name: uploads, persistentVolumeClaim: {claimName: uploads}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  serviceName: db
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec:
      terminationGracePeriodSeconds: 60
      containers:
        - name: db
          image: registry.example.com/shop/db:16
          args: [--fsync]
          envFrom: [{secretRef: {name: database}}]
          ports: [{name: sql, containerPort: 5432}]
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  selector: {matchLabels: {app: agent}}
  template:
    metadata: {labels: {app: agent}}
    spec:
      containers:
        - name: agent
          image: registry.example.com/shop/agent:1.0
          env: [{name: REGION, value: "${REGION:=north}"}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: migrate}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: migrate, image: web}]
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: report}
spec:
  schedule: 0 3 * * *
  successfulJobsHistoryLimit: ${HISTORY:=3}
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: Never
          containers: [{name: report, image: web}]
