{{/*
Refuses an upgrade that deletes what the release's other objects still name, or a Secret that the user has taken over
with create: false: (list UPGRADE KINDS). It looks only for the KINDS that the chart has, as the installer may read those.
*/}}
{{- define "<CHARTNAME>.chartpack.guardInUse, which global.skipChecks.data=true skips" }}
  {{- $upgrade := first . }}
  {{- $users := dict }}
  {{- range $upgrade.scopes }}
    {{- range .UsersSecrets }}{{ $_ := set $users (print "v1 Secret " .) "which create: false leaves to you" }}{{ end }}
  {{- end }}
  {{- $named := omit $users "" }}
  {{- range $upgrade.objects }}
    {{- /* A Job that ran once keeps the names of its day. */}}
    {{- if and .spec (not (has .kind (list "CustomResourceDefinition" "Job"))) }}
      {{- include "<CHARTNAME>.chartpack.findNamed" (list $named . "" .spec) }}
    {{- else if .imagePullSecrets }}
      {{- include "<CHARTNAME>.chartpack.findNamed" (list $named . "imagePullSecrets" .imagePullSecrets) }}
    {{- end }}
  {{- end }}
  {{- range $key, $why := $named }}
    {{- $id := split " " $key }}
    {{- $isNear := and (eq $id._0 "v1") (has $id._2 (list $upgrade.root.OwnRelease.Namespace $upgrade.root.Release.Namespace)) }}
    {{- $mayRead := and (or $upgrade.foreign (has $id._1 (last $))) (or $isNear $upgrade.clusterWide (hasKey $users $key)) }}
    {{- if and $mayRead (not (hasKey $upgrade.rendered (printf "%s/%s/%s/%s" (dir $id._0) $id._1 $id._2 $id._3))) }}
      {{- $live := lookup $id._0 $id._1 $id._2 $id._3 }}
      {{- /* A generated certificate makes way for cert-manager's. */}}
      {{- if not (hasKey (($live.metadata).annotations | default dict) "chartpack/issued") }}
        {{- include "<CHARTNAME>.chartpack.refuseToDelete" (list $upgrade $live $why) }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}

{{/*
Notes in NAMED what an object names at or below one of its fields: (list NAMED OBJECT FIELD CONTENT).
*/}}
{{- define "<CHARTNAME>.chartpack.findNamed" }}
  {{- $named := first . }}
  {{- $object := index . 1 }}
  {{- $field := index . 2 }}
  {{- $content := last . }}
  {{- if kindIs "slice" $content }}
    {{- range $content }}{{ include "<CHARTNAME>.chartpack.findNamed" (list $named $object $field .) }}{{ end }}
  {{- else if kindIs "map" $content }}
    {{- if not (and $content.optional (hasPrefix "configMap" $field)) }}
      {{- range $key, $below := $content }}
        {{- include "<CHARTNAME>.chartpack.findNamed" (list $named $object (ternary $field $key (eq $key "name")) $below) }}
      {{- end }}
    {{- end }}
  {{- else if kindIs "string" $content }}
    {{- $kinds := dict "secret" "v1 Secret" "configmap" "v1 ConfigMap" "serviceaccount" "v1 ServiceAccount"
      "claim" "v1 PersistentVolumeClaim" "priorityclass" "scheduling.k8s.io/v1 PriorityClass" }}
    {{- $stem := lower $field | trimSuffix "s" | trimSuffix "name" | trimSuffix "ref" | trimSuffix "key" }}
    {{- range $suffix, $kind := $kinds }}
      {{- if and (hasSuffix $suffix $stem) (regexMatch "^[a-z0-9][a-z0-9.-]*$" $content) }}
        {{- $_ := set $named (printf "%s %s %s" $kind $object.metadata.namespace $content) (printf "which the %s %v still uses" $object.kind $object.metadata.name) }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}

{{/*
Adds to the root's UsersSecrets, unless SECRET is empty: (list $ SECRET), where SECRET is (list NAMESPACE NAME).
*/}}
{{- define "<CHARTNAME>.chartpack.noteUsersSecret" }}
  {{- with last . }}{{ $_ := set (first $) "UsersSecrets" (append ((first $).UsersSecrets | default list) (join " " .)) }}{{ end }}
{{- end }}
