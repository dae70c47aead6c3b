{{/*
Drops the source's content at the paths of a workload's unset, at those of its containers', and
the fixed ids that OpenShift refuses. What the user set there stays. The argument is CALL.
*/}}
{{- define "<CHARTNAME>.chartpack.unsetInWorkload" }}
  {{- $call := . }}
  {{- $root := .root }}
  {{- if not $root.Defaults }}{{ $_ := set $root "Defaults" (include "<CHARTNAME>.chartpack.defaults" $root | fromJson) }}{{ end }}
  {{- $own := dict "values" (deepCopy .values) }}
  {{- include "<CHARTNAME>.chartpack.withoutDefaults" (list $own "values" (index $root.Defaults.workloads .key)) }}
  {{- $own = $own.values | default dict }}

  {{- $paths := .values.unset | default list }}
  {{- range $name, $values := .values.containers }}
    {{- range $values.unset }}{{ $paths = append $paths (print "containers." $name "." .) }}{{ end }}
  {{- end }}
  {{- $dropped := list }}
  {{- $known := (index $root.Defaults.workloads .key).containers | default dict }}
  {{- range $paths }}
    {{- $parts := splitn "." 3 . }}
    {{- if eq $parts._0 "containers" }}
      {{- if not (hasKey $known $parts._1) }}
        {{- fail (printf "workloads.%s.unset has %s, but there is no such container; use one of %s" $call.key . (keys $known | sortAlpha | toJson)) }}
      {{- end }}
      {{- if not $parts._2 }}{{ $dropped = append $dropped $parts._1 }}{{ $paths = without $paths . }}{{ end }}
    {{- end }}
  {{- end }}
  {{- range $dropped }}
    {{- include "<CHARTNAME>.chartpack.setNamed" (list $call.pod.spec "initContainers" . nil) }}
    {{- include "<CHARTNAME>.chartpack.setNamed" (list $call.pod.spec "containers" . nil) }}
  {{- end }}
  {{- if not .pod.spec.containers }}
    {{- fail (printf "workloads.%s.unset leaves the pod without containers; keep one, or set its enabled to false" .key) }}
  {{- end }}
  {{- $containers := dict }}
  {{- range concat (.pod.spec.initContainers | default list) .pod.spec.containers }}
    {{- $_ := set $containers (.name | default "user-container") . }}
  {{- end }}
  {{- if .openshift }}
    {{- range list "runAsUser" "runAsGroup" "fsGroup" }}{{ $paths = append $paths (print "podSecurityContext." .) }}{{ end }}
    {{- range $name, $_ := $containers }}
      {{- range list "runAsUser" "runAsGroup" }}{{ $paths = append $paths (print "containers." $name ".securityContext." .) }}{{ end }}
    {{- end }}
  {{- end }}

  {{- $selected := dict }}
  {{- range $call.selected }}
    {{- if hasKey (($call.pod.metadata).labels | default dict) . }}{{ $_ := set $selected . (index $call.pod.metadata.labels .) }}{{ end }}
  {{- end }}
  {{- $strategy := ternary "strategy" "updateStrategy" (not (has $call.object.kind (list "DaemonSet" "StatefulSet"))) }}
  {{- range $paths }}
    {{- $parts := splitn "." 2 . }}
    {{- $place := dict }}
    {{- $settings := $own }}
    {{- if eq $parts._0 "containers" }}
      {{- $name := splitn "." 3 . }}
      {{- $parts = splitn "." 2 (toString $name._2) }}
      {{- $settings = index ($own.containers | default dict) (toString $name._1) | default dict }}
      {{- $_ := set $place "holder" (index $containers (toString $name._1) | default dict) }}
    {{- else if has $parts._0 (list "podLabels" "podAnnotations") }}
      {{- $_ := set $place "holder" ($call.pod.metadata | default dict) }}
    {{- else if has $parts._0 (list "labels" "annotations") }}
      {{- $_ := set $place "holder" $call.object.metadata }}
    {{- else }}
      {{- include "<CHARTNAME>.chartpack.findHolder" (list $call $place $parts._0) }}
    {{- end }}
    {{- $renamed := dict "podLabels" "labels" "podAnnotations" "annotations" "podSecurityContext" "securityContext" "mounts" "volumeMounts" "strategy" $strategy }}
    {{- $field := get $renamed $parts._0 | default $parts._0 }}
    {{- include "<CHARTNAME>.chartpack.dropPath" (list $place.holder (list $field $parts._1 | compact | join ".")) }}
    {{- /* The manifest had the user's settings merged in already. */}}
    {{- with pick (pick $settings $parts._0) "affinity" "args" "podSecurityContext" "replicas" "resources" "schedule" "securityContext" "strategy" "suspend" "topologySpreadConstraints" }}
      {{- include "<CHARTNAME>.chartpack.merge" (list $place.holder (dict $field (index . $parts._0))) }}
    {{- end }}
  {{- end }}
  {{- with $selected }}{{ include "<CHARTNAME>.chartpack.setTexts" (list $call.pod.metadata "labels" .) }}{{ end }}
{{- end }}

{{/*
Removes from PARENT's KEY what equals DEFAULT: (list PARENT KEY DEFAULT).
*/}}
{{- define "<CHARTNAME>.chartpack.withoutDefaults" }}
  {{- $value := index (first .) (index . 1) }}
  {{- if and (kindIs "map" $value) (kindIs "map" (last .)) }}
    {{- range $key, $default := last . }}{{ include "<CHARTNAME>.chartpack.withoutDefaults" (list $value $key $default) }}{{ end }}
    {{- if not $value }}{{ $_ := unset (first .) (index . 1) }}{{ end }}
  {{- else if eq (toJson $value) (toJson (last .)) }}
    {{- $_ := unset (first .) (index . 1) }}
  {{- end }}
{{- end }}

{{/*
Removes what a dotted path leads to: (list MAP PATH). A list's item goes by its name, and a last key may have dots.
*/}}
{{- define "<CHARTNAME>.chartpack.dropPath" }}
  {{- $holder := first . }}
  {{- $parts := splitn "." 2 (last .) }}
  {{- $child := index $holder $parts._0 }}
  {{- if hasKey $holder (last .) }}
    {{- $_ := unset $holder (last .) }}
  {{- else if and $parts._1 (kindIs "map" $child) }}
    {{- include "<CHARTNAME>.chartpack.dropPath" (list $child $parts._1) }}
    {{- if not $child }}{{ $_ := unset $holder $parts._0 }}{{ end }}
  {{- else if and $parts._1 (kindIs "slice" $child) }}
    {{- $items := list }}
    {{- range $child }}
      {{- $name := and (kindIs "map" .) .name | toString }}
      {{- if hasPrefix (print $name ".") $parts._1 }}{{ include "<CHARTNAME>.chartpack.dropPath" (list . (trimPrefix (print $name ".") $parts._1)) }}{{ end }}
      {{- if ne $name $parts._1 }}{{ $items = append $items . }}{{ end }}
    {{- end }}
    {{- if $items }}{{ $_ := set $holder $parts._0 $items }}{{ else }}{{ $_ := unset $holder $parts._0 }}{{ end }}
  {{- end }}
{{- end }}
