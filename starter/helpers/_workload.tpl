{{/*
Prints something if the global values or a workload's own change it beyond the settings in its manifest: (list $ VALUES).
*/}}
{{- define "<CHARTNAME>.chartpack.overridesWorkload" }}
  {{- $values := last . }}
  {{- $changed := or (ne $values.priorityClassName nil) (has ($values.strategy).type (list "Recreate" "OnDelete")) }}
  {{- range list (first .).Values.global $values }}
    {{- $changed = or $changed .podLabels .podAnnotations .nodeSelector .tolerations .imagePullSecrets .priorityClassName }}
  {{- end }}
  {{- range $values.containers }}
    {{- range omit . "args" "image" "resources" "securityContext" }}{{ $changed = or $changed . }}{{ end }}
  {{- end }}
  {{- if $changed }}true{{ end }}
{{- end }}

{{/*
The step that applies a workload's values: (list CALL ANYTHING). CALL also has:

  values    the workload's own, from .Values.workloads
  selected  the pod labels that selectors rely on, which podLabels leaves alone
  rolling   whether it is a StatefulSet that the source updates by rolling
*/}}
{{- define "<CHARTNAME>.chartpack.workload" }}
  {{- $call := first . }}
  {{- $spec := $call.object.spec }}
  {{- include "<CHARTNAME>.chartpack.pod" $call }}
  {{- range concat ($call.pod.spec.initContainers | default list) ($call.pod.spec.containers | default list) }}
    {{- $container := . }}
    {{- with index ($call.values.containers | default dict) (toString .name) }}
      {{- include "<CHARTNAME>.chartpack.container" (list $call $container .) }}
    {{- end }}
  {{- end }}

  {{- /* The API server refuses rollingUpdate beside these types. Only null removes a StatefulSet's live default. */}}
  {{- if and ($spec.strategy).rollingUpdate (eq (toString $spec.strategy.type) "Recreate") }}
    {{- $_ := unset $spec.strategy "rollingUpdate" }}
  {{- else if and $call.rolling (eq (toString ($spec.updateStrategy).type) "OnDelete") }}
    {{- $_ := set $spec.updateStrategy "rollingUpdate" nil }}
  {{- end }}
{{- end }}

{{/*
Lays the global values, then the workload's, over its pod template.
*/}}
{{- define "<CHARTNAME>.chartpack.pod" }}
  {{- $call := . }}
  {{- $spec := .pod.spec }}
  {{- $metadata := .pod.metadata | default dict }}
  {{- $class := toString $spec.priorityClassName }}
  {{- range list .root.Values.global .values }}
    {{- with .podLabels }}
      {{- $labels := deepCopy . }}
      {{- range $call.selected }}{{ $_ := unset $labels . }}{{ end }}
      {{- include "<CHARTNAME>.chartpack.setTexts" (list $metadata "labels" $labels) }}
    {{- end }}
    {{- with .podAnnotations }}{{ include "<CHARTNAME>.chartpack.setTexts" (list $metadata "annotations" .) }}{{ end }}
    {{- with .nodeSelector }}{{ include "<CHARTNAME>.chartpack.setTexts" (list $spec "nodeSelector" .) }}{{ end }}
    {{- with .tolerations }}{{ include "<CHARTNAME>.chartpack.append" (list $spec "tolerations" .) }}{{ end }}
    {{- range .imagePullSecrets }}
      {{- $secret := ternary (dict "name" .) . (kindIs "string" .) }}
      {{- if not (has $secret ($spec.imagePullSecrets | default list)) }}
        {{- include "<CHARTNAME>.chartpack.append" (list $spec "imagePullSecrets" (list $secret)) }}
      {{- end }}
    {{- end }}
    {{- with .priorityClassName }}{{ $_ := set $spec "priorityClassName" . }}{{ end }}
  {{- end }}
  {{- if eq (toJson .values.priorityClassName) `""` }}{{ $_ := unset $spec "priorityClassName" }}{{ end }}
  {{- /* Admission refuses a pod whose priority is not that of its class. */}}
  {{- if ne (toString $spec.priorityClassName) $class }}{{ $_ := unset $spec "priority" }}{{ end }}
  {{- if $metadata }}{{ $_ := set .pod "metadata" $metadata }}{{ end }}
{{- end }}
