{{- define "web-operator.configmap-web-operator-manager-config" }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: web-operator-manager-config-m7f6bgf7h4
  namespace: {{ .Release.Namespace | quote }}
  labels:
    app.kubernetes.io/managed-by: {{ .Release.Service | quote }}
    app.kubernetes.io/name: web-operator
    helm.sh/chart: {{ include "web-operator.chartpack.chart" $ }}
  annotations:
    helm.sh/chart: {{ include "web-operator.chartpack.chart" $ }}
data:
  config.yaml: |
    syncPeriod: 5m
    maxConcurrentReconciles: 4
    accessLogFormat: "{{ "{{" }} .RemoteAddr }} {{ "{{" }} .Method }} {{ "{{" }} .Path }} {{ "{{" }} .Status }}"
# This line keeps the white space above.
{{- end }}

{{- include "web-operator.chartpack.object" (dict
  "root" $
  "template" "web-operator.configmap-web-operator-manager-config"
  "id" "web-system/ConfigMap/web-operator-manager-config-m7f6bgf7h4"
  "texts" (dict
    "data" .Values.configMaps.managerConfig.data)
  "steps" (list
    (list "web-operator.chartpack.files" (and .Values.configMaps.managerConfig.files (list "configMaps.managerConfig.files" .Values.configMaps.managerConfig.files))))
  "finalSteps" (list
    (list "web-operator.chartpack.ownedKeys" (and (include "web-operator.chartpack.onCluster" $) (dict "keys" (dict "config.yaml" "shared")))))) }}
