# How chartpack turns this project into a Helm chart. Paths are relative to this file.
# "chartpack build" writes the chart to dist/. Its version comes from git tags.
apiVersion: chartpack/v1
charts:
  - name: relay
    source: source
    # Your own templates, values and README go in the starter, and from there into the chart.
    starter: starter

    # Every reference to this namespace follows the release's namespace.
    homeNamespace: relay-system

    # Where the CRDs go: templates, chart or dir. A change after the first release breaks upgrades.
    # Chosen because: a release of the old chart keeps its CRDs only in this layout
    crds: templates

    # Any Chart.yaml field.
    # metadata:
    #   description: What the chart installs

    # Images to replace. {appVersion} is the git tag.
    # images:
    #   registry.example.com/acme/relay: "registry.example.com/acme/relay:{appVersion}"

    # Names and selectors as the old chart gave them, so that an upgrade keeps each workload.
    naming:
      release: relay
      fullname: "{release}-{name}"
      names: # The source's object, and the old chart's name for it.
        ServiceAccount/relay-server: "{fullname}"
        Deployment/relay-server: "{fullname}-server | trunc 63"
        ClusterRole/relay-reader: "{fullname}"
        ClusterRoleBinding/relay-reader: "{fullname}"
        Service/relay-server: "{fullname}"
        ConfigMap/relay-settings: "{fullname}"
      selectors: # Kubernetes refuses an upgrade that changes one of these.
        Deployment/relay-server: {app: "{name}", release: "{release}"}

    # The old chart's values, and what each sets now. Their comments and schema are in the starter,
    # as are the values that only its templates read.
    aliases:
      clusterName:
        required: true
        changes:
          - workloads.server.containers.main.flags.cluster
      replicaCount: workloads.server.replicas
      image.registry: workloads.server.containers.main.image.registry
      image.repository: workloads.server.containers.main.image.repository
      image.tag: workloads.server.containers.main.image.tag
      logLevel: workloads.server.containers.main.flags.log-level
      port:
        - workloads.server.containers.main.ports.http
        - {to: workloads.server.containers.main.flags.listen, format: ":{value}"}
      verbose: {to: workloads.server.containers.main.extraArgs, when: true, append: true, set: ["--verbose"]}
      peers: {to: workloads.server.containers.main.flags.peers, join: ","}
      gates: {to: workloads.server.containers.main.flags.gates, from: items, format: "{value.name}={value.enabled}", join: ","}
      extraArgs: {to: workloads.server.containers.main.extraArgs, append: true}
      extraEnv: {to: workloads.server.containers.main.env, from: list}
      podAnnotations: {to: workloads.server.podAnnotations, template: true}
      resources: workloads.server.containers.main.resources
      queue: 'configMaps.settings.files."relay.yaml".queue'
      livenessProbe.periodSeconds:
        - {target: Deployment/relay-server, path: "spec.template.spec.containers[name=main].livenessProbe", ifAbsent: true, set: {httpGet: {path: "/alive", port: http}, periodSeconds: "{value}"}}
        - {target: Deployment/relay-server, path: "spec.template.spec.containers[name=main].livenessProbe.periodSeconds"}
      exporter.enabled: {when: true, target: Deployment/relay-server, path: "spec.template.spec.containers[name=exporter]", set: {name: exporter, image: "{values.exporter.image}", args: ["--every={values.exporter.interval}", "--from={fullname}"]}}
      service.type: services.server.type
      service.port: services.server.ports.http.port
      serviceAccount.create:
        - serviceAccounts.server.create
        - {to: serviceAccounts.server.name, when: false, if: {serviceAccount.name: false}, set: default}
      serviceAccount.name: serviceAccounts.server.name
      rbac.namespaced: {to: rbac.create, negate: true}
      priorityClassName: workloads.server.priorityClassName
      exporter.image: {when: "", if: {exporter.enabled: true}, target: Deployment/relay-server, path: "spec.template.spec.containers[name=exporter].image", set: null}
      service.nodePort: {to: services.server.ports.http.nodePort, if: {service.nodePort: true, service.type: NodePort}}
      # These could not be carried over. A user who changes one is refused with this text.
      salt: {removed: "use workloads.server.containers.main.flags.salt instead"}

# Where "chartpack publish" sends the chart: pages, github or oci://HOST/PATH.
publish:
  # to: [pages]
  # url: https://charts.example.com   # where the branch is served, unless GitHub Pages does it
  # ../../../.github/workflows/release.yml makes the application's releases, so on the destination github the chart gets its own.
  ownRelease: true
