{{/*
A step that merges a configuration's values into each of its webhooks: (list CALL VALUES).
*/}}
{{- define "<CHARTNAME>.chartpack.webhooks" }}
  {{- range $webhook := (first .).object.webhooks }}
    {{- range $field, $value := omit (last $) "enabled" }}
      {{- if $value }}{{ include "<CHARTNAME>.chartpack.merge" (list $webhook (dict $field $value)) }}{{ end }}
    {{- end }}
  {{- end }}
{{- end }}
