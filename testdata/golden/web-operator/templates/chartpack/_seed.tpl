{{/*
Prints the hooks that create a seeded object, or bring the chart's part of it up to date. It takes the STATE of "ownedKeys".
*/}}
{{- define "web-operator.chartpack.seed" }}
  {{- $state := . }}
  {{- include "web-operator.chartpack.checkSeedOwner" . }}
  {{- $metadata := .object.metadata }}
  {{- $own := dict "data" (deepCopy .own) "binaryData" .object.binaryData "labels" $metadata.labels }}
  {{- $_ := set $own "annotations" (merge (dict "chartpack/seeded" "true" "helm.sh/resource-policy" "keep"
    "meta.helm.sh/release-name" .release.Name "meta.helm.sh/release-namespace" .release.Namespace) ($metadata.annotations | default dict)) }}
  {{- range $key, $role := .roles }}
    {{- if or (eq $role "absent") (hasKey $state.written $key) }}{{ $_ := unset $own.data $key }}{{ end }}
  {{- end }}

  {{- $new := omit .object "data" "stringData" "binaryData" }}
  {{- $_ := set $new "metadata" (merge (omit $metadata "labels" "annotations") (pick (.live.metadata | default dict) "ownerReferences")) }}
  {{- $changes := or (not .live) .isCopy (ne (toString .live.type) (toString ($new.type | default .live.type))) (and $new.immutable (not .live.immutable)) }}
  {{- $written := list }}
  {{- range $field, $entries := $own }}
    {{- $isMetadata := has $field (list "labels" "annotations") }}
    {{- $stored := index (ternary ($state.live.metadata | default dict) $state.live $isMetadata) $field | default dict }}
    {{- $stored = omit $stored "chartpack/written" "helm.sh/hook" "helm.sh/hook-weight" "helm.sh/hook-delete-policy" }}
    {{- $entries = $entries | default dict | deepCopy }}
    {{- range $key, $content := $stored }}
      {{- $isWritten := and (not $isMetadata) (hasKey $state.written $key) }}
      {{- if and (not (hasKey $entries $key)) (or $isWritten (ne (get $state.writers (print $field "." $key)) "helm")) }}
        {{- $_ := set $entries $key $content }}
        {{- $written = append $written (print $field "." $key) }}
      {{- end }}
    {{- end }}
    {{- /* A new version alone is no reason to replace the object. */}}
    {{- $changes = or $changes (ne (omit $entries "helm.sh/chart" "app.kubernetes.io/version" | toJson) (omit $stored "helm.sh/chart" "app.kubernetes.io/version" | toJson)) }}
    {{- with $entries }}{{ $_ := set (ternary $new.metadata $new $isMetadata) $field . }}{{ end }}
  {{- end }}
  {{- if $changes }}
    {{- with (.live.metadata).finalizers }}
      {{- fail (printf "the %s %s/%s must be replaced to change it, but has the finalizers %s; remove them for this upgrade, or make the change with kubectl first"
        $new.kind $state.namespace $metadata.name (join ", " .)) }}
    {{- end }}
    {{- include "web-operator.chartpack.printSeedHooks" (list . $new $written) }}
  {{- end }}
{{- end }}

{{/*
Helm does not ask who owns a hook. So this refuses the seeded object of another release, unless that is gone.
*/}}
{{- define "web-operator.chartpack.checkSeedOwner" }}
  {{- $name := get .marks "meta.helm.sh/release-name" }}
  {{- $namespace := get .marks "meta.helm.sh/release-namespace" }}
  {{- if and $name (or (ne $name .release.Name) (ne $namespace .release.Namespace)) }}
    {{- range (lookup "v1" "Secret" $namespace "").items }}
      {{- if and (eq (toString .type) "helm.sh/release.v1") (eq (dig "metadata" "labels" "name" "" .) $name) (eq (dig "metadata" "labels" "status" "" .) "deployed") }}
        {{- fail (printf "the %s %s/%s belongs to the release %s in the namespace %s; uninstall that first, which keeps the object"
          $.object.kind $.namespace $.object.metadata.name $name $namespace) }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}

{{/*
Removes the KEYS that a revision wrote to a Secret through stringData, which Helm never deletes: (list STATE KEYS).
Where replacing the Secret could lose something, their content goes, and their names stay for now.
*/}}
{{- define "web-operator.chartpack.withdrawKeys" }}
  {{- $state := first . }}
  {{- $live := $state.live }}
  {{- $new := dict "apiVersion" "v1" "kind" "Secret" "type" $live.type "immutable" $live.immutable "data" dict "stringData" dict }}
  {{- $_ := set $new "metadata" (pick $live.metadata "namespace" "labels" "annotations" "ownerReferences" | deepCopy) }}
  {{- $written := list }}
  {{- /* Server-side apply would delete what the hook wrote and the manifest lacks, except through stringData. */}}
  {{- $losesNothing := not $live.metadata.ownerReferences }}
  {{- range $key, $content := $state.stored }}
    {{- if not (has $key (last $)) }}
      {{- if not (hasKey $state.own $key) }}{{ $written = append $written (print "data." $key) }}{{ end }}
      {{- if include "web-operator.chartpack.isText" $content }}
        {{- $_ := set $new.stringData $key (b64dec $content) }}
      {{- else }}
        {{- $_ := set $new.data $key $content }}
        {{- $losesNothing = and $losesNothing (hasKey $state.own $key) }}
      {{- end }}
    {{- end }}
  {{- end }}
  {{- range $name, $writer := $state.writers }}
    {{- if and (has $writer (list "program" "person")) (not (hasPrefix "data." $name)) }}{{ $losesNothing = false }}{{ end }}
  {{- end }}

  {{- /* Flux's post-renderer refuses an object that is both a hook and in the manifest. */}}
  {{- $isFlux := hasKey ($live.metadata.labels | default dict) "helm.toolkit.fluxcd.io/name" }}
  {{- $isHelm3 := hasPrefix "v3" $state.root.Capabilities.HelmVersion.Version }}
  {{- if or $state.isCopy (and $state.release.IsUpgrade (not $isFlux) (not $live.metadata.finalizers) (or $isHelm3 $losesNothing)) }}
    {{- include "web-operator.chartpack.printSeedHooks" (list $state $new $written) }}
  {{- else }}
    {{- range last . }}{{ if get $state.stored . }}{{ $_ := set $state.own . "" }}{{ end }}{{ end }}
  {{- end }}
{{- end }}

{{/*
Prints OBJECT as a hook that runs before all others: (list STATE OBJECT WRITTEN), where WRITTEN names others' entries.

A hook can only replace a live object by deleting it. So a copy goes first, which shows that the API server takes
the content, and is deleted last. If Helm stops in between, the next upgrade starts from the copy.
*/}}
{{- define "web-operator.chartpack.printSeedHooks" }}
  {{- $state := first . }}
  {{- $replaces := and (not (empty $state.live)) (not $state.isCopy) }}
  {{- $hooks := list (list $state.object.metadata.name "-1000000" (ternary "before-hook-creation" "hook-failed" $replaces)) }}
  {{- if $state.live }}
    {{- $hooks = append $hooks (list $state.copyName (ternary "-1000001" "-999999" $replaces) "before-hook-creation,hook-succeeded") }}
  {{- end }}
  {{- range $hooks }}
    {{- $hook := dict }}
    {{- range $field, $content := index $ 1 }}{{ with $content }}{{ $_ := set $hook $field (deepCopy .) }}{{ end }}{{ end }}
    {{- $_ := set $hook.metadata "name" (first .) }}
    {{- include "web-operator.chartpack.setTexts" (list $hook.metadata "annotations" (dict "chartpack/written" (join " " (last $) | default nil)
      "helm.sh/hook" "pre-install,pre-upgrade" "helm.sh/hook-weight" (index . 1) "helm.sh/hook-delete-policy" (last .))) }}
    {{- "\n---\n" }}{{ include "web-operator.chartpack.yaml" $hook }}
  {{- end }}
{{- end }}
