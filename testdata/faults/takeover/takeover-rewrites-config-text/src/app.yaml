---
apiVersion: v1
kind: ConfigMap
metadata: {name: conf}
data:
  user-data: |
    #cloud-config
    timezone: UTC
  app.properties: |
    server.port: 80
    color: #ff0000
