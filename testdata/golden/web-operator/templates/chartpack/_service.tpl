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

{{/*
A step that drops the fields that unset lists, and merges in those that the root's ServiceFields names: (list CALL VALUES).
*/}}
{{- define "web-operator.chartpack.serviceFields" }}
  {{- $spec := (first .).object.spec }}
  {{- $values := last . }}
  {{- range $values.unset }}
    {{- $path := regexReplaceAll `^ports\.([0-9]+)(\.|$)` . "ports[port=${1}]${2}" }}
    {{- $path = regexReplaceAll `^ports\.([^.]+)` $path "ports[name=${1}]" }}
    {{- include "web-operator.chartpack.setPath" (dict "object" $spec "path" $path "how" "replace") }}
  {{- end }}
  {{- /* The two must agree, and the API server fills in the list. */}}
  {{- if $values.clusterIP }}{{ $_ := unset $spec "clusterIPs" }}{{ end }}
  {{- range without (first .).root.ServiceFields "unset" }}
    {{- if not (kindIs "invalid" (index $values .)) }}{{ include "web-operator.chartpack.merge" (list $spec (pick $values .)) }}{{ end }}
  {{- end }}
  {{- if eq (toString $values.sessionAffinity) "None" }}{{ $_ := unset $spec "sessionAffinityConfig" }}{{ end }}
{{- end }}

{{/*
A step that changes, removes and adds a Service's ports: (list CALL (list KEY PORTS)).
CALL has conversion-NUMBER for a port that a CRD outside the templates calls.
*/}}
{{- define "web-operator.chartpack.servicePorts" }}
  {{- $call := first . }}
  {{- $spec := $call.object.spec }}
  {{- $key := first (last .) }}
  {{- $changes := last (last .) }}
  {{- $ports := list }}
  {{- $called := list }}
  {{- $known := list }}
  {{- range $port := $spec.ports }}
    {{- $number := toJson .port }}
    {{- $name := .name | default $number }}
    {{- $known = concat $known (list $name $number) }}
    {{- if and (hasKey $call (print "conversion-" $number)) (eq (.protocol | default "TCP") "TCP") }}
      {{- $called = append $called (dict "name" (print "conversion-" $number) "port" .port "targetPort" (.targetPort | default .port)) }}
    {{- end }}
    {{- $name = ternary $name $number (hasKey $changes $name) }}
    {{- $change := index $changes $name }}
    {{- if not (kindIs "invalid" $change) }}
      {{- $target := .targetPort | default .port }}
      {{- include "web-operator.chartpack.merge" (list $port (ternary $change (dict "port" $change) (kindIs "map" $change))) }}
      {{- if and (not .targetPort) (ne (toJson .port) $number) }}{{ $_ := set $port "targetPort" $target }}{{ end }}
    {{- end }}
    {{- if not (and (hasKey $changes $name) (kindIs "invalid" $change)) }}{{ $ports = append $ports $port }}{{ end }}
  {{- end }}
  {{- range $name, $change := $changes }}
    {{- if not (or (has $name $known) (kindIs "invalid" $change)) }}
      {{- $port := dict "name" $name }}
      {{- include "web-operator.chartpack.merge" (list $port (ternary $change (dict "port" $change) (kindIs "map" $change))) }}
      {{- if or (not $port.port) (regexMatch "^[0-9]+$" $name) }}
        {{- fail (printf "%s.%s: the Service has no such port; use one of %s, or add one with a name and a port" $key $name (uniq $known | toJson)) }}
      {{- end }}
      {{- $ports = append $ports $port }}
    {{- end }}
  {{- end }}

  {{- $taken := dict }}
  {{- range $ports }}
    {{- $address := printf "%s/%s" (toJson .port) (.protocol | default "TCP") }}
    {{- if hasKey $taken $address }}{{ fail (printf "%s gives the Service the port %s twice; change or remove one" $key $address) }}{{ end }}
    {{- $_ := set $taken $address true }}
  {{- end }}
  {{- range $called }}{{ if not (hasKey $taken (print (toJson .port) "/TCP")) }}{{ $ports = append $ports . }}{{ end }}{{ end }}
  {{- if $ports }}
    {{- $_ := set $spec "ports" $ports }}
  {{- else if or (eq (toString $spec.clusterIP) "None") (eq (toString $spec.type) "ExternalName") }}
    {{- $_ := unset $spec "ports" }}
  {{- else }}
    {{- fail (printf "%s leaves the Service without ports; keep one, or set its enabled to false" $key) }}
  {{- end }}
  {{- /* The API server wants a name for each of several ports. */}}
  {{- if gt (len $ports) 1 }}{{ include "web-operator.chartpack.namePorts" $ports }}{{ end }}
{{- end }}

{{- define "web-operator.chartpack.namePorts" }}
  {{- range . }}{{ $_ := set . "name" (.name | default (print "port-" (toJson .port))) }}{{ end }}
{{- end }}

{{/*
Prints as JSON the port of a Service that an added object uses: (list SERVICE VALUE WANTED HINT).
WANTED is a name or a number. Without it, that is the first port whose name matches HINT, or else the first.
*/}}
{{- define "web-operator.chartpack.choosePort" }}
  {{- $service := first . }}
  {{- $wanted := index . 2 }}
  {{- $hint := last . }}
  {{- $found := list }}
  {{- range $service.spec.ports }}
    {{- if ternary (has (toString $wanted) (list .name (toJson .port))) (regexMatch $hint (.name | default "")) (not (empty $wanted)) }}
      {{- $found = append $found . }}
    {{- end }}
  {{- end }}
  {{- if not $wanted }}{{ $found = concat $found ($service.spec.ports | default list) }}{{ end }}
  {{- if not $found }}
    {{- fail (printf "%s.port: the Service %s has no port %v; name one that it has, or add one under its ports" (index . 1) $service.metadata.name ($wanted | default "at all")) }}
  {{- end }}
  {{- first $found | toJson }}
{{- end }}

{{/*
A step that gives a Service a label that no other has, and its ports names, for its added ServiceMonitor: (list CALL ANYTHING).
*/}}
{{- define "web-operator.chartpack.monitored" }}
  {{- $service := (first .).object }}
  {{- include "web-operator.chartpack.setTexts" (list $service.metadata "labels" (dict "chartpack/service" $service.metadata.name)) }}
  {{- include "web-operator.chartpack.namePorts" $service.spec.ports }}
{{- end }}

{{- define "web-operator.chartpack.serviceMonitor" }}
  {{- $service := (first .).object }}
  {{- $values := dict }}
  {{- range $name, $value := omit (last .) "enabled" "labels" "annotations" }}
    {{- if not (has (toJson $value) (list "null" `""`)) }}{{ $_ := set $values $name $value }}{{ end }}
  {{- end }}
  {{- $port := include "web-operator.chartpack.choosePort" (list $service "serviceMonitor" $values.port "metrics") | fromJson }}
  {{- $spec := pick $values "jobLabel" "podTargetLabels" "sampleLimit" "targetLabels" }}
  {{- range keys $spec }}{{ $_ := unset $values . }}{{ end }}
  {{- $_ := set $spec "endpoints" (list (set $values "port" $port.name)) }}
  {{- $_ := set $spec "selector" (dict "matchLabels" (pick $service.metadata.labels "chartpack/service")) }}
  {{- include "web-operator.chartpack.json" (dict "apiVersion" "monitoring.coreos.com/v1" "kind" "ServiceMonitor" "spec" $spec) }}
{{- end }}

{{- define "web-operator.chartpack.ingress" }}
  {{- $service := (first .).object }}
  {{- $values := last . }}
  {{- $port := include "web-operator.chartpack.choosePort" (list $service "ingress" $values.port "^(http|web)$") | fromJson }}
  {{- $backend := dict "service" (dict "name" $service.metadata.name "port" (dict "number" $port.port)) }}
  {{- $http := dict "paths" (list (dict "path" ($values.path | default "/") "pathType" ($values.pathType | default "Prefix") "backend" $backend)) }}
  {{- $rules := list }}
  {{- range $values.hosts }}{{ $rules = append $rules (dict "host" . "http" $http) }}{{ end }}
  {{- $object := dict "apiVersion" "networking.k8s.io/v1" "kind" "Ingress" "spec" (dict "rules" ($rules | default (list (dict "http" $http)))) }}
  {{- with $values.className }}{{ $_ := set $object.spec "ingressClassName" . }}{{ end }}
  {{- with $values.tls }}{{ include "web-operator.chartpack.ingressTLS" (list (dict "object" $object) .) }}{{ end }}
  {{- include "web-operator.chartpack.json" $object }}
{{- end }}

{{/*
A step that replaces an Ingress's TLS entries: (list CALL TLS). One without hosts gets those of all the rules.
*/}}
{{- define "web-operator.chartpack.ingressTLS" }}
  {{- $spec := (first .).object.spec }}
  {{- $hosts := list }}
  {{- range $spec.rules }}{{ $hosts = append $hosts .host | compact | uniq }}{{ end }}
  {{- $_ := set $spec "tls" (last . | deepCopy) }}
  {{- range $spec.tls }}{{ if and $hosts (not .hosts) }}{{ $_ := set . "hosts" $hosts }}{{ end }}{{ end }}
{{- end }}
