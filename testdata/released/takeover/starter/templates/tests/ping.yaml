apiVersion: v1
kind: Pod
metadata:
  name: {{ include "relay.fullname" . }}-ping-{{ randAlphaNum 5 | lower }}
  annotations: {helm.sh/hook: test}
spec:
  restartPolicy: Never
  containers:
    - name: ping
      image: registry.example.com/acme/ping:1.0.0
      args: [{{ printf "%s:%v" (include "relay.fullname" .) .Values.service.port | quote }}, {{ required "set clusterName" .Values.clusterName | quote }}]
