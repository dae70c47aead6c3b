{{- /* Checks a real cluster before Helm changes it. Helm renders this last. */}}
{{- if .Capabilities.APIVersions.Has "v1/Secret" }}
  {{- $skip := (.Values.global).skipChecks | default dict }}
  {{- if and .Release.IsUpgrade (not (include "web-operator.chartpack.bundle" "")) }}
    {{- $upgrade := dict "root" $ "skip" $skip "parts" (list
      (dict "below" (list) "files" (list
        "chartpack/extra-objects.yaml"
        "clusterrole-web-operator-manager-role.yaml"
        "clusterrole-web-operator-website-editor-role.yaml"
        "clusterrolebinding-web-operator-manager-rolebinding.yaml"
        "configmap-web-operator-manager-config.yaml"
        "customresourcedefinition-websites.web.example.com.yaml"
        "deployment-web-operator-controller-manager.yaml"
        "networkpolicy-web-operator-controller-manager.yaml"
        "role-web-operator-leader-election-role.yaml"
        "rolebinding-web-operator-leader-election-rolebinding.yaml"
        "service-web-operator-metrics.yaml"
        "service-web-operator-webhook.yaml"
        "serviceaccount-web-operator-controller-manager.yaml"
        "servicemonitor-web-operator-metrics.yaml"
        "validatingwebhookconfiguration-web-operator-validating-webhook.yaml"))) }}
    {{- include "web-operator.chartpack.surveyUpgrade" $upgrade }}
    {{- if .Release.IsUpgrade }}
      {{- if not $skip.namespaces }}{{ include "web-operator.chartpack.keepNamespaces, which global.skipChecks.namespaces=true skips" (list $upgrade "web-system" (list "app.kubernetes.io/managed-by" "app.kubernetes.io/name" "pod-security.kubernetes.io/enforce")) }}{{ end }}
      {{- if not $skip.data }}{{ include "web-operator.chartpack.guardInUse, which global.skipChecks.data=true skips" (list $upgrade (list "ConfigMap" "ServiceAccount" "Secret")) }}{{ end }}
    {{- end }}
    {{- if not $skip.data }}{{ include "web-operator.chartpack.guardData, which global.skipChecks.data=true skips" (list $upgrade list (ternary (list "websites.web.example.com") list (or $upgrade.clusterWide (not .Values.crds.keep))) "\"(persistence|storage|storageClass|storageClassName|volumeClaimSpec|volumeClaimTemplate|volumeClaimTemplates)\":") }}{{ end }}
    {{- with $upgrade.problems }}
      {{- fail (print "the chart refuses to lose data.\n" (uniq . | join "\n") "\n") }}
    {{- end }}
  {{- end }}
{{- end }}
