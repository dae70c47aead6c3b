{{/*
The value of the helm.sh/chart label, which must end in a letter or digit.
*/}}
{{- define "web-operator.chartpack.chart" }}
{{- printf "%s-%s" .Chart.Name .Chart.Version | replace "+" "_" | trunc 63 | trimAll "-._" | quote }}
{{- end }}

{{/*
Any value as JSON that YAML can read too: toJson leaves some control characters raw.
*/}}
{{- define "web-operator.chartpack.json" }}
  {{- $json := toJson . }}
  {{- range regexFindAll `[\x{7f}-\x{9f}\x{feff}\x{fffe}\x{ffff}]` $json -1 | uniq }}
    {{- $json = replace . (printf "%+q" . | trimAll `"` | replace `\x` `\u00`) $json }}
  {{- end }}
  {{- $json }}
{{- end }}

{{/*
A map or list as YAML, or as JSON where toYaml or Helm would damage its text.
*/}}
{{- define "web-operator.chartpack.yaml" }}
  {{- $json := include "web-operator.chartpack.json" . }}
  {{- if or (contains `\u003cno value` $json) (regexMatch `\\u(003c\\u003c"|00[789]|202[89]|f[ef]f)` $json) }}
    {{- $json }}
  {{- else if regexMatch `(\\n|\pZ)"` $json }}
    {{- toYaml . }}{{ "\n# This line keeps the white space above." }}
  {{- else }}
    {{- toYaml . }}
  {{- end }}
{{- end }}

{{/*
A map from the values as YAML. Helm leaves in it the nulls that removed no default.
*/}}
{{- define "web-operator.chartpack.map" }}
  {{- $map := . }}
  {{- if contains ":null" (toJson .) }}
    {{- $map = dict }}
    {{- include "web-operator.chartpack.merge" (list $map .) }}
  {{- end }}
  {{- include "web-operator.chartpack.yaml" $map }}
{{- end }}

{{/*
A scalar as bare text, with numbers in digits.
*/}}
{{- define "web-operator.chartpack.text" }}
  {{- if kindIs "string" . }}{{ . }}{{ else }}{{ include "web-operator.chartpack.json" . }}{{ end }}
{{- end }}

{{/*
A stand-in for an integer too large for fromYaml. The "print" helper puts the digits back.
*/}}
{{- define "web-operator.chartpack.integer" }}chartpack-integer({{ . }}){{ end }}

{{/*
The text of a ${VAR} placeholder: (list $ NAME) or (list $ NAME DEFAULT).
As in a shell, the default also stands in for an empty value.
*/}}
{{- define "web-operator.chartpack.variable" }}
  {{- $name := index . 1 }}
  {{- $value := index ((first .).Values.variables | default dict) $name }}
  {{- if and (eq (len .) 3) (or (eq $value nil) (eq (toJson $value) `""`)) }}
    {{- last . }}
  {{- else if eq $value nil }}
    {{- required (printf "variables.%s has no default: set it with --set or in a values file" $name) nil }}
  {{- else }}
    {{- include "web-operator.chartpack.text" $value }}
  {{- end }}
{{- end }}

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
