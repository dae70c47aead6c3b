{{- define "relay.name" }}{{ .Values.nameOverride | default .Chart.Name }}{{ end }}

{{- define "relay.fullname" }}
{{- .Values.fullnameOverride | default (printf "%s-%s" .Release.Name (include "relay.name" .)) | trunc 63 | trimSuffix "-" }}
{{- end }}

{{- define "relay.selectorLabels" -}}
app: {{ include "relay.name" . }}
release: {{ .Release.Name }}
{{- end }}

{{/* The account that the servers run as. */}}
{{- define "relay.account" }}
{{- .Values.serviceAccount.name | default (ternary (include "relay.fullname" .) "default" .Values.serviceAccount.create) }}
{{- end }}
