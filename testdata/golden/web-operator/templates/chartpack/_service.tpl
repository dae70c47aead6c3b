{{/*
A step that drops the fields that the API server refuses for a Service's new type: (list CALL ANYTHING).
*/}}
{{- define "web-operator.chartpack.fitServiceType" }}
  {{- $spec := (first .).object.spec }}
  {{- $type := $spec.type | default "ClusterIP" }}
  {{- $refused := list "externalName" }}
  {{- if ne $type "LoadBalancer" }}
    {{- $refused = concat $refused (list "allocateLoadBalancerNodePorts" "healthCheckNodePort" "loadBalancerClass" "loadBalancerIP" "loadBalancerSourceRanges") }}
  {{- end }}
  {{- if eq $type "ClusterIP" }}
    {{- if not $spec.externalIPs }}{{ $refused = append $refused "externalTrafficPolicy" }}{{ end }}
    {{- range $spec.ports }}{{ $_ := unset . "nodePort" }}{{ end }}
  {{- else if eq (toString $spec.clusterIP) "None" }}
    {{- $refused = concat $refused (list "clusterIP" "clusterIPs") }}
  {{- end }}
  {{- if ne $type "ExternalName" }}
    {{- range $refused }}{{ $_ := unset $spec . }}{{ end }}
  {{- end }}
{{- end }}
