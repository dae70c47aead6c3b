# -- The cluster's name in each message. It has no default.
clusterName: ""

# -- How many servers run.
replicaCount: <SOURCE>

image:
  registry: <SOURCE>
  repository: <SOURCE>
  # -- The default is the chart's appVersion.
  tag: ""

nameOverride: ""
fullnameOverride: ""

# -- debug, info or error.
logLevel: <SOURCE>
port: <SOURCE>
verbose: false
# -- Brokers to connect to.
peers: []
gates:
  - {name: Batching, enabled: true}
extraArgs: []
extraEnv: []
podAnnotations: {}
resources: <SOURCE>
queue: <SOURCE>
livenessProbe:
  periodSeconds: 10
# -- Salts the hashes of messages.
salt: ""

exporter:
  enabled: false
  image: registry.example.com/acme/exporter:1.0.0
  interval: 30s

service:
  type: ClusterIP
  port: 80
  nodePort:
  headless: false

serviceAccount:
  create: true
  name: ""

rbac:
  # -- Read only the release's namespace.
  namespaced: false

ingress:
  enabled: false
  host: relay.example.com

# Nothing reads this any more.
leftover: 1
