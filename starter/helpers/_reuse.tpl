{{/*
helm upgrade --reuse-values puts the previous chart's defaults in the place of this one's. This brings
the values up to date, or fails where that takes a guess. The argument is a map of:

  root         the chart's context
  defaults     this chart's defaults, as JSON
  fingerprint  their key under chartpackDefaults
  collections  the groups whose keys stand for objects, which come and go

Each other key under chartpackDefaults has a hash of every default of an earlier chart. A hash that
starts with ~ marks a default that is nobody's choice, such as an empty one.
*/}}
{{- define "<CHARTNAME>.chartpack.reuseValues" }}
  {{- $earlier := omit (.root.Values.chartpackDefaults | default dict) .fingerprint | values | join " " }}
  {{- $state := dict "earlier" $earlier "collections" .collections "unsure" list "kept" list }}
  {{- include "<CHARTNAME>.chartpack.updateValues" (list $state .root.Values (fromJson .defaults) "" false) }}
  {{- $_ := set .root "KeptValues" $state.kept }}
  {{- with $state.unsure }}
    {{- $problem := printf "--reuse-values cannot tell whether you chose %s, or whether that is the default of an earlier %s" (join ", " .) $.root.Chart.Name }}
    {{- fail (print $problem "; upgrade with --reset-then-reuse-values, which keeps just the values that you set") }}
  {{- end }}
{{- end }}

{{/*
Updates one map: (list STATE VALUES DEFAULTS PATH REPLACE). REPLACE lets every earlier default give way.
*/}}
{{- define "<CHARTNAME>.chartpack.updateValues" }}
  {{- $state := first . }}
  {{- $values := index . 1 }}
  {{- $defaults := index . 2 }}
  {{- $above := index . 3 }}
  {{- $replace := last . }}
  {{- /* An object that came or went takes its values along. */}}
  {{- if and (hasKey $values "enabled") (ne (toJson $values.enabled) (toJson $defaults.enabled)) }}
    {{- $replace = or $replace (contains (include "<CHARTNAME>.chartpack.hashValue" (list (print $above "enabled") $values.enabled) | print "~") $state.earlier) }}
    {{- if and (not $state.earlier) (include "<CHARTNAME>.chartpack.isOutdatedSwitch" (list $above $values $defaults)) }}
      {{- range keys $values }}{{ $_ := unset $values . }}{{ end }}
    {{- end }}
  {{- end }}

  {{- $keys := omit $defaults "" }}
  {{- if not (or (has $above $state.collections) (regexMatch `^workloads\.[^.]+\.containers\.$` $above)) }}
    {{- range $key, $_ := $values }}{{ $_ := set $keys $key true }}{{ end }}
  {{- end }}
  {{- range $key, $_ := $keys }}
    {{- $path := print $above $key }}
    {{- $value := index $values $key }}
    {{- $default := index $defaults $key }}
    {{- if or (kindIs "map" $value) (and (kindIs "map" $default) (not (hasKey $values $key))) }}
      {{- $value = $value | default dict }}
      {{- include "<CHARTNAME>.chartpack.updateValues" (list $state $value (ternary $default dict (kindIs "map" $default)) (print $path ".") $replace) }}
      {{- $_ := set $values $key (ternary $value $default (or (kindIs "map" $default) (not (empty $value)))) }}
      {{- if and (not $value) (not (hasKey $defaults $key)) }}{{ $_ := unset $values $key }}{{ end }}
    {{- else if not (hasKey $values $key) }}
      {{- /* If the earlier chart had this default too, the user removed it. */}}
      {{- if not (regexMatch (include "<CHARTNAME>.chartpack.hashValue" (list $path $default) | print "(^| )") $state.earlier) }}
        {{- $_ := set $values $key $default }}
      {{- end }}
    {{- else if ne (toJson $value) (toJson $default) }}
      {{- $hash := include "<CHARTNAME>.chartpack.hashValue" (list $path $value) }}
      {{- $isBlank := has (toJson $value) (list `""` "[]" "null") }}
      {{- $verdict := "chosen" }}
      {{- if $state.earlier }}
        {{- if contains $hash $state.earlier }}{{ $verdict = ternary "outdated" "unsure" (or $replace (contains (print "~" $hash) $state.earlier)) }}{{ end }}
      {{- /* Charts before chartpackDefaults left no record. What decides which program runs must not lag behind. */}}
      {{- else if regexMatch `^workloads\..*\.(args|image\.registry|image\.repository)$` $path }}
        {{- if or $default (not $isBlank) }}{{ $verdict = "unsure" }}{{ end }}
      {{- else if and $default (not (kindIs "invalid" $value)) }}
        {{- $verdict = ternary "outdated" "kept" $isBlank }}
      {{- end }}

      {{- if eq $verdict "outdated" }}
        {{- if hasKey $defaults $key }}{{ $_ := set $values $key $default }}{{ else }}{{ $_ := unset $values $key }}{{ end }}
      {{- else if ne $verdict "chosen" }}
        {{- $_ := set $state $verdict (append (index $state $verdict) $path) }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}

{{/*
(list PATH VALUE)
*/}}
{{- define "<CHARTNAME>.chartpack.hashValue" }}
  {{- print (first .) "=" (toJson (last .)) | sha256sum | trunc 8 }}
{{- end }}

{{/*
Prints something for a workload's switch, from a chart that left no record, if the source has
since gained or lost its object: (list PATH VALUES DEFAULTS). The other keys show which it was.
*/}}
{{- define "<CHARTNAME>.chartpack.isOutdatedSwitch" }}
  {{- $values := index . 1 }}
  {{- $governs := (last .).enabled }}
  {{- $switch := regexReplaceAll `^workloads\.[^.]+\.(\w+)\.$` (first .) "${1}" }}
  {{- $offered := or (hasKey $values "type") (hasKey $values "targetCPUUtilizationPercentage") }}
  {{- if eq $switch "podDisruptionBudget" }}
    {{- if and $governs (not $values.minAvailable) (not $values.maxUnavailable) }}true{{ end }}
  {{- else if has $switch (list "service" "autoscaling") }}
    {{- if ternary $offered (and $values.enabled (not $offered)) (not (empty $governs)) }}true{{ end }}
  {{- end }}
{{- end }}
