{{- /* The source has the usual objects of this template. This renders only the others. */}}
{{- range include (print .Template.BasePath "/_rbac.yaml") . | splitList "\n---" }}
{{- $object := fromYaml . }}
{{- $name := dig "metadata" "name" "" $object | toString }}
{{- if or (not (has $object.kind (list "ClusterRole" "ClusterRoleBinding"))) }}
---
{{ . }}
{{- end }}
{{- end }}
