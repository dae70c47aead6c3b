package chartdir

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/generate/bind"
	"github.com/chartpack/chartpack/internal/helm"
)

// aliasCheck takes a chart's name, its aliases, and its templates with those of its subcharts.
//
// It renders each alias again, as only the user's values tell which objects there are and what they are called.
// Helm renders subcharts first, which gives each one's scope its Template. A hook is created anew, so it cannot clash.
const aliasCheck = `{{- /* Helm would merge the objects that two aliases of one chart both render, or fail halfway through. */}}
{{- $chart := %s }}
{{- $on := list }}
{{- range list %s }}
  {{- if hasKey ($.Subcharts | default dict) . }}{{ $on = append $on . }}{{ end }}
{{- end }}
{{- $templates := list%s }}
{{- $owners := dict }}
{{- range $alias := ternary $on list (gt (len $on) 1) }}
  {{- range $part := $templates }}
    {{- $scope := get $.Subcharts $alias }}
    {{- range $part.below }}{{ $scope = get ($scope.Subcharts | default dict) . | default dict }}{{ end }}
    {{- range $file := ternary $part.files list (hasKey $scope "Template") }}
      {{- range regexSplit "(?m)^---" (include (print $scope.Template.BasePath "/" $file) $scope) -1 }}
        {{- $document := fromYaml . | default dict }}
        {{- range ternary $document.items (list $document) (hasSuffix "List" (toString $document.kind) | and (hasKey $document "items")) }}
          {{- $metadata := .metadata | default dict }}
          {{- if and $metadata.name (not (hasKey ($metadata.annotations | default dict) "helm.sh/hook")) }}
            {{- $id := toJson (list (dir (toString .apiVersion)) .kind ($metadata.namespace | default $.Release.Namespace) $metadata.name) }}
            {{- $owner := get $owners $id | default $alias }}
            {{- if ne $owner $alias }}
              {{- fail (printf "%%s and %%s are both the chart %%s, and both render %%v/%%v: turn one of them off, or set values that rename that object or leave it out" $owner $alias $chart .kind $metadata.name) }}
            {{- end }}
            {{- $_ := set $owners $id $alias }}
          {{- end }}
        {{- end }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}
`

// AddAliasCheck makes the chart refuse the values under which two aliases of one dependency render the same object.
// The folder must have its Chart.yaml and its subcharts.
func (f *Folder) AddAliasCheck(dependencies []*helm.Dependency) {
	aliases := map[string][]string{}
	for _, dependency := range dependencies {
		aliases[dependency.Name] = append(aliases[dependency.Name], cmp.Or(dependency.Alias, dependency.Name))
	}
	maps.DeleteFunc(aliases, func(_ string, keys []string) bool { return len(keys) < 2 })
	if len(aliases) == 0 {
		return
	}
	files, _ := f.Files() // The folder keeps its error.
	chart, err := helm.FromFiles(files)
	if err != nil {
		f.fail(err)
		return
	}
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(aliases)) {
		// A dependency that is missing is reported when the chart is loaded.
		if subchart := chart.Subcharts()[aliases[name][0]]; subchart != nil {
			fmt.Fprintf(&text, aliasCheck, bind.Quote(name), quoteEach(aliases[name]), templatesOf(subchart, nil))
		}
	}
	f.Add(HelpersDir+"aliases.yaml", []byte(text.String()), "the check of aliases")
}

// templatesOf spells one list item for the chart, to which the keys in below lead, and one for each chart within it.
func templatesOf(chart *helm.Chart, below []string) string {
	text := fmt.Sprintf("\n  (dict \"below\" (list %s) \"files\" (list %s))", quoteEach(below), quoteEach(chart.ObjectTemplates()))
	subcharts := chart.Subcharts()
	for _, key := range slices.Sorted(maps.Keys(subcharts)) {
		text += templatesOf(subcharts[key], append(slices.Clip(below), key))
	}
	return text
}

func quoteEach(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = string(bind.Quote(text))
	}
	return strings.Join(quoted, " ")
}
