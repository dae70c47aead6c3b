{{/*
Helm deletes what a release had and no longer renders, unless the live object has the keep policy. A template cannot
read the previous revision, so the guards look at the cluster. Their argument, UPGRADE, is that of "renderAgain"
with skip, the checks that the user skips. It gains:

  rendered     the objects by id, and again by an id without the namespace, as a live cluster-scoped one has
  clusterWide  whether some object shows that the installer has rights beyond a namespace
  foreign      whether the previous revision may be of a chart that chartpack did not make
  problems     why the upgrade is refused
*/}}
{{- define "<CHARTNAME>.chartpack.surveyUpgrade" }}
  {{- include "<CHARTNAME>.chartpack.renderAgain" . }}
  {{- $release := .root.OwnRelease }}
  {{- $_ := set (set . "rendered" dict) "problems" list }}
  {{- $stamped := list }}
  {{- range .objects }}
    {{- $_ := set .metadata "namespace" (.metadata.namespace | default $release.Namespace) }}
    {{- $_ := set $.rendered (include "<CHARTNAME>.chartpack.id" .) . }}
    {{- $_ := set $.rendered (printf "%s/%s//%v" (dir .apiVersion) .kind .metadata.name) . }}
    {{- if has .kind (list "ClusterRole" "ClusterRoleBinding" "CustomResourceDefinition" "Namespace" "PersistentVolume") }}
      {{- $_ := set $ "clusterWide" true }}
    {{- end }}
    {{- if and (include "<CHARTNAME>.chartpack.isStamped" .) ($.root.Capabilities.APIVersions.Has (print .apiVersion "/" .kind)) }}
      {{- $stamped = append $stamped . }}
    {{- end }}
  {{- end }}

  {{- if and $release.IsUpgrade (not (and .skip.data .skip.namespaces)) }}
    {{- include "<CHARTNAME>.chartpack.findPreviousChart" (list . $stamped) }}
  {{- end }}
{{- end }}

{{/*
Sets foreign, by the live objects of those that are rendered with chartpack's stamps: (list UPGRADE OBJECTS).
One tells, unless it is kept, and so may be of any revision. If all are renamed, any of their kinds will do.
*/}}
{{- define "<CHARTNAME>.chartpack.findPreviousChart" }}
  {{- $upgrade := first . }}
  {{- $seen := false }}
  {{- $settled := false }}
  {{- range $byName := list true false }}
    {{- range ternary (last $) list (not $seen) }}
      {{- if not $settled }}
        {{- $found := lookup .apiVersion .kind .metadata.namespace (ternary (toString .metadata.name) "" $byName) }}
        {{- range ternary (list $found) $found.items $byName }}
          {{- if and (not $settled) (include "<CHARTNAME>.chartpack.isOwned" (list $upgrade .)) }}
            {{- $_ := set $upgrade "foreign" (not (include "<CHARTNAME>.chartpack.isStamped" .)) }}
            {{- $seen = true }}
            {{- $settled = or $upgrade.foreign (not (include "<CHARTNAME>.chartpack.isKept" .)) }}
          {{- end }}
        {{- end }}
      {{- end }}
    {{- end }}
  {{- end }}
  {{- if $upgrade.root.Chart.IsRoot }}
    {{- /* Other charts may have the same stamps, but the helpers alone make a release of chartpack's larger than this. */}}
    {{- $release := $upgrade.root.OwnRelease }}
    {{- $previous := lookup "v1" "Secret" $release.Namespace (printf "sh.helm.release.v1.%s.v%d" $release.Name (sub $release.Revision 1)) }}
    {{- if or (not $seen) (and $previous (lt (len $previous.data.release) 16000)) }}{{ $_ := set $upgrade "foreign" true }}{{ end }}
  {{- end }}
{{- end }}

{{- define "<CHARTNAME>.chartpack.id" }}
  {{- printf "%s/%s/%v/%v" (dir .apiVersion) .kind (.metadata.namespace | default "") .metadata.name }}
{{- end }}

{{/*
Prints something if an object has helm.sh/chart as both label and annotation, as chartpack's do.
*/}}
{{- define "<CHARTNAME>.chartpack.isStamped" }}
  {{- with index (.metadata.annotations | default dict) "helm.sh/chart" }}
    {{- if eq (toString .) (index ($.metadata.labels | default dict) "helm.sh/chart" | toString) }}true{{ end }}
  {{- end }}
{{- end }}

{{/*
Prints something if the release owns a live object: (list UPGRADE LIVE). A controller's objects may have copies of the marks.
*/}}
{{- define "<CHARTNAME>.chartpack.isOwned" }}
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
{{- define "<CHARTNAME>.chartpack.isDropped" }}
  {{- $upgrade := first . }}
  {{- $live := last . }}
  {{- if and (include "<CHARTNAME>.chartpack.isOwned" .) (not (hasKey $upgrade.rendered (include "<CHARTNAME>.chartpack.id" $live))) }}
    {{- $label := get ($live.metadata.labels | default dict) "helm.sh/chart" }}
    {{- $isOwn := or $upgrade.root.Chart.IsRoot (and $upgrade.foreign (not $label)) }}
    {{- range $upgrade.scopes }}{{ $isOwn = or $isOwn (regexMatch (printf `^%s-v?\d+(\.|$)` (regexQuoteMeta .Chart.Name)) $label) }}{{ end }}
    {{- if $isOwn }}true{{ end }}
  {{- end }}
{{- end }}

{{/*
Refuses the upgrade if Helm would delete a live object: (list UPGRADE LIVE WHY).
*/}}
{{- define "<CHARTNAME>.chartpack.refuseToDelete" }}
  {{- $upgrade := first . }}
  {{- $live := index . 1 }}
  {{- if and $upgrade.root.Release.IsUpgrade (include "<CHARTNAME>.chartpack.isDropped" (initial .)) (not (include "<CHARTNAME>.chartpack.isKept" $live)) }}
    {{- $problem := printf "Helm would delete the %s %s, %s. Delete it yourself, or keep it:" $live.kind $live.metadata.name (last .) }}
    {{- $remedy := printf "kubectl annotate --overwrite %s helm.sh/resource-policy=keep" (include "<CHARTNAME>.chartpack.forKubectl" $live) }}
    {{- $_ := set $upgrade "problems" (append $upgrade.problems (print $problem "\n  " $remedy)) }}
  {{- end }}
{{- end }}
