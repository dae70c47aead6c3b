apiVersion: v1
entries:
  cache:
  - annotations:
      chartpack/crd-chart: cache-crds
      chartpack/crds: chart
      chartpack/format: v1
      chartpack/home-namespace: shop
    apiVersion: v2
    appVersion: 1.0.0
    created: "2026-12-26T10:02:28Z"
    description: A Helm chart for cache
    digest: 5266243ae86284c42006efc83506164a5750b9ab8735b0766b9cba4c26001b40
    name: cache
    urls:
    - cache-1.0.0.tgz
    version: 1.0.0
  cache-crds:
  - annotations:
      chartpack/crd-chart-of: cache
      chartpack/crds: chart
      chartpack/format: v1
      chartpack/home-namespace: shop
    apiVersion: v2
    appVersion: 1.0.0
    created: "2026-12-26T10:02:28Z"
    dependencies:
    - condition: crds.enabled
      name: crds
      repository: ""
      version: 1.0.0
    description: The CustomResourceDefinitions of cache
    digest: 1b3a49e5de76c82e6d9d2507dc04c95591870b9f3539c05010295e705425e1f2
    name: cache-crds
    urls:
    - cache-crds-1.0.0.tgz
    version: 1.0.0
  queue:
  - annotations:
      chartpack/format: v1
      chartpack/home-namespace: shop
    apiVersion: v2
    appVersion: 1.0.0
    created: "2026-12-26T10:02:25Z"
    description: A Helm chart for queue
    digest: 241e5257dc0e61afe41c802fadd9a2edc150748fb5000db77e93828ee8774595
    name: queue
    urls:
    - queue-1.0.0.tgz
    version: 1.0.0
  shop:
  - annotations:
      artifacthub.io/images: |
        - name: agent
          image: registry.example.com/shop/agent:1.0
        - name: prepare
          image: busybox:1.36
        - name: web
          image: registry.example.com/shop/web:v1.0.0
        - name: worker
          image: registry.example.com/shop/worker:1.0
        - name: db
          image: registry.example.com/shop/db:16
      chartpack/crds: templates
      chartpack/format: v1
      chartpack/home-namespace: shop
      chartpack/required-values: '{"secrets":{"database":{"stringData":{"password":"chartpack-stand-in"}}}}'
      example.com/category: retail
      example.com/support: business hours
    apiVersion: v2
    appVersion: v1.0.0
    created: "2026-12-26T10:02:27Z"
    dependencies:
    - condition: crds.enabled
      name: crds
      repository: ""
      version: 1.0.0
    description: A small shop.
    digest: f4aa0d1c06c89222fff76e9493b3315355b976f10ef3180a167bb70a81282bfa
    home: https://shop.example.com
    icon: https://shop.example.com/icon.png
    keywords:
    - shop
    kubeVersion: '>=1.23.0-0'
    maintainers:
    - email: shop@example.com
      name: Shop maintainers
      url: https://shop.example.com/team
    name: shop
    sources:
    - https://git.example.com/shop
    urls:
    - shop-1.0.0.tgz
    version: 1.0.0
generated: "2026-12-26T10:02:28Z"
