{{/*
Prints something if one of the starter's FILES renders an object: (list $ KIND NAMESPACE NAME FILES).
An empty NAMESPACE is the release's. The files get a copy of the values, as a template may change them.
*/}}
{{- define "<CHARTNAME>.chartpack.starterRenders" }}
  {{- $root := first . }}
  {{- $_ := set $root "StarterObjects" ($root.StarterObjects | default dict) }}
  {{- range $file := last . }}
    {{- if not (hasKey $root.StarterObjects $file) }}
      {{- $ids := list }}
      {{- $context := set (omit $root "Values") "Values" (deepCopy $root.Values) }}
      {{- range include (print $root.Template.BasePath "/" $file) $context | print "\n" | splitList "\n---" }}
        {{- $object := fromYaml . | default dict }}
        {{- with $object.metadata }}
          {{- if not (hasKey (.annotations | default dict) "helm.sh/hook") }}
            {{- $ids = append $ids (toJson (list $object.kind (.namespace | default $root.Release.Namespace) .name)) }}
          {{- end }}
        {{- end }}
      {{- end }}
      {{- $_ := set $root.StarterObjects $file $ids }}
    {{- end }}
    {{- if get $root.StarterObjects $file | has (toJson (list (index $ 1) (index $ 2 | default $root.Release.Namespace) (index $ 3))) }}true{{ end }}
  {{- end }}
{{- end }}
