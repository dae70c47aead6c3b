{{/*
A step that sets fields of each endpoint of a ServiceMonitor or PodMonitor: (list CALL FIELDS). Maps merge, and lists are replaced.
*/}}
{{- define "web-operator.chartpack.scrape" }}
  {{- $spec := (first .).object.spec }}
  {{- range $name, $value := last . }}
    {{- if not (has (toJson $value) (list "null" `""`)) }}
      {{- range or $spec.endpoints $spec.podMetricsEndpoints }}{{ include "web-operator.chartpack.merge" (list . (dict $name $value)) }}{{ end }}
    {{- end }}
  {{- end }}
{{- end }}

{{/*
A step that moves the container ports that a monitor's endpoints name by number: (list CALL TARGETS), as for "followTargetPorts".
Where its pods now differ, each number gets an endpoint.
*/}}
{{- define "web-operator.chartpack.followMonitorPorts" }}
  {{- $spec := (first .).object.spec }}
  {{- range $field, $old := pick $spec "endpoints" "podMetricsEndpoints" }}
    {{- $endpoints := list }}
    {{- range $endpoint := $old }}
      {{- $key := ternary "portNumber" "targetPort" (hasKey $endpoint "portNumber") }}
      {{- $moved := list }}
      {{- range last $ | compact }}
        {{- if eq (index . 2) (index $endpoint $key | toJson) }}
          {{- $moved = append $moved (set (deepCopy $endpoint) $key (include "web-operator.chartpack.portNumber" (slice . 0 3) | float64)) | uniq }}
        {{- end }}
      {{- end }}
      {{- $endpoints = concat $endpoints ($moved | default (list $endpoint)) }}
    {{- end }}
    {{- with $endpoints }}{{ $_ := set $spec $field . }}{{ end }}
  {{- end }}
{{- end }}
