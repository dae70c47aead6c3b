{{/*
A step that names a Job after the fields that Kubernetes does not let change, so that
Helm replaces it when they do: (list CALL ANYTHING).
*/}}
{{- define "<CHARTNAME>.chartpack.rerunJob" }}
  {{- $job := (first .).object }}
  {{- $fixed := omit $job.spec "activeDeadlineSeconds" "backoffLimit" "parallelism" "suspend" "ttlSecondsAfterFinished" }}
  {{- $name := $job.metadata.name | trunc 52 | trimAll "-." }}
  {{- $_ := set $job.metadata "name" (print $name "-" (toJson $fixed | sha256sum | trunc 10)) }}
{{- end }}

{{/*
A step that keeps a Job as it was installed, and does not bring it back once it is gone: (list CALL ANYTHING).
*/}}
{{- define "<CHARTNAME>.chartpack.runJobOnce" }}
  {{- $call := first . }}
  {{- $job := $call.object }}
  {{- with (lookup $job.apiVersion "Job" ($job.metadata.namespace | default $call.root.Release.Namespace) $job.metadata.name).spec }}
    {{- /* The API server adds these, and refuses a new Job that has them, as a rollback may create. */}}
    {{- if not .manualSelector }}
      {{- $_ := unset . "selector" }}
      {{- $labels := dict "controller-uid" nil "job-name" nil "batch.kubernetes.io/controller-uid" nil "batch.kubernetes.io/job-name" nil }}
      {{- include "<CHARTNAME>.chartpack.setTexts" (list .template.metadata "labels" $labels) }}
      {{- /* A rollback that removed an empty map would remove those labels with it. */}}
      {{- if not (omit .template.metadata "creationTimestamp") }}{{ $_ := unset .template "metadata" }}{{ end }}
    {{- end }}
    {{- $_ := set $job "spec" . }}
  {{- else }}
    {{- if not $call.root.Release.IsInstall }}{{ $_ := set $call "deleted" true }}{{ end }}
  {{- end }}
{{- end }}
