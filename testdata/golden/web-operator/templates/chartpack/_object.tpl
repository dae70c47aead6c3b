{{/*
Renders one object. From weakest to strongest: its template, commonLabels and
commonAnnotations, its own values, patches. The argument is a map of:

  root       the chart's context
  template   the definition that contains the manifest
  id         NAMESPACE/Kind.group/name in the source, for patches to aim at
  texts      maps of strings to lay over the manifest, by path
  overrides  other values to lay over it, by path; null and {} change nothing
  retyped    for a Service, whether its type is no longer the source's
  integers   the digits that the "integer" helper stands in for
*/}}
{{- define "web-operator.chartpack.object" }}
  {{- $values := .root.Values }}
  {{- $changed := or $values.commonLabels $values.commonAnnotations .retyped }}
  {{- range .texts }}{{ $changed = or $changed . }}{{ end }}
  {{- range .overrides }}{{ $changed = or $changed (not (has (toJson .) (list "null" "{}"))) }}{{ end }}
  {{- if $values.patches }}{{ include "web-operator.chartpack.findPatches" . }}{{ end }}
  {{- if or $changed .patches }}
    {{- include "web-operator.chartpack.parse" . }}
    {{- include "web-operator.chartpack.addCommon" . }}
    {{- include "web-operator.chartpack.override" . }}
    {{- if .retyped }}{{ include "web-operator.chartpack.fitServiceType" .object.spec }}{{ end }}
    {{- include "web-operator.chartpack.applyPatches" . }}
  {{- end }}
  {{- include "web-operator.chartpack.print" . }}
{{- end }}

{{/*
Renders a CustomResourceDefinition, which takes neither common values nor patches.
*/}}
{{- define "web-operator.chartpack.crd" }}
  {{- $changed := .overrides }}
  {{- range .texts }}{{ $changed = or $changed . }}{{ end }}
  {{- if $changed }}
    {{- include "web-operator.chartpack.parse" . }}
    {{- include "web-operator.chartpack.override" . }}
  {{- end }}
  {{- include "web-operator.chartpack.print" . }}
{{- end }}

{{/*
The steps below take the same argument, and keep the parsed manifest in it as object.
*/}}
{{- define "web-operator.chartpack.parse" }}
  {{- $text := include .template .root }}
  {{- $object := print $text "\n" | fromYaml }}
  {{- if not $object.kind }}{{ fail (printf "%s is not valid YAML: %s" .template $object.Error) }}{{ end }}
  {{- $_ := set . "text" $text }}
  {{- $_ := set . "object" $object }}
  {{- $_ := set . "untouched" (toJson $object) }}
{{- end }}

{{- define "web-operator.chartpack.addCommon" }}
  {{- include "web-operator.chartpack.setTexts" (list .object.metadata "labels" .root.Values.commonLabels) }}
  {{- include "web-operator.chartpack.setTexts" (list .object.metadata "annotations" .root.Values.commonAnnotations) }}
{{- end }}

{{- define "web-operator.chartpack.override" }}
  {{- $object := .object }}
  {{- range $path, $value := .overrides }}
    {{- if not (has (toJson $value) (list "null" "{}")) }}
      {{- include "web-operator.chartpack.setPath" (dict "object" $object "path" $path "value" $value "how" "merge") }}
      {{- /* A budget takes only one limit. */}}
      {{- if eq $object.kind "PodDisruptionBudget" }}
        {{- with get (dict "spec.minAvailable" "maxUnavailable" "spec.maxUnavailable" "minAvailable") (trimAll "." $path) }}
          {{- $_ := unset $object.spec . }}
        {{- end }}
      {{- end }}
    {{- end }}
  {{- end }}
  {{- range $path, $value := .texts }}
    {{- if $value }}
      {{- include "web-operator.chartpack.setPath" (dict "object" $object "path" $path "value" $value "how" "texts") }}
      {{- /* A key lives in either the plain or the encoded data, never in both. */}}
      {{- $encoded := index $object (get (dict "data" "binaryData" "stringData" "data") $path) }}
      {{- if kindIs "map" $encoded }}
        {{- range keys $value }}{{ $_ := unset $encoded . }}{{ end }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}

{{/*
Prints the manifest as the template wrote it, unless something changed it.
*/}}
{{- define "web-operator.chartpack.print" }}
  {{- if not .deleted }}
    {{- $text := .text }}
    {{- if not .object }}
      {{- $text = include .template .root }}
    {{- else if ne (toJson .object) (toString .untouched) }}
      {{- $text = include "web-operator.chartpack.yaml" .object }}
    {{- end }}
    {{- range .integers }}
      {{- $standIn := include "web-operator.chartpack.integer" . }}
      {{- $text = $text | replace (quote $standIn) . | replace $standIn . }}
    {{- end }}
    {{- "\n" }}{{ $text }}
  {{- end }}
{{- end }}

{{/*
Drops the fields of a Service's spec that the API server refuses for its new type.
*/}}
{{- define "web-operator.chartpack.fitServiceType" }}
  {{- $spec := . }}
  {{- $type := .type | default "ClusterIP" }}
  {{- $refused := list "externalName" }}
  {{- if ne $type "LoadBalancer" }}
    {{- $refused = concat $refused (list "allocateLoadBalancerNodePorts" "healthCheckNodePort" "loadBalancerClass" "loadBalancerIP" "loadBalancerSourceRanges") }}
  {{- end }}
  {{- if eq $type "ClusterIP" }}
    {{- if not .externalIPs }}{{ $refused = append $refused "externalTrafficPolicy" }}{{ end }}
    {{- range .ports }}{{ $_ := unset . "nodePort" }}{{ end }}
  {{- else if eq (toString .clusterIP) "None" }}
    {{- $refused = concat $refused (list "clusterIP" "clusterIPs") }}
  {{- end }}
  {{- if ne $type "ExternalName" }}
    {{- range $refused }}{{ $_ := unset $spec . }}{{ end }}
  {{- end }}
{{- end }}
