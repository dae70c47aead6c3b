{{- define "<CHARTNAME>.banner" -}}{{ .Values.banner.text }}{{- end }}
