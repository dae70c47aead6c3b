{{- define "web-operator.servicemonitor-web-operator-metrics" }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: web-operator-metrics
  namespace: {{ .Release.Namespace | quote }}
  labels:
    app.kubernetes.io/managed-by: {{ .Release.Service | quote }}
    app.kubernetes.io/name: web-operator
    helm.sh/chart: {{ include "web-operator.chartpack.chart" $ }}
  annotations:
    helm.sh/chart: {{ include "web-operator.chartpack.chart" $ }}
spec:
  selector:
    matchLabels:
      app.kubernetes.io/component: metrics
      app.kubernetes.io/name: web-operator
  endpoints:
  - interval: 30s
    port: metrics
{{- end }}

{{- if and .Values.features.monitoring.enabled .Values.monitors.metrics.enabled }}
{{- include "web-operator.chartpack.object" (dict
  "root" $
  "template" "web-operator.servicemonitor-web-operator-metrics"
  "id" "web-system/ServiceMonitor.monitoring.coreos.com/web-operator-metrics"
  "texts" (dict
    "metadata.labels" .Values.monitors.metrics.labels
    "metadata.annotations" .Values.monitors.metrics.annotations)
  "steps" (list
    (list "web-operator.chartpack.scrape" (and .Values.monitors.metrics.interval (dict "interval" .Values.monitors.metrics.interval)))
    (list "web-operator.chartpack.scrape" (pick .Values.monitors.metrics "authorization" "basicAuth" "honorLabels" "metricRelabelings" "params" "path" "relabelings" "scheme" "scrapeTimeout" "tlsConfig")))) }}
{{- end }}
