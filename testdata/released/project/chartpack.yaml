apiVersion: chartpack/v1
charts:
  - name: shop
    source: shop/base
    homeNamespace: shop
    starter: starter
    tagPrefix: shop/
    loadRestrictor: LoadRestrictionsNone
    enableHelm: true
    metadata:
      apiVersion: v2
      type: application
      name: shop
      version: 1.0.0
      appVersion: v1.0.0
      description: A small shop.
      kubeVersion: ">=1.23.0-0"
      keywords: [shop]
      home: https://shop.example.com
      sources: [https://git.example.com/shop]
      maintainers: [{name: Shop maintainers, email: shop@example.com, url: https://shop.example.com/team}]
      icon: https://shop.example.com/icon.png
      deprecated: false
      annotations: {example.com/category: retail}
    images: {web: "registry.example.com/shop/web:{appVersion}"}
    crds: templates
    include: ["*/*"]
    exclude: [ConfigMap/shop-scratch]
    annotations:
      - {target: Job/shop-migrate, set: {helm.sh/hook: post-upgrade}}
    secrets: {Secret/shop-session: keep, Secret/shop-database: value, Secret/shop-sample: omit}
    keys: {Deployment/shop-web: front}
    expose:
      - {value: grace.seconds, target: StatefulSet/shop-db, path: spec.template.spec.terminationGracePeriodSeconds, description: How long the database may take to stop.}
    variables:
      REGION: {type: string, description: Where the shop sells.}
      HISTORY: {type: integer, description: Finished reports to keep.}
    features:
      audit: {component: shop/audit, description: Records each order., default: true}
      debug: {component: shop/debug, description: Logs every request., conflicts: [audit]}
    profiles: {production: shop/production}
  - name: cache
    source: cache
    crds: chart
    metadata: {version: 1.0.0}
  - name: stack
    metadata: {version: 1.0.0}
    dependencies:
      - {chart: cache, condition: cache.enabled}
      - name: queue
        version: 1.0.0
        repository: https://charts.example.com/charts
        digest: sha256:241e5257dc0e61afe41c802fadd9a2edc150748fb5000db77e93828ee8774595
        alias: orders
        condition: orders.enabled
        enabled: false
publish:
  to: [pages]
  remote: origin
  branch: gh-pages
  pagesDir: charts
  url: https://charts.example.com/charts
  githubRepo: acme/shop
