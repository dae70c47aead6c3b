{{- define "web-operator.validatingwebhookconfiguration-web-operator-validating-webhook" }}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: web-operator-validating-webhook
  labels:
    app.kubernetes.io/managed-by: {{ .Release.Service | quote }}
    app.kubernetes.io/name: web-operator
    helm.sh/chart: {{ include "web-operator.chartpack.chart" $ }}
  annotations:
    helm.sh/chart: {{ include "web-operator.chartpack.chart" $ }}
webhooks:
- name: websites.web.example.com
  admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: web-operator-webhook
      namespace: {{ .Release.Namespace | quote }}
      path: /validate-website
      {{- if ne (include "web-operator.chartpack.portNumber" (list .Values.services.webhook.ports "https" "443")) "443" }}
      port: {{ include "web-operator.chartpack.portNumber" (list .Values.services.webhook.ports "https" "443") }}
      {{- end }}
  failurePolicy: Fail
  rules:
  - apiGroups:
    - web.example.com
    resources:
    - websites
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
  sideEffects: None
{{- end }}

{{- if .Values.webhooks.validatingWebhook.enabled }}
{{- include "web-operator.chartpack.object" (dict
  "root" $
  "template" "web-operator.validatingwebhookconfiguration-web-operator-validating-webhook"
  "id" "/ValidatingWebhookConfiguration.admissionregistration.k8s.io/web-operator-validating-webhook"
  "steps" (list
    (list "web-operator.chartpack.webhooks" (and (or .Values.webhooks.validatingWebhook.failurePolicy .Values.webhooks.validatingWebhook.timeoutSeconds .Values.webhooks.validatingWebhook.namespaceSelector .Values.webhooks.validatingWebhook.objectSelector) .Values.webhooks.validatingWebhook)))
  "finalSteps" (list
    (list "web-operator.chartpack.ownedPolicies" (and (include "web-operator.chartpack.onCluster" $) (not .Values.webhooks.validatingWebhook.failurePolicy) "initial")))) }}
{{- end }}
