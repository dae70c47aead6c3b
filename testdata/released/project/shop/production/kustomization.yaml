namespace: shop
resources: [../base, policy.yaml]
replicas: [{name: shop-web, count: 5}]
patches:
  - target: {kind: Deployment}
    patch: '[{"op": "add", "path": "/spec/minReadySeconds", "value": 10}]'
