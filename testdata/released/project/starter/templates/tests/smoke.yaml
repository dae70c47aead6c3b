apiVersion: v1
kind: Pod
metadata:
  name: <CHARTNAME>-smoke
  namespace: {{ .Release.Namespace }}
  annotations: {helm.sh/hook: test}
spec:
  restartPolicy: Never
  containers: [{name: smoke, image: "busybox:1.36"}]
