serviceAccounts:
  web: {name: storefront, annotations: {example.com/role: shop}}
services:
  web: {type: LoadBalancer, annotations: {example.com/balancer: internal}}
configMaps:
  settings: {data: {theme: dark, language: sv}}
secrets:
  session: {stringData: {key: chosen-by-the-consumer}}
persistentVolumeClaims:
  uploads: {size: 5Gi, storageClassName: fast}
ingresses:
  web: {className: public, annotations: {example.com/redirect: "true"}}
