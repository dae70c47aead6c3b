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

{{/*
A final step, on a cluster, that keeps each failurePolicy that the chart's own program has set: (list CALL ROLE).
ROLE is initial where the program may write this configuration by name, and otherwise shared.

Fail is the default, so it is left out, and no rollback to this revision can differ from it.
*/}}
{{- define "web-operator.chartpack.ownedPolicies" }}
  {{- $call := first . }}
  {{- $live := lookup $call.object.apiVersion $call.object.kind "" $call.object.metadata.name }}
  {{- $leftOutBefore := dig "metadata" "annotations" "chartpack/left-out" "" $live | splitList " " }}
  {{- $writers := ternary (list "program") (list "program" "person") (eq (last .) "shared") }}
  {{- $source := dict }}
  {{- range (fromJson $call.untouched).webhooks }}{{ $_ := set $source .name .failurePolicy }}{{ end }}
  {{- $current := dict }}
  {{- range $live.webhooks }}{{ $_ := set $current .name .failurePolicy }}{{ end }}

  {{- range $webhook := $call.object.webhooks }}
    {{- if and .failurePolicy (eq (toString .failurePolicy) (get $source .name | toString)) }}
      {{- $path := printf "webhooks[name=%s].failurePolicy" .name }}
      {{- $isWritten := has $path $leftOutBefore }}
      {{- range ($live.metadata).managedFields }}
        {{- $fields := dig "fieldsV1" "f:webhooks" (printf `k:{"name":%q}` $webhook.name) dict . }}
        {{- $isWritten = or $isWritten (and (hasKey $fields "f:failurePolicy") (has (include "web-operator.chartpack.writer" .) $writers)) }}
      {{- end }}
      {{- $policy := get $current .name | default .failurePolicy }}
      {{- if or (not $isWritten) (eq $policy .failurePolicy) }}
        {{- if and (eq (last $) "initial") (eq .failurePolicy "Ignore") }}{{ include "web-operator.chartpack.allowDrift" $call }}{{ end }}
      {{- else if eq $policy "Fail" }}
        {{- $_ := unset . "failurePolicy" }}
        {{- include "web-operator.chartpack.listLeftOut" (list $call.object (list $path)) }}
      {{- else }}
        {{- $_ := set . "failurePolicy" $policy }}
        {{- include "web-operator.chartpack.allowDrift" $call }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}
