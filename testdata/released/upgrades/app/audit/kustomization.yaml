apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - patch: '{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {audit: "on"}}'
