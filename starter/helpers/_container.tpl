{{/*
Lays a container's values over it: (list WORKLOAD CONTAINER VALUES), where WORKLOAD is the argument of "workload".
*/}}
{{- define "<CHARTNAME>.chartpack.container" }}
  {{- $workload := first . }}
  {{- $container := index . 1 }}
  {{- $values := last . }}
  {{- range $values.extraArgs }}
    {{- include "<CHARTNAME>.chartpack.append" (list $container "args" (list (include "<CHARTNAME>.chartpack.text" .))) }}
  {{- end }}
  {{- with $values.envFrom }}{{ include "<CHARTNAME>.chartpack.append" (list $container "envFrom" .) }}{{ end }}
  {{- with $values.env }}{{ include "<CHARTNAME>.chartpack.env" (list $container .) }}{{ end }}
  {{- with $values.ports }}{{ include "<CHARTNAME>.chartpack.ports" (list $container .) }}{{ end }}
  {{- with $values.mounts }}{{ include "<CHARTNAME>.chartpack.mounts" (list $workload $container .) }}{{ end }}
{{- end }}

{{/*
Puts ITEM in place of the items called NAME in PARENT's list at KEY, or at its end: (list PARENT KEY NAME ITEM).
A null ITEM removes them.
*/}}
{{- define "<CHARTNAME>.chartpack.setNamed" }}
  {{- $parent := first . }}
  {{- $key := index . 1 }}
  {{- $name := index . 2 }}
  {{- $new := list (last .) | compact }}
  {{- $items := list }}
  {{- $pending := $new }}
  {{- range index $parent $key }}
    {{- if eq (toString .name) $name }}
      {{- $items = concat $items $new }}
      {{- $pending = list }}
    {{- else }}
      {{- $items = append $items . }}
    {{- end }}
  {{- end }}
  {{- $items = concat $items $pending }}
  {{- if $items }}{{ $_ := set $parent $key $items }}{{ else }}{{ $_ := unset $parent $key }}{{ end }}
{{- end }}

{{/*
(list CONTAINER ENV). $(VAR) sees only earlier variables, so the source's keep their order. New ones
follow by name, those that use $(VAR) last, unless an earlier one refers to them.
*/}}
{{- define "<CHARTNAME>.chartpack.env" }}
  {{- $container := first . }}
  {{- $own := dict }}
  {{- range $container.env }}{{ $_ := set $own (toString .name) true }}{{ end }}
  {{- $plain := list }}
  {{- $referring := list }}
  {{- range $name, $value := last . }}
    {{- $variable := dict }}
    {{- if kindIs "map" $value }}
      {{- $variable = dict "name" $name "valueFrom" ($value.valueFrom | default $value | deepCopy) }}
    {{- else if ne $value nil }}
      {{- $variable = dict "name" $name "value" (include "<CHARTNAME>.chartpack.text" $value) }}
    {{- end }}
    {{- if hasKey $own $name }}
      {{- include "<CHARTNAME>.chartpack.setNamed" (list $container "env" $name $variable) }}
    {{- else if contains "$(" (toString $variable.value) }}
      {{- $referring = append $referring $variable }}
    {{- else if $variable }}
      {{- $plain = append $plain $variable }}
    {{- end }}
  {{- end }}
  {{- with concat $plain $referring }}
    {{- $order := dict "env" list "new" . "placed" dict }}
    {{- range $container.env }}{{ include "<CHARTNAME>.chartpack.placeVariable" (list $order .) }}{{ end }}
    {{- range . }}
      {{- if not (hasKey $order.placed .name) }}{{ include "<CHARTNAME>.chartpack.placeVariable" (list $order .) }}{{ end }}
    {{- end }}
    {{- $_ := set $container "env" $order.env }}
  {{- end }}
{{- end }}

{{/*
Appends VARIABLE to ORDER's env, after the new variables that it refers to: (list ORDER VARIABLE).
*/}}
{{- define "<CHARTNAME>.chartpack.placeVariable" }}
  {{- $order := first . }}
  {{- $variable := last . }}
  {{- $_ := set $order.placed (toString $variable.name) true }}
  {{- range $order.new }}
    {{- if and (not (hasKey $order.placed .name)) (contains (printf "$(%s)" .name) (toString $variable.value)) }}
      {{- include "<CHARTNAME>.chartpack.placeVariable" (list $order .) }}
    {{- end }}
  {{- end }}
  {{- $_ := set $order "env" (append $order.env $variable) }}
{{- end }}

{{/*
(list CONTAINER PORTS). A new name for a number that the source left unnamed names that port.
*/}}
{{- define "<CHARTNAME>.chartpack.ports" }}
  {{- $container := first . }}
  {{- range $name, $number := last . }}
    {{- $port := dict }}
    {{- if ne $number nil }}
      {{- $port = dict "name" $name }}
      {{- range $container.ports }}
        {{- if and (not .name) (not $port.containerPort) (eq (int .containerPort) (int $number)) }}{{ $port = . }}{{ end }}
      {{- end }}
      {{- range $container.ports }}
        {{- if eq (toString .name) $name }}{{ $port = . }}{{ end }}
      {{- end }}
      {{- /* On the host's network the two must be equal. */}}
      {{- if and $port.hostPort (eq (int $port.hostPort) (int $port.containerPort)) }}{{ $_ := set $port "hostPort" $number }}{{ end }}
      {{- $_ := set $port "name" $name }}
      {{- $_ := set $port "containerPort" $number }}
    {{- end }}
    {{- include "<CHARTNAME>.chartpack.setNamed" (list $container "ports" $name $port) }}
  {{- end }}
{{- end }}

{{/*
(list WORKLOAD CONTAINER MOUNTS). Each entry has the fields of a mount and those of a volume source.
*/}}
{{- define "<CHARTNAME>.chartpack.mounts" }}
  {{- $workload := first . }}
  {{- $container := index . 1 }}
  {{- $spec := $workload.pod.spec }}
  {{- range $name, $entry := last . }}
    {{- if eq $entry nil }}
      {{- include "<CHARTNAME>.chartpack.setNamed" (list $container "volumeMounts" $name nil) }}
      {{- $used := false }}
      {{- range concat ($spec.initContainers | default list) $spec.containers }}
        {{- range concat (.volumeMounts | default list) (.volumeDevices | default list) }}
          {{- $used = or $used (eq .name $name) }}
        {{- end }}
      {{- end }}
      {{- if not $used }}{{ include "<CHARTNAME>.chartpack.setNamed" (list $spec "volumes" $name nil) }}{{ end }}
    {{- else }}
      {{- $volume := deepCopy $entry }}
      {{- $mount := dict "name" $name }}
      {{- range list "mountPath" "mountPropagation" "readOnly" "recursiveReadOnly" "subPath" "subPathExpr" }}
        {{- if hasKey $volume . }}{{ $_ := set $mount . (index $volume .) }}{{ $_ := unset $volume . }}{{ end }}
      {{- end }}
      {{- if not $container.volumeMounts }}{{ $_ := set $container "volumeMounts" list }}{{ end }}
      {{- include "<CHARTNAME>.chartpack.merge" (list $container (dict "volumeMounts" (list $mount))) }}
      {{- range $container.volumeMounts }}
        {{- if not .mountPath }}{{ fail (printf "mounts.%s of the container %s needs a mountPath" $name $container.name) }}{{ end }}
      {{- end }}

      {{- if $volume }}{{ include "<CHARTNAME>.chartpack.setNamed" (list $spec "volumes" $name (set $volume "name" $name)) }}{{ end }}
      {{- $known := list }}
      {{- range $spec.volumes }}{{ $known = append $known .name }}{{ end }}
      {{- range $workload.object.spec.volumeClaimTemplates }}
        {{- $known = append $known .metadata.name }}
        {{- if and $volume (eq .metadata.name $name) }}
          {{- fail (printf "mounts.%s of the container %s cannot have a volume source, as the volumeClaimTemplate of that name would win; choose another name" $name $container.name) }}
        {{- end }}
      {{- end }}
      {{- /* Another container's values may bring the volume later. */}}
      {{- range $workload.values.containers }}
        {{- with index (.mounts | default dict) $name }}
          {{- if omit . "mountPath" "mountPropagation" "readOnly" "recursiveReadOnly" "subPath" "subPathExpr" }}{{ $known = append $known $name }}{{ end }}
        {{- end }}
      {{- end }}
      {{- if not (has $name $known) }}
        {{- fail (printf "mounts.%s of the container %s needs a volume source, such as emptyDir: {}" $name $container.name) }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}
