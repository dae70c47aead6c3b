namespace: shop
namePrefix: shop-
resources: [workloads.yaml, objects.yaml, ../crd.yaml]
configMapGenerator:
  - {name: settings, literals: [currency=EUR, theme=light]}
secretGenerator:
  - {name: session, literals: [key=only-a-sample]}
  - {name: database, literals: [password=only-a-sample], options: {disableNameSuffixHash: true}}
  - {name: sample, literals: [token=only-a-sample]}
