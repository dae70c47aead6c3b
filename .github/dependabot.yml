version: 2
updates:
  - package-ecosystem: gomod
    directory: /
    schedule:
      interval: weekly
    groups:
      # Helm is built against one version of the Kubernetes libraries, so they move together.
      helm-and-kubernetes:
        patterns: ["helm.sh/*", "k8s.io/*"]
      # A new kustomize can change what a source builds, so it gets a review of its own.
      kustomize:
        patterns: ["sigs.k8s.io/kustomize/*"]
      others:
        patterns: ["*"]
        exclude-patterns: ["helm.sh/*", "k8s.io/*", "sigs.k8s.io/kustomize/*"]
        update-types: [minor, patch]

  # This covers action.yml as well as the workflows.
  - package-ecosystem: github-actions
    directory: /
    schedule:
      interval: weekly
    groups:
      actions:
        patterns: ["*"]
