{{/*
Prints something when Helm renders for a real cluster, whose capabilities list kinds too. So does Argo CD.
*/}}
{{- define "<CHARTNAME>.chartpack.onCluster" }}
  {{- if and (not .Measuring) (.Capabilities.APIVersions.Has "v1/Secret") }}true{{ end }}
{{- end }}

{{/*
A step for fields that a controller owns, and the template leaves out: (list CALL PATHS).

Helm deletes a field that the previous revision had and this one lacks. So a live object lists in an
annotation what its revision left out, and any other field takes the live content. That is so under
server-side apply as well, since a template cannot tell how Helm will apply it.
*/}}
{{- define "<CHARTNAME>.chartpack.ownedFields" }}
  {{- $call := first . }}
  {{- $object := $call.object }}
  {{- $live := lookup $object.apiVersion $object.kind ($object.metadata.namespace | default $call.root.Release.Namespace) $object.metadata.name }}
  {{- $leftOutBefore := dig "metadata" "annotations" "chartpack/left-out" "" $live | splitList " " }}

  {{- range $path := last . }}
    {{- $own := dict "object" $object "path" $path "how" "read" }}
    {{- $current := dict "object" $live "path" $path "how" "read" }}
    {{- include "<CHARTNAME>.chartpack.setPath" $own }}
    {{- include "<CHARTNAME>.chartpack.setPath" $current }}
    {{- $isFilled := not (has (toJson $current.content) (list "null" `""` "[]" `"Cg=="`)) }}
    {{- if and (not $own.content) $isFilled (not (has $path $leftOutBefore)) }}
      {{- include "<CHARTNAME>.chartpack.setPath" (dict "object" $object "path" $path "value" $current.content "how" "replace") }}
      {{- include "<CHARTNAME>.chartpack.allowDrift" $call }}
    {{- else }}
      {{- /* Content that a value gave is listed too, so that it goes with the value. */}}
      {{- include "<CHARTNAME>.chartpack.listLeftOut" (list $object (list $path)) }}
    {{- end }}
  {{- end }}
{{- end }}

{{/*
A step that leaves replicas to an autoscaler: (list CALL ANYTHING).
*/}}
{{- define "<CHARTNAME>.chartpack.autoscaled" }}
  {{- $call := first . }}
  {{- $_ := unset $call.object.spec "replicas" }}
  {{- if include "<CHARTNAME>.chartpack.onCluster" $call.root }}
    {{- include "<CHARTNAME>.chartpack.ownedFields" (list $call (list "spec.replicas")) }}
  {{- end }}
{{- end }}

{{/*
Tells the next revision that this one leaves those fields out: (list OBJECT PATHS).
*/}}
{{- define "<CHARTNAME>.chartpack.listLeftOut" }}
  {{- $metadata := (first .).metadata }}
  {{- with last . }}
    {{- $paths := print (get ($metadata.annotations | default dict) "chartpack/left-out") " " (join " " .) | trim }}
    {{- include "<CHARTNAME>.chartpack.setTexts" (list $metadata "annotations" (dict "chartpack/left-out" $paths)) }}
  {{- end }}
{{- end }}

{{/*
Keeps Flux from enforcing an object whose manifest has a field that a controller writes. The argument has root and object.
*/}}
{{- define "<CHARTNAME>.chartpack.allowDrift" }}
  {{- if .root.Capabilities.APIVersions.Has "helm.toolkit.fluxcd.io/v2" }}
    {{- include "<CHARTNAME>.chartpack.setTexts" (list .object.metadata "annotations" (dict "helm.toolkit.fluxcd.io/driftDetection" "disabled")) }}
  {{- end }}
{{- end }}
