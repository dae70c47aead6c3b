{{/*
A step that sets fields of each endpoint of a ServiceMonitor or PodMonitor: (list CALL FIELDS). Maps merge, and lists are replaced.
*/}}
{{- define "web-operator.chartpack.scrape" }}
  {{- $spec := (first .).object.spec }}
  {{- range $name, $value := last . }}
    {{- if not (has (toJson $value) (list "null" `""`)) }}
      {{- range or $spec.endpoints $spec.podMetricsEndpoints }}{{ include "web-operator.chartpack.merge" (list . (dict $name $value)) }}{{ end }}
    {{- end }}
  {{- end }}
{{- end }}
