{{- define "web-operator.clusterrolebinding-web-operator-manager-rolebinding" }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: "web-operator-manager-rolebinding{{ include "web-operator.chartpack.text" .Values.rbac.clusterNameSuffix }}"
  labels:
    app.kubernetes.io/managed-by: {{ .Release.Service | quote }}
    app.kubernetes.io/name: web-operator
    helm.sh/chart: {{ include "web-operator.chartpack.chart" $ }}
  annotations:
    helm.sh/chart: {{ include "web-operator.chartpack.chart" $ }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: "web-operator-manager-role{{ include "web-operator.chartpack.text" .Values.rbac.clusterNameSuffix }}"
subjects:
- kind: ServiceAccount
  name: {{ .Values.serviceAccounts.controllerManager.name | quote }}
  namespace: {{ .Release.Namespace | quote }}
{{- end }}

{{- if .Values.rbac.create }}
{{- include "web-operator.chartpack.object" (dict
  "root" $
  "template" "web-operator.clusterrolebinding-web-operator-manager-rolebinding"
  "id" "/ClusterRoleBinding.rbac.authorization.k8s.io/web-operator-manager-rolebinding"
  "finalSteps" (list
    (list "web-operator.chartpack.bindInNamespaces" (and .Values.clusterRoleBindings.managerRolebinding.namespaces (list .Values.clusterRoleBindings.managerRolebinding.namespaces ""))))) }}
{{- end }}
