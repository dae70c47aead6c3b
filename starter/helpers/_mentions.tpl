{{/*
An image reference as bare text, to stand within other text: (list $ SOURCE).
*/}}
{{- define "<CHARTNAME>.chartpack.imageText" }}
  {{- $image := include "<CHARTNAME>.chartpack.image" (list (first .) dict (last .)) | printf "[%s]" | fromJsonArray | first }}
  {{- /* Nothing quotes it for the file or the command around it. */}}
  {{- if and (ne $image (last .)) (not (regexMatch `^\w([\w./:@+-]*[\w.-])?$` (regexReplaceAll `\$\{[^}\n]*\}|\$\(\w+\)` $image (ternary "x" "$$" (contains "$" (last .)))))) }}
    {{- fail (printf "the image %s would become %q, which is not an image reference; correct global.imageRegistry or its values under images" (last .) $image) }}
  {{- end }}
  {{- $image }}
{{- end }}

{{/*
One field of an image that is split over several, as JSON: (list $ PART SOURCE). PART is registry, repository, name (which is both) or tag.
*/}}
{{- define "<CHARTNAME>.chartpack.imagePart" }}
  {{- $image := include "<CHARTNAME>.chartpack.imageText" (list (first .) (last .)) }}
  {{- $name := regexReplaceAll "(:[^:/@]*)?(@.*)?$" $image "" }}
  {{- $registry := regexFind "^([^/]*[.:A-Z][^/]*|localhost)/" $name }}
  {{- $parts := dict "name" $name "registry" (trimSuffix "/" $registry) "repository" (trimPrefix $registry $name) "tag" (trimPrefix $name $image | trimPrefix ":") }}
  {{- get $parts (index . 1) | toJson }}
{{- end }}

{{/*
A step that rewrites the strings of a field that values may have supplied: (list CALL FIELD). FIELD has path and
helper, which gets (list $ FIELD BEFORE TEXT) and prints the new text. BEFORE is the item before it in a list, or its key.
*/}}
{{- define "<CHARTNAME>.chartpack.rewriteField" }}
  {{- $field := last . }}
  {{- $place := dict "object" (first .).object "path" $field.path "how" "read" }}
  {{- include "<CHARTNAME>.chartpack.setPath" $place }}
  {{- with $place.content }}
    {{- $holder := dict $place.key . }}
    {{- include "<CHARTNAME>.chartpack.rewriteStrings" (list (first $).root $field $place.key $holder $place.key) }}
    {{- include "<CHARTNAME>.chartpack.setPath" (set (set $place "how" "replace") "value" (index $holder $place.key)) }}
  {{- end }}
{{- end }}

{{/*
(list $ FIELD BEFORE PARENT KEY)
*/}}
{{- define "<CHARTNAME>.chartpack.rewriteStrings" }}
  {{- $root := first . }}
  {{- $field := index . 1 }}
  {{- $parent := index . 3 }}
  {{- $node := index $parent (last .) }}
  {{- if kindIs "string" $node }}
    {{- $_ := set $parent (last .) (include $field.helper (list $root $field (index . 2) $node)) }}
  {{- else if kindIs "map" $node }}
    {{- range keys $node }}{{ include "<CHARTNAME>.chartpack.rewriteStrings" (list $root $field . $node .) }}{{ end }}
  {{- else if kindIs "slice" $node }}
    {{- $items := list }}
    {{- $before := "" }}
    {{- range $node }}
      {{- $holder := dict "item" . }}
      {{- include "<CHARTNAME>.chartpack.rewriteStrings" (list $root $field $before $holder "item") }}
      {{- $items = append $items $holder.item }}
      {{- $before = toString . }}
    {{- end }}
    {{- $_ := set $parent (last .) $items }}
  {{- end }}
{{- end }}

{{/*
Rewrites FIELD's images, any other tag of them, and whatever FIELD's flags now have.
*/}}
{{- define "<CHARTNAME>.chartpack.moveImages" }}
  {{- $root := first . }}
  {{- $field := index . 1 }}
  {{- $mirror := $root.Values.global.imageRegistry | default "" | trimSuffix "/" }}
  {{- $names := list }}
  {{- range $field.images }}
    {{- if contains "/" . }}{{ $names = append $names (regexReplaceAll "(:[^:/@]*)?(@.*)?$" . "") }}{{ end }}
  {{- end }}
  {{- $flag := index . 2 }}
  {{- range regexFindAll `(?s)([\w./:@+-]|\$\{[^}\n]*\}|\$\(\w+\))+|.` (last .) -1 }}
    {{- $isImage := and (has $flag $field.flags) (regexMatch `^\w` .) (not (contains "://" .)) }}
    {{- $isImage = or $isImage (and (contains "/" .) (regexMatch "[:@][^/]+$" .) (has (regexReplaceAll "(:[^:/@]*)?(@.*)?$" . "") $names)) }}
    {{- /* A user may have written the mirror in already. */}}
    {{- $moved := and $mirror (hasPrefix (print $mirror "/") .) }}
    {{- if or (has . $field.images) (and $isImage (not $moved)) }}
      {{- include "<CHARTNAME>.chartpack.imageText" (list $root .) }}
    {{- else }}
      {{- . }}
    {{- end }}
    {{- if not (has . (list "=" " " `"` "'" ",")) }}{{ $flag = . }}{{ end }}
  {{- end }}
{{- end }}

{{/*
Rewrites cluster.local at the end of a Service's DNS name, and as the value of a setting such as --cluster-domain.
*/}}
{{- define "<CHARTNAME>.chartpack.replaceDomain" }}
  {{- $domain := (first .).Values.global.clusterDomain }}
  {{- $parts := splitList "cluster.local" (last .) }}
  {{- $before := first $parts | default (print (index . 2) "=") }}
  {{- first $parts }}
  {{- range rest $parts }}
    {{- $isDomain := regexMatch `((^|[^\w-])svc\.|(?i:cluster[-_.]?domain)["']?[=: ]+["']?)$` $before }}
    {{- ternary $domain "cluster.local" (and $isDomain (not (regexMatch `^\.?[\w-]` .))) }}{{ . }}
    {{- $before = . }}
  {{- end }}
{{- end }}
