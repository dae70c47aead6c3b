{{/*
Prints something if the global values or a workload's own change it beyond the settings in its manifest: (list $ VALUES SETTINGS).
*/}}
{{- define "<CHARTNAME>.chartpack.overridesWorkload" }}
  {{- $values := index . 1 }}
  {{- $global := (first .).Values.global }}
  {{- $changed := or $global.podLabels $global.podAnnotations $global.nodeSelector $global.tolerations $global.imagePullSecrets $global.priorityClassName }}
  {{- $changed = or $changed (has ($values.strategy).type (list "Recreate" "OnDelete")) }}
  {{- $own := omit $values "affinity" "autoscaling" "containers" "enabled" "podDisruptionBudget" "podSecurityContext" "service" "topologySpreadConstraints" }}
  {{- range last . }}{{ $_ := unset $own . }}{{ end }}
  {{- $overrides := list $own }}
  {{- range $values.containers }}{{ $overrides = append $overrides (omit . "args" "image" "resources" "securityContext") }}{{ end }}
  {{- if or $changed (not (regexMatch `^[\[\]{},]*("\w+":(\{\}|\[\])[\[\]{},]*)*$` (toJson $overrides))) }}true{{ end }}
{{- end }}

{{/*
The step that applies a workload's values: (list CALL ANYTHING). CALL also has:

  key, values  the workload's own, under .Values.workloads
  specFields   the fields of its spec that are values; jobFields are those of a CronJob's Job
  settings     the fields of its spec whose values stand in its manifest
  selected     the pod labels that selectors rely on, which values leave alone
  rolling      whether it is a StatefulSet that the source updates by rolling
  openshift    global.openshift
*/}}
{{- define "<CHARTNAME>.chartpack.workload" }}
  {{- $call := first . }}
  {{- $values := $call.values }}
  {{- $spec := $call.object.spec }}
  {{- $pod := $call.pod.spec }}
  {{- $unsets := or $call.openshift $values.unset }}
  {{- range $values.containers }}{{ $unsets = or $unsets .unset }}{{ end }}
  {{- if $unsets }}{{ include "<CHARTNAME>.chartpack.unsetInWorkload" $call }}{{ end }}

  {{- include "<CHARTNAME>.chartpack.pod" $call }}
  {{- $fields := omit $values "affinity" "annotations" "autoscaling" "containers" "enabled" "extraContainers" "extraInitContainers" "imagePullSecrets"
    "labels" "nodeSelector" "podAnnotations" "podDisruptionBudget" "podLabels" "podSecurityContext" "priorityClassName" "service" "tolerations"
    "topologySpreadConstraints" "unset" "volumeClaims" }}
  {{- range $call.settings }}{{ $_ := unset $fields . }}{{ end }}
  {{- /* A volume has one source, so a new one replaces the old. */}}
  {{- range $new := $fields.volumes }}
    {{- range $old := $pod.volumes }}
      {{- if and (eq (toJson $old.name) (toJson $new.name)) (gt (len $new) 1) }}
        {{- range keys $old }}{{ if not (hasKey $new .) }}{{ $_ := unset $old . }}{{ end }}{{ end }}
      {{- end }}
    {{- end }}
  {{- end }}
  {{- range $name, $value := $fields }}
    {{- $place := dict }}
    {{- include "<CHARTNAME>.chartpack.findHolder" (list $call $place $name) }}
    {{- include "<CHARTNAME>.chartpack.merge" (list $place.holder (dict $name $value)) }}
  {{- end }}
  {{- range concat ($pod.initContainers | default list) $pod.containers }}
    {{- $container := . }}
    {{- with index ($values.containers | default dict) (.name | default "user-container" | toString) }}
      {{- include "<CHARTNAME>.chartpack.container" (list $call $container .) }}
    {{- end }}
  {{- end }}
  {{- with $values.extraInitContainers }}{{ include "<CHARTNAME>.chartpack.extraContainers" (list $call "initContainers" .) }}{{ end }}
  {{- with $values.extraContainers }}{{ include "<CHARTNAME>.chartpack.extraContainers" (list $call "containers" .) }}{{ end }}
  {{- with $values.volumeClaims }}{{ include "<CHARTNAME>.chartpack.volumeClaims" (list $spec .) }}{{ end }}

  {{- /* The API server refuses rollingUpdate beside these types. Only null removes a StatefulSet's live default. */}}
  {{- if and ($spec.strategy).rollingUpdate (eq (toString $spec.strategy.type) "Recreate") }}
    {{- $_ := unset $spec.strategy "rollingUpdate" }}
  {{- else if and $call.rolling (eq (toString ($spec.updateStrategy).type) "OnDelete") }}
    {{- $_ := set $spec.updateStrategy "rollingUpdate" nil }}
  {{- end }}
{{- end }}

{{/*
Sets PLACE's holder to the map that has a workload's field: its spec, else its Job's, else its pod's: (list CALL PLACE FIELD).
*/}}
{{- define "<CHARTNAME>.chartpack.findHolder" }}
  {{- $call := first . }}
  {{- $holder := $call.pod.spec }}
  {{- if has (last .) (concat ($call.specFields | default list) ($call.settings | default list)) }}
    {{- $holder = $call.object.spec }}
  {{- else if has (last .) $call.jobFields }}
    {{- $holder = $call.object.spec.jobTemplate.spec }}
  {{- end }}
  {{- $_ := set (index . 1) "holder" $holder }}
{{- end }}

{{/*
(list CALL FIELD CONTAINERS)
*/}}
{{- define "<CHARTNAME>.chartpack.extraContainers" }}
  {{- $pod := (first .).pod.spec }}
  {{- range $extra := last . }}
    {{- range concat ($pod.initContainers | default list) $pod.containers }}
      {{- if eq (toString .name) $extra.name }}
        {{- fail (printf "workloads.%s has a container called %s already; give the extra one another name, or change it under containers" (first $).key .name) }}
      {{- end }}
    {{- end }}
    {{- $extra = deepCopy $extra }}
    {{- include "<CHARTNAME>.chartpack.mirrorImagesIn" (list (first $).root $extra) }}
    {{- include "<CHARTNAME>.chartpack.append" (list $pod (index $ 1) (list $extra)) }}
  {{- end }}
{{- end }}

{{/*
(list SPEC CLAIMS)
*/}}
{{- define "<CHARTNAME>.chartpack.volumeClaims" }}
  {{- range $claim := (first .).volumeClaimTemplates }}
    {{- with index (last $) $claim.metadata.name }}
      {{- include "<CHARTNAME>.chartpack.merge" (list $claim (dict "spec" (omit . "size"))) }}
      {{- with .size }}{{ include "<CHARTNAME>.chartpack.merge" (list $claim.spec (dict "resources" (dict "requests" (dict "storage" .)))) }}{{ end }}
      {{- /* The older annotation would win over the new class. */}}
      {{- if hasKey . "storageClassName" }}
        {{- include "<CHARTNAME>.chartpack.setTexts" (list $claim.metadata "annotations" (dict "volume.beta.kubernetes.io/storage-class" nil)) }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}

{{/*
Merges the global values, then the workload's, into its pod template.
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
