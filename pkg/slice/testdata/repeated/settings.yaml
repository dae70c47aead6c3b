apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  annotations:
    owner: web
    owner: shop
