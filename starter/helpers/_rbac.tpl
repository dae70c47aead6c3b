{{/*
A step that appends rules to a role: (list CALL (list KEY RULES)).
*/}}
{{- define "<CHARTNAME>.chartpack.extraRules" }}
  {{- $role := (first .).object }}
  {{- if $role.aggregationRule }}
    {{- fail (printf "%s: Kubernetes overwrites the rules of the aggregated ClusterRole %s; add them to a role that it aggregates" (first (last .)) $role.metadata.name) }}
  {{- end }}
  {{- include "<CHARTNAME>.chartpack.append" (list $role "rules" (last (last .))) }}
{{- end }}

{{/*
A final step that prints RoleBindings in the place of a ClusterRoleBinding: (list CALL (list NAMESPACES SUFFIX)).
SUFFIX keeps their name apart from the source's own RoleBindings. They take the patches of either kind, each once.
*/}}
{{- define "<CHARTNAME>.chartpack.bindInNamespaces" }}
  {{- $owner := first . }}
  {{- $suffix := last (last .) }}
  {{- if not $owner.deleted }}
    {{- $_ := set $owner "deleted" true }}
    {{- range first (last .) | uniq }}
      {{- $binding := set (deepCopy $owner.object) "kind" "RoleBinding" }}
      {{- $_ := set (set $binding.metadata "namespace" .) "name" (print $binding.metadata.name $suffix) }}
      {{- $id := printf "%s/RoleBinding.rbac.authorization.k8s.io/%s%s" . (splitn "/" 3 $owner.id)._2 $suffix }}
      {{- $call := dict "root" $owner.root "id" $id "object" $binding }}
      {{- include "<CHARTNAME>.chartpack.findPatches" $call }}
      {{- range $owner.patches }}{{ $_ := set $call "patches" (without $call.patches .) }}{{ end }}
      {{- include "<CHARTNAME>.chartpack.applyPatches" $call }}
      {{- "\n---" }}{{ include "<CHARTNAME>.chartpack.print" $call }}
    {{- end }}
  {{- end }}
{{- end }}
