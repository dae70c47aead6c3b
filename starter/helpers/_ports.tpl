{{/*
Prints the number that a port has under a Service's or a container's ports value: (list PORTS NAME NUMBER).
*/}}
{{- define "<CHARTNAME>.chartpack.portNumber" }}
  {{- $number := last . }}
  {{- with first . }}
    {{- $change := index . (ternary (index $ 1) $number (hasKey . (index $ 1))) }}
    {{- if kindIs "map" $change }}{{ $change = or $change.port $change.containerPort }}{{ end }}
    {{- with $change }}{{ $number = toJson . }}{{ end }}
  {{- end }}
  {{- $number }}
{{- end }}

{{/*
The steps below get (list CALL TARGETS). A target is a container's port that the object names by number, as
(list PORTS NAME NUMBER PROTOCOL PEER), or false if its workload is left out. PEER is an egress rule's peer, as JSON.

This one moves a Service's targetPort. Where its workloads now differ, only a name that they share reaches them all.
*/}}
{{- define "<CHARTNAME>.chartpack.followTargetPorts" }}
  {{- $targets := last . | compact }}
  {{- range $port := (first .).object.spec.ports }}
    {{- $old := toJson (.targetPort | default .port) }}
    {{- $numbers := list }}
    {{- $names := list }}
    {{- range $targets }}
      {{- if and (eq (index . 2) $old) (eq (index . 3) ($port.protocol | default "TCP")) }}
        {{- $numbers = append $numbers (include "<CHARTNAME>.chartpack.portNumber" (slice . 0 3)) | uniq }}
        {{- $names = append $names (index . 1) | uniq }}
      {{- end }}
    {{- end }}
    {{- if eq (len $numbers) 1 }}
      {{- if ne (first $numbers) $old }}{{ $_ := set $port "targetPort" (first $numbers | int) }}{{ end }}
    {{- else if and (eq (len $names) 1) (first $names) }}
      {{- $_ := set $port "targetPort" (first $names) }}
    {{- end }}
  {{- end }}
{{- end }}

{{/*
This one moves a NetworkPolicy's ports. Where its pods now differ, it lists each of their numbers.
*/}}
{{- define "<CHARTNAME>.chartpack.followPolicyPorts" }}
  {{- $spec := (first .).object.spec }}
  {{- $targets := last . | compact }}
  {{- range $direction, $rules := pick $spec "ingress" "egress" }}
    {{- range $rule := $rules }}
      {{- $peers := ternary (list dict) (.to | default (list "anywhere")) (eq $direction "ingress") }}
      {{- $ports := list }}
      {{- range $port := .ports }}
        {{- range $peer := $peers }}
          {{- $moved := list }}
          {{- range $targets }}
            {{- if and (not $port.endPort) (eq (index . 2) (toJson $port.port)) (eq (index . 3) ($port.protocol | default "TCP"))
              (eq (last . | default "{}" | fromJson | toJson) (toJson $peer)) }}
              {{- $moved = append $moved (set (deepCopy $port) "port" (include "<CHARTNAME>.chartpack.portNumber" (slice . 0 3) | float64)) }}
            {{- end }}
          {{- end }}
          {{- $ports = concat $ports ($moved | default (list $port)) | uniq }}
        {{- end }}
      {{- end }}
      {{- with $ports }}{{ $_ := set $rule "ports" . }}{{ end }}
    {{- end }}
  {{- end }}
{{- end }}
