{{- define "web-operator.service-web-operator-metrics" }}
apiVersion: v1
kind: Service
metadata:
  name: web-operator-metrics
  namespace: {{ .Release.Namespace | quote }}
  labels:
    app.kubernetes.io/component: metrics
    app.kubernetes.io/managed-by: {{ .Release.Service | quote }}
    app.kubernetes.io/name: web-operator
    helm.sh/chart: {{ include "web-operator.chartpack.chart" $ }}
  annotations:
    helm.sh/chart: {{ include "web-operator.chartpack.chart" $ }}
spec:
  {{- if and (ne .Values.services.metrics.type nil) (ne .Values.services.metrics.type "ClusterIP") }}
  type: {{ include "web-operator.chartpack.json" .Values.services.metrics.type }}
  {{- end }}
  selector:
    app.kubernetes.io/name: web-operator
    control-plane: controller-manager
  ports:
  - name: metrics
    port: 8080
    targetPort: metrics
{{- end }}

{{- if and .Values.services.metrics.enabled .Values.workloads.controllerManager.service.enabled }}
{{- include "web-operator.chartpack.object" (dict
  "root" $
  "template" "web-operator.service-web-operator-metrics"
  "id" "web-system/Service/web-operator-metrics"
  "texts" (dict
    "metadata.annotations" .Values.services.metrics.annotations
    "metadata.labels" .Values.services.metrics.labels)
  "steps" (list
    (list "web-operator.chartpack.fitServiceType" (ne .Values.services.metrics.type "ClusterIP"))
    (list "web-operator.chartpack.serviceFields" (omit .Values.services.metrics "annotations" "enabled" "ports" "type"))
    (list "web-operator.chartpack.servicePorts" (and .Values.services.metrics.ports (list "services.metrics.ports" .Values.services.metrics.ports)))
    (list "web-operator.chartpack.monitored" (.Values.services.metrics.serviceMonitor).enabled))
  "finalSteps" (list
    (list "web-operator.chartpack.add" (and (.Values.services.metrics.serviceMonitor).enabled (list "web-operator.chartpack.serviceMonitor" .Values.services.metrics.serviceMonitor "web-operator-metrics-2")))
    (list "web-operator.chartpack.add" (and (.Values.services.metrics.ingress).enabled (list "web-operator.chartpack.ingress" .Values.services.metrics.ingress "web-operator-metrics"))))) }}
{{- end }}
