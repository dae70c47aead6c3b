{{- /* The definition is in charts/crds/templates/, which Helm does not store with the release. */}}
{{- if .Values.crds.enabled }}
{{- include "web-operator.chartpack.object" (dict
  "root" $
  "template" "web-operator.customresourcedefinition-websites.web.example.com"
  "texts" (dict
    "metadata.labels" .Values.crds.labels
    "metadata.annotations" .Values.crds.annotations)) }}
{{- end }}
