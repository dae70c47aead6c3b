{{/*
Keeps the Namespaces that an earlier chart had: (list UPGRADE HOME KEYS). HOME is the Namespace in the source, if it has
one, and KEYS are those of its labels and annotations. A forbidden lookup fails the render, so this lists Namespaces
only where the installer is likely to have the right. A Secret then names them, as a rollback is safe only between
revisions that all have them. The helper's name is for the error of a forbidden lookup.
*/}}
{{- define "<CHARTNAME>.chartpack.keepNamespaces, which global.skipChecks.namespaces=true skips" }}
  {{- $upgrade := first . }}
  {{- $release := $upgrade.root.OwnRelease }}
  {{- $record := print "chartpack.namespaces." $release.Name }}
  {{- $kept := dict }}
  {{- range ((lookup "v1" "Secret" $release.Namespace $record).data).names | default "" | b64dec | splitList " " | compact }}
    {{- $_ := set $kept . (lookup "v1" "Namespace" "" .) }}
  {{- end }}

  {{- $mayList := or $upgrade.clusterWide (and $upgrade.foreign (not (has (index . 1) (list "" $release.Namespace)))) }}
  {{- if and $upgrade.foreign (not $mayList) }}
    {{- $mayList = include "<CHARTNAME>.chartpack.isOwned" (list $upgrade (lookup "v1" "Namespace" "" $release.Namespace)) }}
    {{- if not $mayList }}
      {{- /* Without a RoleBinding from elsewhere, whoever installs here has rights to the cluster. */}}
      {{- $mayList = true }}
      {{- range (lookup "rbac.authorization.k8s.io/v1" "RoleBinding" $release.Namespace "").items }}
        {{- $mayList = and $mayList (or (hasPrefix "system:" .metadata.name) (include "<CHARTNAME>.chartpack.isOwned" (list $upgrade .))) }}
      {{- end }}
    {{- end }}
  {{- end }}
  {{- if $mayList }}
    {{- $_ := set $upgrade "clusterWide" true }}
    {{- range (lookup "v1" "Namespace" "" "").items }}
      {{- if not (include "<CHARTNAME>.chartpack.isKept" .) }}{{ $_ := set $kept .metadata.name . }}{{ end }}
    {{- end }}
  {{- end }}

  {{- $names := list }}
  {{- range $name, $live := $kept }}
    {{- if not $upgrade.root.Chart.IsRoot }}
      {{- /* The parent chart may render it too. */}}
      {{- include "<CHARTNAME>.chartpack.refuseToDelete" (list $upgrade $live "and everything in it") }}
    {{- else if include "<CHARTNAME>.chartpack.isDropped" (list $upgrade $live) }}
      {{- $names = append $names $name }}
      {{- /* The earlier chart's labels must stay, and a rollback must not take anyone else's. */}}
      {{- $metadata := dict "name" $name "labels" dict "annotations" (dict "helm.sh/resource-policy" "keep") }}
      {{- range $field := list "labels" "annotations" }}
        {{- range $key, $value := omit (index $live.metadata $field | default dict) "helm.sh/resource-policy" }}
          {{- $isCharts := has $key (last $) }}
          {{- range $live.metadata.managedFields }}
            {{- $isCharts = or $isCharts (and (contains "helm" .manager) (hasKey (dig "fieldsV1" "f:metadata" (print "f:" $field) dict .) (print "f:" $key))) }}
          {{- end }}
          {{- if $isCharts }}{{ $_ := set (index $metadata $field) $key $value }}{{ end }}
        {{- end }}
      {{- end }}
      {{- print "\n---\n" (toYaml (dict "apiVersion" "v1" "kind" "Namespace" "metadata" $metadata)) }}
    {{- end }}
  {{- end }}
  {{- with $names }}
    {{- $metadata := dict "name" $record "namespace" $release.Namespace }}
    {{- print "\n---\n" (toYaml (dict "apiVersion" "v1" "kind" "Secret" "metadata" $metadata "data" (dict "names" (join " " . | b64enc)))) }}
  {{- end }}
{{- end }}
