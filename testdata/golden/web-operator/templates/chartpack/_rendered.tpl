{{/*
Renders templates once more, to see their objects. The argument is a map of root, the chart's context, and parts. Each
part has the files of one chart, and below, the keys that lead to it. The map gains objects, and scopes: the contexts
of the charts that are on. Helm renders subcharts first, which gives each one's context its Template.
*/}}
{{- define "web-operator.chartpack.renderAgain" }}
  {{- $objects := list }}
  {{- $scopes := list }}
  {{- range $part := .parts }}
    {{- $scope := $.root }}
    {{- range $part.below }}{{ $scope = get ($scope.Subcharts | default dict) . | default dict }}{{ end }}
    {{- if $scope.Template }}
      {{- $scopes = append $scopes $scope }}
      {{- range $file := $part.files }}
        {{- range include (print $scope.Template.BasePath "/" $file) $scope | print "\n" | splitList "\n---" }}
          {{- $document := fromYaml . | default dict }}
          {{- range ternary $document.items (list $document) (hasSuffix "List" (toString $document.kind) | and (hasKey $document "items")) }}
            {{- if and .apiVersion .kind (.metadata).name }}{{ $objects = append $objects . }}{{ end }}
          {{- end }}
        {{- end }}
      {{- end }}
    {{- end }}
  {{- end }}
  {{- $_ := set (set . "objects" $objects) "scopes" $scopes }}
{{- end }}

{{/*
Prints something if an object has Helm's keep policy.
*/}}
{{- define "web-operator.chartpack.isKept" }}
  {{- if eq (index (.metadata.annotations | default dict) "helm.sh/resource-policy" | toString) "keep" }}true{{ end }}
{{- end }}

{{/*
Prints an object as kubectl's arguments.
*/}}
{{- define "web-operator.chartpack.forKubectl" }}
  {{- lower .kind }}{{ if contains "/" .apiVersion }}.{{ dir .apiVersion }}{{ end }}/{{ .metadata.name }}
  {{- with .metadata.namespace }} --namespace {{ . }}{{ end }}
{{- end }}

{{/*
A bundle of chartpack's defines this anew for its subcharts. It then prints "bundle", and the kinds whose operator is in it.
*/}}
{{- define "web-operator.chartpack.bundle" }}{{ end }}

{{/*
Prints something if a bundle has the operator of a kind, which is given as Kind.group.
*/}}
{{- define "web-operator.chartpack.isOperatedInBundle" }}
  {{- if has . (include "web-operator.chartpack.bundle" "" | splitList " ") }}true{{ end }}
{{- end }}
