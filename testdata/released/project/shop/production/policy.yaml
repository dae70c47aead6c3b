apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: shop-db}
spec:
  podSelector: {matchLabels: {app: db}}
  ingress: [{from: [{podSelector: {matchLabels: {app: web}}}]}]
