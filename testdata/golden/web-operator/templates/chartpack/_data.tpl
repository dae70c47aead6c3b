{{/*
Refuses to delete data, or to leave a volume behind and start an empty one: (list UPGRADE KINDS CRDS STORAGE).
KINDS are those that the chart has, CRDS the names of the CRDs to look for, and STORAGE matches a spec that asks for a volume.
*/}}
{{- define "web-operator.chartpack.guardData, which global.skipChecks.data=true skips" }}
  {{- $upgrade := first . }}
  {{- $root := $upgrade.root }}
  {{- $kinds := dict }}
  {{- range $kind, $version := dict "PersistentVolumeClaim" "v1" "StatefulSet" "apps/v1" "PersistentVolume" "v1" }}
    {{- if and (or $upgrade.foreign (has $kind (index $ 1))) (or $upgrade.clusterWide (ne $kind "PersistentVolume")) }}
      {{- $_ := set $kinds $kind $version }}
    {{- end }}
  {{- end }}
  {{- /* Custom resources count where the chart keeps one of their kind. */}}
  {{- $holders := list }}
  {{- $places := dict }}
  {{- range $upgrade.objects }}
    {{- $isCustom := and (contains "." .apiVersion) (not (contains ".k8s.io/" .apiVersion)) }}
    {{- if ternary (include "web-operator.chartpack.isKept" .) (hasKey $kinds .kind) $isCustom }}
      {{- $_ := set $places (print .apiVersion " " .kind " " .metadata.namespace) true }}
      {{- $isHook := hasKey (.metadata.annotations | default dict) "helm.sh/hook" }}
      {{- if and (not $isHook) (regexMatch (last $) (toJson .spec)) }}{{ $holders = append $holders . }}{{ end }}
    {{- end }}
  {{- end }}
  {{- range $kind, $version := $kinds }}
    {{- range list $root.OwnRelease $root.Release }}{{ $_ := set $places (print $version " " $kind " " .Namespace) true }}{{ end }}
    {{- /* The previous revision's objects may be in any namespace. */}}
    {{- if and $upgrade.foreign $upgrade.clusterWide }}{{ $_ := set $places (print $version " " $kind " ") true }}{{ end }}
  {{- end }}

  {{- $left := list }}
  {{- range keys $places | sortAlpha }}
    {{- $place := split " " . }}
    {{- $isServed := $root.Capabilities.APIVersions.Has (print $place._0 "/" $place._1) }}
    {{- range $live := (and $isServed (lookup $place._0 $place._1 $place._2 "") | default dict).items }}
      {{- with index $upgrade.rendered (include "web-operator.chartpack.id" $live) }}{{ $holders = without $holders . }}{{ end }}
      {{- $letGo := " meta.helm.sh/release-name-" }}
      {{- $deletesClaims := and ($live.spec).volumeClaimTemplates (eq (($live.spec.persistentVolumeClaimRetentionPolicy).whenDeleted | toString) "Delete") }}
      {{- if or (ne $live.kind "StatefulSet") $deletesClaims }}
        {{- include "web-operator.chartpack.refuseToDelete" (list $upgrade $live "and its data") }}
        {{- if not (include "web-operator.chartpack.isKept" $live) }}{{ $letGo = print $letGo " helm.sh/resource-policy=keep" }}{{ end }}
      {{- end }}
      {{- if and (include "web-operator.chartpack.isDropped" (list $upgrade $live)) (regexMatch (last $) (toJson $live.spec)) }}
        {{- $left = append $left (print (include "web-operator.chartpack.forKubectl" $live) $letGo) }}
      {{- end }}
    {{- end }}
  {{- end }}
  {{- if and $holders $left }}{{ include "web-operator.chartpack.refuseToStartEmpty" (list $upgrade (first $holders) $left) }}{{ end }}

  {{- range $name := ternary (list "") (index . 2) (and $upgrade.foreign $upgrade.clusterWide | empty | not) }}
    {{- if not (or $root.Release.IsInstall (and $name $upgrade.skip.crds) (hasKey $upgrade.rendered (print "apiextensions.k8s.io/CustomResourceDefinition//" $name))) }}
      {{- $found := lookup "apiextensions.k8s.io/v1" "CustomResourceDefinition" "" $name }}
      {{- range $found.items | default (list $found) }}
        {{- include "web-operator.chartpack.refuseToDelete" (list $upgrade . "and every object of its kind") }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}

{{/*
Refuses a new object: (list UPGRADE OBJECT LEFT). LEFT has the arguments of kubectl annotate that let go of each old one.
*/}}
{{- define "web-operator.chartpack.refuseToStartEmpty" }}
  {{- $object := index . 1 }}
  {{- $problem := printf "The %s %v would start empty, while the release leaves data behind under another name." $object.kind $object.metadata.name }}
  {{- $problem = print $problem " To go on using that data, set fullnameOverride, or whatever changed the name, so that the name stays." }}
  {{- $problem = print $problem " To start empty, let go of what is left behind:" }}
  {{- range uniq (last .) }}{{ $problem = printf "%s\n  kubectl annotate --overwrite %s" $problem . }}{{ end }}
  {{- $_ := set (first .) "problems" (append (first .).problems $problem) }}
{{- end }}
