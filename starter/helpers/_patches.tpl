{{/*
Adds to the argument of "object" the patches whose target matches its id.
A target is [NAMESPACE/]Kind[.group]/name, with * and ? as wildcards.
*/}}
{{- define "<CHARTNAME>.chartpack.findPatches" }}
  {{- $root := .root }}
  {{- $id := splitn "/" 3 .id }}
  {{- $namespaces := list $id._0 }}
  {{- if eq $id._0 (index $root.Chart.Annotations "chartpack/home-namespace") }}
    {{- $namespaces = append $namespaces ($root.Measuring | default $root.Release.Namespace) }}
  {{- end }}
  {{- $names := list $id._2 }}
  {{- if has $id._1 (list "ConfigMap" "Secret") }}
    {{- $names = append $names (regexReplaceAll "-[2456789bcdfghkmt]{10}$" $id._2 "") }}
  {{- end }}
  {{- $kinds := list (lower $id._1) (splitList "." $id._1 | first | lower) }}

  {{- $found := list }}
  {{- range $index, $patch := $root.Values.patches }}
    {{- $parts := splitList "/" $patch.target }}
    {{- if eq (len $parts) 2 }}{{ $parts = prepend $parts "*" }}{{ end }}
    {{- if and (eq (len $parts) 3) (not (has "" $parts))
      (include "<CHARTNAME>.chartpack.glob" (list (last $parts) $names))
      (include "<CHARTNAME>.chartpack.glob" (list (index $parts 1 | lower) $kinds))
      (include "<CHARTNAME>.chartpack.glob" (list (first $parts) $namespaces)) }}
      {{- $found = append $found $patch }}
      {{- with $root.PatchesUsed }}{{ $_ := set . (toString $index) true }}{{ end }}
    {{- end }}
  {{- end }}
  {{- $_ := set . "patches" $found }}
{{- end }}

{{/*
Prints something if PATTERN matches one of NAMES: (list PATTERN NAMES).
*/}}
{{- define "<CHARTNAME>.chartpack.glob" }}
  {{- $pattern := first . }}
  {{- if has $pattern (last .) }}true
  {{- else if or (contains "*" $pattern) (contains "?" $pattern) }}
    {{- $pattern = regexQuoteMeta $pattern | replace `\*` ".*" | replace `\?` "." | printf "^%s$" }}
    {{- range last . }}{{ if regexMatch $pattern . }}true{{ end }}{{ end }}
  {{- end }}
{{- end }}

{{- define "<CHARTNAME>.chartpack.applyPatches" }}
  {{- $call := . }}
  {{- range $patch := .patches }}
    {{- if $patch.delete }}{{ $_ := set $call "deleted" true }}{{ end }}
    {{- with $patch.merge }}{{ include "<CHARTNAME>.chartpack.merge" (list $call.object .) }}{{ end }}
    {{- range $path, $value := $patch.replace }}
      {{- /* A JSON pointer or JSONPath would only add a field that the API server drops. */}}
      {{- if not (regexMatch `^(\["|[^/$.\[][^/.\[]*($|[.\[]))` $path) }}
        {{- fail (printf "patches: %q is not a path; write keys with dots between them, as in spec.ports[name=http].port" $path) }}
      {{- end }}
      {{- $change := dict "object" $call.object "path" $path "value" $value "how" "replace" }}
      {{- include "<CHARTNAME>.chartpack.setPath" $change }}
      {{- /* A profile's saved file may remove an item that the templates leave out under that profile. */}}
      {{- if kindIs "invalid" $value }}
        {{- range $call.root.Values.profiles }}{{ if .enabled }}{{ $_ := set $change "found" true }}{{ end }}{{ end }}
      {{- end }}
      {{- if not $change.found }}
        {{- fail (printf "patches: %s has nothing at %s; check the path against helm template" (trimPrefix "/" $call.id) $path) }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}

{{/*
Fails if a patch matches no object: (list $ FILES). It renders FILES once more, to see which patches they use.
*/}}
{{- define "<CHARTNAME>.chartpack.checkPatches" }}
  {{- $root := first . }}
  {{- $used := dict "" true }}
  {{- $recorder := set (omit $root "") "PatchesUsed" $used }}
  {{- range last . }}{{ $_ := include (print $root.Template.BasePath "/" .) $recorder }}{{ end }}
  {{- range $index, $patch := $root.Values.patches }}
    {{- if not (hasKey $used (toString $index)) }}
      {{- fail (printf "patches[%d]: the target %q matches no object; write [NAMESPACE/]Kind[.group]/name for one that is switched on (CRDs take no patches)" $index $patch.target) }}
    {{- end }}
  {{- end }}
{{- end }}
