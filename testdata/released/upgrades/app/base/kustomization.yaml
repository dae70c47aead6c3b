namespace: app
resources: [objects.yaml]
