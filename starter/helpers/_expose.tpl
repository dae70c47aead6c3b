{{/*
Moves the images of the containers at or below NODE to global.imageRegistry: (list $ NODE).
*/}}
{{- define "<CHARTNAME>.chartpack.mirrorImagesIn" }}
  {{- $node := last . }}
  {{- with $registry := (first .).Values.global.imageRegistry }}
    {{- if and (kindIs "map" $node) (kindIs "string" $node.image) (not (hasPrefix (print (trimSuffix "/" $registry) "/") $node.image)) }}
      {{- $_ := set $node "image" (include "<CHARTNAME>.chartpack.image" (list (first $) dict $node.image) | printf "[%s]" | fromJsonArray | first) }}
    {{- end }}
    {{- if or (kindIs "map" $node) (kindIs "slice" $node) }}
      {{- range $node }}{{ include "<CHARTNAME>.chartpack.mirrorImagesIn" (list (first $) .) }}{{ end }}
    {{- end }}
  {{- end }}
{{- end }}

{{/*
A step that does so for exposed fields: (list CALL PATHS).
*/}}
{{- define "<CHARTNAME>.chartpack.mirrorExposed" }}
  {{- range last . }}
    {{- $field := dict "object" (first $).object "path" . "how" "read" }}
    {{- include "<CHARTNAME>.chartpack.setPath" $field }}
    {{- include "<CHARTNAME>.chartpack.mirrorImagesIn" (list (first $).root $field.content) }}
  {{- end }}
{{- end }}

{{/*
A step that gives pods the labels that selectors rely on, whatever exposed values did to them: (list CALL LABELS).
*/}}
{{- define "<CHARTNAME>.chartpack.keepSelected" }}
  {{- $pod := (first .).pod }}
  {{- $_ := set $pod "metadata" ($pod.metadata | default dict) }}
  {{- include "<CHARTNAME>.chartpack.setTexts" (list $pod.metadata "labels" (omit (last .) "")) }}
  {{- include "<CHARTNAME>.chartpack.setTexts" (list $pod.metadata "labels" ((first .).object.spec.selector).matchLabels) }}
{{- end }}
