apiVersion: chartpack/v1
charts:
  - name: app
    source: app/base
    starter: starter
    features:
      audit: {component: app/audit}
    variables:
      REGION: {type: string}
    expose:
      - {value: worker.image, target: Deployment/web, path: "spec.template.spec.containers[name=web].env[name=RELATED_IMAGE_WORKER].value"}
  - name: suite
    dependencies:
      - {chart: app, condition: app.enabled}
  - {name: owned, source: owned.yaml, secrets: {Secret/*: keep}}
  - {name: split, source: owned.yaml, secrets: {Secret/*: keep}, crds: chart}
