apiVersion: v1
kind: ConfigMap
metadata: {name: queue, namespace: shop}
data: {depth: "10"}
