clusterName: east
replicaCount: 3
image: {registry: mirror.example.org, tag: "1.10"}
logLevel: debug
port: 9000
peers: [a, b]
extraArgs: [--dry-run]
extraEnv: [{name: TZ, value: UTC}]
resources: {limits: {memory: 1Gi}}
queue: {retries: 9}
exporter: {enabled: true, interval: 5s}
service: {port: 8000, headless: true}
ingress: {enabled: true}
