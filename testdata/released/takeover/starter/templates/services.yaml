{{- if .Values.service.headless }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ include "relay.fullname" . }}-peers
spec:
  clusterIP: None
  selector: {{- include "relay.selectorLabels" . | nindent 4 }}
{{- end }}
