namespace: relay-system
namePrefix: relay-
resources: [objects.yaml]
configMapGenerator:
  - name: settings
    files: [relay.yaml]
generatorOptions: {disableNameSuffixHash: true}
