{{/*
Prints something when Helm renders for a real cluster, whose capabilities list kinds too.
*/}}
{{- define "<CHARTNAME>.chartpack.onCluster" }}
  {{- if and (not .Measuring) (.Capabilities.APIVersions.Has "v1/Secret") }}true{{ end }}
{{- end }}

{{/*
A step for fields that a controller owns: (list CALL FIELDS), where FIELDS maps each path to
whether the object requires the key. A required key takes the live content; the others are left out.

Helm deletes a field that the previous revision had and this one lacks. So a live object lists in an
annotation what its revision left out, and any other field takes the live content too. That is so
under server-side apply as well, since a template cannot tell how Helm will apply it.
*/}}
{{- define "<CHARTNAME>.chartpack.ownedFields" }}
  {{- $root := (first .).root }}
  {{- $object := (first .).object }}
  {{- $live := lookup $object.apiVersion $object.kind ($object.metadata.namespace | default $root.Release.Namespace) $object.metadata.name }}
  {{- $leftOutBefore := index (($live.metadata).annotations | default dict) "chartpack/left-out" | default "" | splitList " " }}

  {{- $leftOut := list }}
  {{- range $path, $required := last . }}
    {{- $own := dict "object" $object "path" $path "how" "read" }}
    {{- $current := dict "object" $live "path" $path "how" "read" }}
    {{- include "<CHARTNAME>.chartpack.setPath" $own }}
    {{- include "<CHARTNAME>.chartpack.setPath" $current }}
    {{- $plain := and (eq $object.kind "Secret") $object.stringData | default dict }}
    {{- $deletes := not (has $path $leftOutBefore) }}
    {{- $isFilled := not (has (toJson $current.content) (list "null" `""` "[]" `"Cg=="`)) }}
    {{- if and $isFilled (or $required $deletes) (not $own.content) (not (index $plain (toString $own.key))) }}
      {{- include "<CHARTNAME>.chartpack.setPath" (dict "object" $object "path" $path "value" $current.content "how" "replace") }}
      {{- $_ := unset $plain $own.key }}
    {{- else if not $required }}
      {{- $leftOut = append $leftOut $path }}
    {{- end }}
  {{- end }}
  {{- with $leftOut }}
    {{- include "<CHARTNAME>.chartpack.setTexts" (list $object.metadata "annotations" (dict "chartpack/left-out" (join " " .))) }}
  {{- end }}
{{- end }}

{{/*
A step that leaves replicas to an autoscaler: (list CALL ANYTHING).
*/}}
{{- define "<CHARTNAME>.chartpack.autoscaled" }}
  {{- $call := first . }}
  {{- $_ := unset $call.object.spec "replicas" }}
  {{- if include "<CHARTNAME>.chartpack.onCluster" $call.root }}
    {{- include "<CHARTNAME>.chartpack.ownedFields" (list $call (dict "spec.replicas" false)) }}
  {{- end }}
{{- end }}
