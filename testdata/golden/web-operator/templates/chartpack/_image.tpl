{{/*
An image reference: (list $ VALUES SOURCE), where VALUES and global.imageRegistry are laid over SOURCE.
*/}}
{{- define "web-operator.chartpack.image" }}
  {{- $root := first . }}
  {{- $values := index . 1 }}
  {{- $digest := regexFind "@.*$" (last .) }}
  {{- $repository := trimSuffix $digest (last .) }}
  {{- $tag := regexFind ":[^:/]*$" $repository }}
  {{- $registry := regexFind "^([^/]*[.:A-Z][^/]*|localhost)/" $repository }}
  {{- $repository = $repository | trimSuffix $tag | trimPrefix $registry }}

  {{- $newRegistry := and (ne $values.registry nil) (ne $values.registry (trimSuffix "/" $registry)) }}
  {{- if $newRegistry }}{{ $registry = $values.registry }}{{ end }}
  {{- if and $values.repository (ne $values.repository $repository) }}
    {{- $repository = $values.repository }}
    {{- /* Many charts keep the registry in the repository, so people write it there. */}}
    {{- with and (not $newRegistry) (regexFind "^([^/]*[.:][^/]*|localhost)/" $repository) }}
      {{- $registry = . }}
      {{- $repository = trimPrefix . $repository }}
    {{- end }}
  {{- end }}
  {{- $registry = and $repository $root.Values.global.imageRegistry | default $registry | trimSuffix "/" }}
  {{- if ne $values.tag nil }}
    {{- $newTag := print ":" (include "web-operator.chartpack.text" $values.tag) }}
    {{- /* The source's digest would pin the old image whatever the tag says. */}}
    {{- if not (has $newTag (list ":" $tag)) }}{{ $tag = $newTag }}{{ $digest = "" }}{{ end }}
  {{- end }}
  {{- with $values.digest }}{{ $digest = print "@" . }}{{ $tag = regexReplaceAll "@.*" $tag "" }}{{ end }}
  {{- print (list $registry $repository | compact | join "/") $tag $digest | toJson }}
{{- end }}
