workloads:
  front:
    replicas: 3
    strategy: {rollingUpdate: {maxUnavailable: 0}}
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms: [{matchExpressions: [{key: disk, operator: In, values: [ssd]}]}]
    topologySpreadConstraints:
      - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway, labelSelector: {matchLabels: {app: web}}}
    podSecurityContext: {runAsUser: 1000}
    imagePullSecrets: [{name: shop}]
    tolerations: [{key: web, operator: Exists}]
    nodeSelector: {pool: web}
    podAnnotations: {example.com/trace: "on"}
    podLabels: {tier: front, app: ignored}
    priorityClassName: high
    podDisruptionBudget: {enabled: true, maxUnavailable: 50%}
    containers:
      prepare:
        image: {digest: "sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"}
      web:
        image: {registry: other.example.com, repository: fork/web, tag: "1.10", pullPolicy: Always}
        resources: {limits: {cpu: 1}}
        securityContext: {allowPrivilegeEscalation: false}
        extraArgs: [--verbose]
        envFrom: [{configMapRef: {name: extra}}]
        env:
          LOG_LEVEL: warn
          WORKERS: 4
          TOKEN: {secretKeyRef: {name: api, key: token}}
        ports: {http: 8081, profiling: 6060}
        mounts:
          cache: {mountPath: /cache, emptyDir: {}}
          uploads: {mountPath: /srv/uploads}
  db:
    strategy: {type: RollingUpdate, rollingUpdate: {partition: 1}}
    podDisruptionBudget: {minAvailable: 2}
    autoscaling: {enabled: true, minReplicas: 2, maxReplicas: 4, targetCPUUtilizationPercentage: 70, targetMemoryUtilizationPercentage: 80}
    service: {enabled: true, type: NodePort, annotations: {example.com/internal: "true"}}
    containers:
      db: {args: [--no-fsync]}
  agent:
    service: {enabled: true}
  migrate:
    containers:
      migrate: {extraArgs: [--all]}
  report: {schedule: 30 4 * * 1, suspend: true}
