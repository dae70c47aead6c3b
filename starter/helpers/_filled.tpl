{{/*
Refuses to start a Secret empty, while the release leaves what a program wrote to its keys under another name.
The argument is UPGRADE. A seeded Secret is in no manifest, so this goes by the notes of "ownedKeys".
*/}}
{{- define "<CHARTNAME>.chartpack.guardFilled, which global.skipChecks.data=true skips" }}
  {{- $upgrade := . }}
  {{- $secrets := dict }}
  {{- range .scopes }}{{ range $id, $state := .SecretStates }}{{ $_ := set $secrets $id $state }}{{ end }}{{ end }}
  {{- range $new := $secrets }}
    {{- if and (not $new.live) (or (not $new.own) (without (values $new.roles) "shared")) }}
      {{- $left := list }}
      {{- range uniq (list $new.namespace $upgrade.root.OwnRelease.Namespace) }}
        {{- range $live := (lookup "v1" "Secret" . "").items }}
          {{- if and (not (hasKey $secrets (print $live.metadata.namespace "/" $live.metadata.name))) (include "<CHARTNAME>.chartpack.isDropped" (list $upgrade $live)) }}
            {{- if and (ne $live.type "kubernetes.io/service-account-token") (include "<CHARTNAME>.chartpack.hasContentFor" (list $live $new)) }}
              {{- $left = append $left (print (include "<CHARTNAME>.chartpack.forKubectl" $live) " meta.helm.sh/release-name- helm.sh/resource-policy=keep") }}
            {{- end }}
          {{- end }}
        {{- end }}
      {{- end }}
      {{- if $left }}{{ include "<CHARTNAME>.chartpack.refuseToStartEmpty" (list $upgrade $new.object $left) }}{{ end }}
    {{- end }}
  {{- end }}
{{- end }}

{{/*
Prints something if a live Secret has content where a new one waits for a program's: (list LIVE STATE).
A new one that has no keys at all waits for any.
*/}}
{{- define "<CHARTNAME>.chartpack.hasContentFor" }}
  {{- $old := dict "live" (first .) "marks" (first .).metadata.annotations }}
  {{- $new := last . }}
  {{- include "<CHARTNAME>.chartpack.findWriters" $old }}
  {{- range $key, $content := $old.live.data }}
    {{- $role := get $new.roles $key }}
    {{- $isTheirs := has (get $old.writers (print "data." $key)) (list "program" "person" "earlier") }}
    {{- /* An earlier chart may have written the content of an empty key again, as Helm. */}}
    {{- if and $content (or (has $role (list "absent" "demanded")) (and $isTheirs (or (eq $role "initial") (not (or $new.own $new.roles))))) }}true{{ end }}
  {{- end }}
{{- end }}
