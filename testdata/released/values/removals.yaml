crds: {enabled: false}
rbac: {create: false}
serviceAccounts:
  web: {create: false, name: existing}
secrets:
  database: {create: false}
configMaps:
  settings: {data: {theme: null}}
workloads:
  front:
    replicas: 0
    strategy: {type: Recreate}
    podSecurityContext: {fsGroup: null}
    containers:
      web:
        resources: {limits: null}
        securityContext: {readOnlyRootFilesystem: false}
        env: {LOG_LEVEL: null}
  db:
    podDisruptionBudget: {enabled: false}
    containers:
      db: {args: null}
