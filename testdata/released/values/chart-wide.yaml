global:
  imageRegistry: mirror.example.com
  imagePullSecrets: [{name: mirror}]
  tolerations: [{key: shared, operator: Exists}]
  nodeSelector: {pool: general}
  podLabels: {team: retail}
  podAnnotations: {example.com/scrape: "true"}
  priorityClassName: normal
  ofTheParentChart: anything
commonLabels: {cost-center: "0042"}
commonAnnotations: {example.com/owner: retail}
crds:
  enabled: true
  keep: false
  labels: {team: retail}
  annotations: {example.com/owner: platform}
rbac: {create: true, clusterNameSuffix: -second}
features:
  audit: {enabled: false}
  debug: {enabled: true}
variables: {REGION: south, HISTORY: 7}
grace: {seconds: 5}
banner: {text: Sale, color: red}
patches:
  - target: Deployment/*-web
    merge: {spec: {template: {spec: {containers: [{name: web, workingDir: /tmp}]}}}}
  - target: Service/shop-web
    replace: {"spec.ports[name=http].port": 8000}
  - target: Ingress/shop-web
    delete: true
extraObjects:
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: literal}, data: {text: "{{ stays }}"}}
  - |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: {{ .Release.Name }}-templated
