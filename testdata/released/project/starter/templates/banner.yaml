apiVersion: v1
kind: ConfigMap
metadata:
  name: <CHARTNAME>-banner
  namespace: {{ .Release.Namespace }}
data:
  text: {{ include "<CHARTNAME>.banner" . | quote }}
  color: {{ .Values.banner.color | default "grey" | quote }}
  terms: {{ .Files.Get "files/terms.txt" | quote }}
