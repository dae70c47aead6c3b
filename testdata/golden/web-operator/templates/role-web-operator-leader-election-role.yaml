{{- define "web-operator.role-web-operator-leader-election-role" }}
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: web-operator-leader-election-role
  namespace: {{ .Release.Namespace | quote }}
  labels:
    app.kubernetes.io/managed-by: {{ .Release.Service | quote }}
    app.kubernetes.io/name: web-operator
    helm.sh/chart: {{ include "web-operator.chartpack.chart" $ }}
  annotations:
    helm.sh/chart: {{ include "web-operator.chartpack.chart" $ }}
rules:
- apiGroups:
  - coordination.k8s.io
  resources:
  - leases
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - patch
- apiGroups:
  - ""
  resources:
  - events
  verbs:
  - create
  - patch
{{- end }}

{{- if .Values.rbac.create }}
{{- include "web-operator.chartpack.object" (dict
  "root" $
  "template" "web-operator.role-web-operator-leader-election-role"
  "id" "web-system/Role.rbac.authorization.k8s.io/web-operator-leader-election-role"
  "steps" (list
    (list "web-operator.chartpack.extraRules" (and .Values.roles.leaderElectionRole.extraRules (list "roles.leaderElectionRole.extraRules" .Values.roles.leaderElectionRole.extraRules))))) }}
{{- end }}
