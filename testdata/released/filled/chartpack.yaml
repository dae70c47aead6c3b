apiVersion: chartpack/v1
charts:
  - {name: filled, source: objects.yaml, secrets: {Secret/*: keep}}
