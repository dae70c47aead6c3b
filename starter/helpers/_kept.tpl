{{/*
Prints, for the notes, how to delete the custom resources that an uninstall keeps. The argument is that of "renderAgain".
*/}}
{{- define "<CHARTNAME>.chartpack.keptResources" }}
  {{- include "<CHARTNAME>.chartpack.renderAgain" . }}
  {{- $commands := "" }}
  {{- range .objects }}
    {{- if include "<CHARTNAME>.chartpack.isKept" . }}
      {{- $_ := set .metadata "namespace" (.metadata.namespace | default $.root.OwnRelease.Namespace) }}
      {{- $commands = print $commands "\n  kubectl delete " (include "<CHARTNAME>.chartpack.forKubectl" .) }}
    {{- end }}
  {{- end }}
  {{- with $commands }}
    {{- print "An uninstall keeps these objects. To delete them and their data, do so first, while their operator runs:\n" . }}
  {{- end }}
{{- end }}
