{{/*
Notes in the root's ChangedConfig that values change a ConfigMap or Secret. The argument is a map of:

  root, id   as for "object"
  file       its template
  key        names the annotation that its readers gain
  known      the checksums of the content that the source gives it
  data       its override of the data
  varies     whether other values can change it
*/}}
{{- define "<CHARTNAME>.chartpack.checkConfig" }}
  {{- $root := .root }}
  {{- if $root.Values.patches }}{{ include "<CHARTNAME>.chartpack.findPatches" . }}{{ end }}
  {{- if or .data .varies .patches (and $root.AliasEdits (index $root.AliasEdits .id)) }}
    {{- /* The namespace is no change, so measure in the home namespace. */}}
    {{- $home := set (omit $root.Release "") "Namespace" (index $root.Chart.Annotations "chartpack/home-namespace") }}
    {{- $measuring := set (set (omit $root "ChangedConfig") "Release" $home) "Measuring" $root.Release.Namespace }}
    {{- /* Nor are the names that follow the release. */}}
    {{- with $root.SourceNames }}{{ $_ := set $measuring "Names" . }}{{ end }}
    {{- $object := print (include (print $root.Template.BasePath "/" .file) $measuring) "\n" | fromYaml }}
    {{- $checksum := pick $object "binaryData" "data" "stringData" | toJson | sha256sum }}
    {{- if and $object.kind (not (has (trunc 16 $checksum) .known)) }}
      {{- with $root.Names }}
        {{- $_ := set $object "metadata" (print (include (print $root.Template.BasePath "/" $.file) (set $measuring "Names" .)) "\n" | fromYaml).metadata }}
      {{- end }}
      {{- $change := dict "annotation" (print "checksum/" .key) "checksum" $checksum "name" $object.metadata.name }}
      {{- /* A live release keeps the checksum that it has, so its pods do not restart for nothing. */}}
      {{- if and (eq $object.kind "ConfigMap") .data (not .varies) (not .patches) }}{{ $_ := set $change "checksum" (toJson .data | sha256sum) }}{{ end }}
      {{- if $object.immutable }}{{ $_ := set $change "suffix" (print "-" (trunc 10 $checksum)) }}{{ end }}
      {{- $_ := set $root.ChangedConfig .key $change }}
      {{- $_ := set $root.ChangedConfig (printf "%s/%s/%s" (splitList "/" .id | first) $object.kind $object.metadata.name) $change }}
    {{- end }}
  {{- end }}
{{- end }}

{{/*
What the name of an immutable ConfigMap or Secret gains when values change it: (list $ KEY).
*/}}
{{- define "<CHARTNAME>.chartpack.suffix" }}
  {{- with (first .).ChangedConfig }}{{ dig (last $) "suffix" "" . }}{{ end }}
{{- end }}

{{/*
A step that gives the pods a checksum of each changed ConfigMap or Secret that they read: (list CALL ANYTHING).
*/}}
{{- define "<CHARTNAME>.chartpack.followConfig" }}
  {{- $call := first . }}
  {{- $spec := $call.pod.spec }}
  {{- $references := list }}
  {{- range $spec.volumes }}
    {{- $references = concat $references (list (list .configMap "ConfigMap" "name") (list .secret "Secret" "secretName")) }}
    {{- range (.projected).sources }}
      {{- $references = concat $references (list (list .configMap "ConfigMap" "name") (list .secret "Secret" "name")) }}
    {{- end }}
  {{- end }}
  {{- range concat ($spec.initContainers | default list) ($spec.containers | default list) }}
    {{- range concat (.env | default list) (.envFrom | default list) }}
      {{- with or (.valueFrom).configMapKeyRef .configMapRef }}{{ $references = append $references (list . "ConfigMap" "name") }}{{ end }}
      {{- with or (.valueFrom).secretKeyRef .secretRef }}{{ $references = append $references (list . "Secret" "name") }}{{ end }}
    {{- end }}
  {{- end }}

  {{- $namespace := splitList "/" $call.id | first | default (index $call.root.Chart.Annotations "chartpack/home-namespace") }}
  {{- $checksums := dict }}
  {{- range $reference := $references }}
    {{- with $holder := first $reference }}
      {{- with index $call.root.ChangedConfig (printf "%s/%s/%v" $namespace (index $reference 1) (index $holder (last $reference))) }}
        {{- if .suffix }}
          {{- $_ := set $holder (last $reference) (print .name .suffix) }}
        {{- else }}
          {{- $_ := set $checksums .annotation .checksum }}
        {{- end }}
      {{- end }}
    {{- end }}
  {{- end }}
  {{- if $checksums }}
    {{- $_ := set $call.pod "metadata" ($call.pod.metadata | default dict) }}
    {{- include "<CHARTNAME>.chartpack.setTexts" (list $call.pod.metadata "annotations" $checksums) }}
  {{- end }}
{{- end }}
