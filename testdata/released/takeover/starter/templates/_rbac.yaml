{{- $kind := ternary "Role" "ClusterRole" .Values.rbac.namespaced }}
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata:
  name: {{ include "relay.fullname" . }}
rules: [{apiGroups: [relay.example.com], resources: [routes], verbs: [get, list]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata:
  name: {{ include "relay.fullname" . }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: {{ include "relay.fullname" . }}}
subjects: [{kind: ServiceAccount, name: {{ include "relay.account" . }}, namespace: {{ .Release.Namespace }}}]
