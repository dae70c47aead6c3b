{{/*
A step that gives a Secret's new name to a field inside a value, unless the user has changed that: (list CALL (list PATH OLD NEW)).
*/}}
{{- define "<CHARTNAME>.chartpack.replaceText" }}
  {{- $field := dict "object" (first .).object "path" (first (last .)) "how" "read" }}
  {{- include "<CHARTNAME>.chartpack.setPath" $field }}
  {{- if eq (toJson $field.content) (index (last .) 1 | toJson) }}
    {{- include "<CHARTNAME>.chartpack.setPath" (set (set $field "how" "replace") "value" (last (last .))) }}
  {{- end }}
{{- end }}
