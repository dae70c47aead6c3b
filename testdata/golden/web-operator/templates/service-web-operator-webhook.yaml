{{- define "web-operator.service-web-operator-webhook" }}
apiVersion: v1
kind: Service
metadata:
  name: web-operator-webhook
  namespace: {{ .Release.Namespace | quote }}
  labels:
    app.kubernetes.io/managed-by: {{ .Release.Service | quote }}
    app.kubernetes.io/name: web-operator
    helm.sh/chart: {{ include "web-operator.chartpack.chart" $ }}
  annotations:
    helm.sh/chart: {{ include "web-operator.chartpack.chart" $ }}
spec:
  {{- if and (ne .Values.services.webhook.type nil) (ne .Values.services.webhook.type "ClusterIP") }}
  type: {{ include "web-operator.chartpack.json" .Values.services.webhook.type }}
  {{- end }}
  selector:
    app.kubernetes.io/name: web-operator
    control-plane: controller-manager
  ports:
  - name: https
    port: 443
    targetPort: webhook
{{- end }}

{{- if and .Values.services.webhook.enabled .Values.workloads.controllerManager.service.enabled }}
{{- include "web-operator.chartpack.object" (dict
  "root" $
  "template" "web-operator.service-web-operator-webhook"
  "id" "web-system/Service/web-operator-webhook"
  "texts" (dict
    "metadata.annotations" .Values.services.webhook.annotations
    "metadata.labels" .Values.services.webhook.labels)
  "steps" (list
    (list "web-operator.chartpack.fitServiceType" (ne .Values.services.webhook.type "ClusterIP"))
    (list "web-operator.chartpack.serviceFields" (omit .Values.services.webhook "annotations" "enabled" "ports" "type"))
    (list "web-operator.chartpack.servicePorts" (and .Values.services.webhook.ports (list "services.webhook.ports" .Values.services.webhook.ports)))
    (list "web-operator.chartpack.monitored" (.Values.services.webhook.serviceMonitor).enabled))
  "finalSteps" (list
    (list "web-operator.chartpack.add" (and (.Values.services.webhook.serviceMonitor).enabled (list "web-operator.chartpack.serviceMonitor" .Values.services.webhook.serviceMonitor "web-operator-webhook")))
    (list "web-operator.chartpack.add" (and (.Values.services.webhook.ingress).enabled (list "web-operator.chartpack.ingress" .Values.services.webhook.ingress "web-operator-webhook"))))) }}
{{- end }}
