{{/*
Helm deletes what a release had and no longer renders, unless the live object has the keep policy. A template cannot
read the previous revision, so the guards look at the cluster. Their argument, UPGRADE, is that of "renderAgain"
with skip, the checks that the user skips. It gains:

  rendered     the objects by id, and again by an id without the namespace, as a live cluster-scoped one has
  clusterWide  whether some object shows that the installer has rights beyond a namespace
  foreign      whether the previous revision may be of a chart that chartpack did not make
  problems     why the upgrade is refused
*/}}
{{- define "web-operator.chartpack.surveyUpgrade" }}
  {{- include "web-operator.chartpack.renderAgain" . }}
  {{- $release := .root.OwnRelease }}
  {{- $_ := set (set . "rendered" dict) "problems" list }}
  {{- $stamped := list }}
  {{- range .objects }}
    {{- $_ := set .metadata "namespace" (.metadata.namespace | default $release.Namespace) }}
    {{- $_ := set $.rendered (include "web-operator.chartpack.id" .) . }}
    {{- $_ := set $.rendered (printf "%s/%s//%v" (dir .apiVersion) .kind .metadata.name) . }}
    {{- if has .kind (list "ClusterRole" "ClusterRoleBinding" "CustomResourceDefinition" "Namespace" "PersistentVolume") }}
      {{- $_ := set $ "clusterWide" true }}
    {{- end }}
    {{- if and (include "web-operator.chartpack.isStamped" .) ($.root.Capabilities.APIVersions.Has (print .apiVersion "/" .kind)) }}
      {{- $stamped = append $stamped . }}
    {{- end }}
  {{- end }}

  {{- /* One live object tells, unless it is kept, and so may be of any revision. If all are renamed, any of its kind will do. */}}
  {{- $seen := false }}
  {{- $settled := and .skip.data .skip.namespaces }}
  {{- range $byName := list true false }}
    {{- range ternary $stamped list (not $seen) }}
      {{- if not $settled }}
        {{- $found := lookup .apiVersion .kind .metadata.namespace (ternary (toString .metadata.name) "" $byName) }}
        {{- range ternary (list $found) $found.items $byName }}
          {{- if and (not $settled) (include "web-operator.chartpack.isOwned" (list $ .)) }}
            {{- $seen = true }}
            {{- $_ := set $ "foreign" (not (include "web-operator.chartpack.isStamped" .)) }}
            {{- $settled = or $.foreign (not (include "web-operator.chartpack.isKept" .)) }}
          {{- end }}
        {{- end }}
      {{- end }}
    {{- end }}
  {{- end }}
  {{- /* Other charts may have the same stamps, but the helpers alone make a release of chartpack's larger than this. */}}
  {{- if and .root.Chart.IsRoot (not (and .skip.data .skip.namespaces)) }}
    {{- $previous := lookup "v1" "Secret" $release.Namespace (printf "sh.helm.release.v1.%s.v%d" $release.Name (sub $release.Revision 1)) }}
    {{- if or (not $seen) (and $previous (lt (len $previous.data.release) 16000)) }}{{ $_ := set . "foreign" true }}{{ end }}
  {{- end }}
{{- end }}

{{- define "web-operator.chartpack.id" }}
  {{- printf "%s/%s/%v/%v" (dir .apiVersion) .kind (.metadata.namespace | default "") .metadata.name }}
{{- end }}

{{/*
Prints something if an object has helm.sh/chart as both label and annotation, as chartpack's do.
*/}}
{{- define "web-operator.chartpack.isStamped" }}
  {{- with index (.metadata.annotations | default dict) "helm.sh/chart" }}
    {{- if eq (toString .) (index ($.metadata.labels | default dict) "helm.sh/chart" | toString) }}true{{ end }}
  {{- end }}
{{- end }}

{{/*
Prints something if the release owns a live object: (list UPGRADE LIVE). A controller's objects may have copies of the marks.
*/}}
{{- define "web-operator.chartpack.isOwned" }}
  {{- $release := (first .).root.OwnRelease }}
  {{- $metadata := (last .).metadata | default dict }}
  {{- $annotations := $metadata.annotations | default dict }}
  {{- $isOwned := and (not $metadata.deletionTimestamp)
    (eq (get $annotations "meta.helm.sh/release-name") $release.Name)
    (eq (get $annotations "meta.helm.sh/release-namespace") $release.Namespace) }}
  {{- range $metadata.ownerReferences }}{{ $isOwned = and $isOwned (not .controller) }}{{ end }}
  {{- if $isOwned }}true{{ end }}
{{- end }}

{{/*
Prints something if the release owns a live object and no longer renders it: (list UPGRADE LIVE).
A subchart does not see what the rest of the release renders, so it goes by the object's label.
*/}}
{{- define "web-operator.chartpack.isDropped" }}
  {{- $upgrade := first . }}
  {{- $live := last . }}
  {{- if and (include "web-operator.chartpack.isOwned" .) (not (hasKey $upgrade.rendered (include "web-operator.chartpack.id" $live))) }}
    {{- $label := get ($live.metadata.labels | default dict) "helm.sh/chart" }}
    {{- $isOwn := or $upgrade.root.Chart.IsRoot (and $upgrade.foreign (not $label)) }}
    {{- range $upgrade.scopes }}{{ $isOwn = or $isOwn (regexMatch (printf `^%s-v?\d` (regexQuoteMeta .Chart.Name)) $label) }}{{ end }}
    {{- if $isOwn }}true{{ end }}
  {{- end }}
{{- end }}

{{/*
Refuses the upgrade if Helm would delete a live object: (list UPGRADE LIVE WHY).
*/}}
{{- define "web-operator.chartpack.refuseToDelete" }}
  {{- $upgrade := first . }}
  {{- $live := index . 1 }}
  {{- if and (include "web-operator.chartpack.isDropped" (initial .)) (not (include "web-operator.chartpack.isKept" $live)) }}
    {{- $problem := printf "Helm would delete the %s %s, %s. Delete it yourself, or keep it:" $live.kind $live.metadata.name (last .) }}
    {{- $remedy := printf "kubectl annotate --overwrite %s helm.sh/resource-policy=keep" (include "web-operator.chartpack.forKubectl" $live) }}
    {{- $_ := set $upgrade "problems" (append $upgrade.problems (print $problem "\n  " $remedy)) }}
  {{- end }}
{{- end }}

{{/*
Keeps the Namespaces that an earlier chart had: (list UPGRADE HOME KEYS). HOME is the Namespace in the source, if it has
one, and KEYS are those of its labels and annotations. A forbidden lookup fails the render, so this lists Namespaces
only where the installer is likely to have the right. A Secret then names them, as a rollback is safe only between
revisions that all have them. The helper's name is for the error of a forbidden lookup.
*/}}
{{- define "web-operator.chartpack.keepNamespaces, which global.skipChecks.namespaces=true skips" }}
  {{- $upgrade := first . }}
  {{- $release := $upgrade.root.OwnRelease }}
  {{- $record := print "chartpack.namespaces." $release.Name }}
  {{- $kept := dict }}
  {{- range ((lookup "v1" "Secret" $release.Namespace $record).data).names | default "" | b64dec | splitList " " | compact }}
    {{- $_ := set $kept . (lookup "v1" "Namespace" "" .) }}
  {{- end }}

  {{- $mayList := or $upgrade.clusterWide (and $upgrade.foreign (not (has (index . 1) (list "" $release.Namespace)))) }}
  {{- if and $upgrade.foreign (not $mayList) }}
    {{- $mayList = include "web-operator.chartpack.isOwned" (list $upgrade (lookup "v1" "Namespace" "" $release.Namespace)) }}
    {{- if not $mayList }}
      {{- /* Without a RoleBinding from elsewhere, whoever installs here has rights to the cluster. */}}
      {{- $mayList = true }}
      {{- range (lookup "rbac.authorization.k8s.io/v1" "RoleBinding" $release.Namespace "").items }}
        {{- $mayList = and $mayList (or (hasPrefix "system:" .metadata.name) (include "web-operator.chartpack.isOwned" (list $upgrade .))) }}
      {{- end }}
    {{- end }}
  {{- end }}
  {{- if $mayList }}
    {{- $_ := set $upgrade "clusterWide" true }}
    {{- range (lookup "v1" "Namespace" "" "").items }}
      {{- if not (include "web-operator.chartpack.isKept" .) }}{{ $_ := set $kept .metadata.name . }}{{ end }}
    {{- end }}
  {{- end }}

  {{- $names := list }}
  {{- range $name, $live := $kept }}
    {{- if not $upgrade.root.Chart.IsRoot }}
      {{- /* The parent chart may render it too. */}}
      {{- include "web-operator.chartpack.refuseToDelete" (list $upgrade $live "and everything in it") }}
    {{- else if include "web-operator.chartpack.isDropped" (list $upgrade $live) }}
      {{- $names = append $names $name }}
      {{- /* The earlier chart's labels must stay, and a rollback must not take anyone else's. */}}
      {{- $metadata := dict "name" $name "labels" dict "annotations" (dict "helm.sh/resource-policy" "keep") }}
      {{- range $field := list "labels" "annotations" }}
        {{- range $key, $value := omit (index $live.metadata $field | default dict) "helm.sh/resource-policy" }}
          {{- $isCharts := has $key (last $) }}
          {{- range $live.metadata.managedFields }}
            {{- $isCharts = or $isCharts (and (contains "helm" .manager) (hasKey (dig "fieldsV1" "f:metadata" (print "f:" $field) dict .) (print "f:" $key))) }}
          {{- end }}
          {{- if $isCharts }}{{ $_ := set (index $metadata $field) $key $value }}{{ end }}
        {{- end }}
      {{- end }}
      {{- print "\n---\n" (toYaml (dict "apiVersion" "v1" "kind" "Namespace" "metadata" $metadata)) }}
    {{- end }}
  {{- end }}
  {{- with $names }}
    {{- $metadata := dict "name" $record "namespace" $release.Namespace }}
    {{- print "\n---\n" (toYaml (dict "apiVersion" "v1" "kind" "Secret" "metadata" $metadata "data" (dict "names" (join " " . | b64enc)))) }}
  {{- end }}
{{- end }}
