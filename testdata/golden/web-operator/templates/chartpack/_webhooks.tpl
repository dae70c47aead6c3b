{{/*
A step that merges a configuration's values into each of its webhooks: (list CALL VALUES).
*/}}
{{- define "web-operator.chartpack.webhooks" }}
  {{- range $webhook := (first .).object.webhooks }}
    {{- range $field, $value := omit (last $) "enabled" }}
      {{- if $value }}{{ include "web-operator.chartpack.merge" (list $webhook (dict $field $value)) }}{{ end }}
    {{- end }}
  {{- end }}
{{- end }}
