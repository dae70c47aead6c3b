{{/*
Renders a workload, then the objects that its values switch on. Besides what
"object" takes, the argument has:

  values    the workload's own, from .Values.workloads
  selected  the pod labels that selectors rely on, which podLabels leaves alone
  rollOn    overrides of the ConfigMaps that the pods use, by values key
  settled   checksums of such overrides that a profile makes, which roll nothing
  rolling   whether it is a StatefulSet that the source updates by rolling
  adds      the names of the podDisruptionBudget, autoscaling and service
            objects that this helper may add; the source has the others
*/}}
{{- define "web-operator.chartpack.workload" }}
  {{- $values := .values }}
  {{- $changed := or (ne $values.priorityClassName nil) (has ($values.strategy).type (list "Recreate" "OnDelete")) }}
  {{- range list .root.Values.global $values }}
    {{- $changed = or $changed .podLabels .podAnnotations .nodeSelector .tolerations .imagePullSecrets .priorityClassName }}
  {{- end }}
  {{- range $values.containers }}{{ $changed = or $changed .env .envFrom .extraArgs .ports .mounts }}{{ end }}
  {{- range .rollOn }}{{ $changed = or $changed . }}{{ end }}
  {{- range $key, $_ := .adds }}{{ $changed = or $changed (index $values $key).enabled }}{{ end }}
  {{- include (ternary "web-operator.chartpack.object" "web-operator.chartpack.changedWorkload" (not $changed)) . }}
{{- end }}

{{- define "web-operator.chartpack.changedWorkload" }}
  {{- include "web-operator.chartpack.parse" . }}
  {{- include "web-operator.chartpack.addCommon" . }}
  {{- include "web-operator.chartpack.override" . }}

  {{- $call := . }}
  {{- $spec := .object.spec }}
  {{- $pod := (($spec.jobTemplate).spec | default $spec).template }}
  {{- $_ := set . "pod" $pod }}
  {{- include "web-operator.chartpack.pod" . }}
  {{- range concat ($pod.spec.initContainers | default list) ($pod.spec.containers | default list) }}
    {{- $container := . }}
    {{- with index ($call.values.containers | default dict) (toString .name) }}
      {{- include "web-operator.chartpack.container" (list $call $container .) }}
    {{- end }}
  {{- end }}

  {{- /* The API server refuses rollingUpdate beside these types. Only null removes a StatefulSet's live default. */}}
  {{- if and ($spec.strategy).rollingUpdate (eq (toString $spec.strategy.type) "Recreate") }}
    {{- $_ := unset $spec.strategy "rollingUpdate" }}
  {{- else if and .rolling (eq (toString ($spec.updateStrategy).type) "OnDelete") }}
    {{- $_ := set $spec.updateStrategy "rollingUpdate" nil }}
  {{- end }}
  {{- if and (.adds).autoscaling .values.autoscaling.enabled }}{{ $_ := unset $spec "replicas" }}{{ end }}

  {{- if .root.Values.patches }}
    {{- include "web-operator.chartpack.findPatches" . }}
    {{- include "web-operator.chartpack.applyPatches" . }}
  {{- end }}
  {{- include "web-operator.chartpack.print" . }}
  {{- range $key, $name := .adds }}
    {{- if and $name (index $call.values $key).enabled (not $call.deleted) }}
      {{- include "web-operator.chartpack.add" (list $call $key $name) }}
    {{- end }}
  {{- end }}
{{- end }}

{{/*
Lays the global values, then the workload's, over its pod template.
*/}}
{{- define "web-operator.chartpack.pod" }}
  {{- $call := . }}
  {{- $spec := .pod.spec }}
  {{- $metadata := .pod.metadata | default dict }}
  {{- $class := toString $spec.priorityClassName }}
  {{- range list .root.Values.global .values }}
    {{- with .podLabels }}
      {{- $labels := deepCopy . }}
      {{- range $call.selected }}{{ $_ := unset $labels . }}{{ end }}
      {{- include "web-operator.chartpack.setTexts" (list $metadata "labels" $labels) }}
    {{- end }}
    {{- with .podAnnotations }}{{ include "web-operator.chartpack.setTexts" (list $metadata "annotations" .) }}{{ end }}
    {{- with .nodeSelector }}{{ include "web-operator.chartpack.setTexts" (list $spec "nodeSelector" .) }}{{ end }}
    {{- with .tolerations }}{{ include "web-operator.chartpack.append" (list $spec "tolerations" .) }}{{ end }}
    {{- range .imagePullSecrets }}
      {{- $secret := ternary (dict "name" .) . (kindIs "string" .) }}
      {{- if not (has $secret ($spec.imagePullSecrets | default list)) }}
        {{- include "web-operator.chartpack.append" (list $spec "imagePullSecrets" (list $secret)) }}
      {{- end }}
    {{- end }}
    {{- with .priorityClassName }}{{ $_ := set $spec "priorityClassName" . }}{{ end }}
  {{- end }}
  {{- if eq (toJson .values.priorityClassName) `""` }}{{ $_ := unset $spec "priorityClassName" }}{{ end }}
  {{- /* Admission refuses a pod whose priority is not that of its class. */}}
  {{- if ne (toString $spec.priorityClassName) $class }}{{ $_ := unset $spec "priority" }}{{ end }}

  {{- range $key, $data := .rollOn }}
    {{- $checksum := toJson $data | sha256sum }}
    {{- if and $data (not (has $checksum ($call.settled | default list))) }}
      {{- $annotation := print "checksum/" (trunc 63 $key | trimAll "-_") }}
      {{- include "web-operator.chartpack.setTexts" (list $metadata "annotations" (dict $annotation $checksum)) }}
    {{- end }}
  {{- end }}
  {{- if $metadata }}{{ $_ := set .pod "metadata" $metadata }}{{ end }}
{{- end }}
