# An object of every built-in kind that a chart may contain. An end-to-end test changes each field that the
# server's schema gives the sample's maps, one at a time, and compares the server's answer with diff's.
# So a sample needs a map only to have the fields within it changed.

# Only the cluster's own components write these kinds.
skipped: [ControllerRevision, CSINode, Event, IPAddress, Node, ResourceSlice, VolumeAttachment]

labels: &labels {app: web, tier: front}
selector: &selector {matchLabels: {app: web}}
pod: &pod
  metadata: {labels: *labels}
  spec: {containers: [{name: web, image: "web:1"}]}
jobPod: &jobPod
  metadata: {labels: *labels}
  spec: {restartPolicy: Never, containers: [{name: web, image: "web:1"}]}
claim: &claim {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}
webhooks: &webhooks
- {name: hook.example.com, admissionReviewVersions: [v1], sideEffects: None, clientConfig: {url: "https://127.0.0.1:1"}}
rules: &rules [{apiGroups: [example.com], resources: [things], verbs: [get]}]
devices: &devices {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}

# `shallow` names the maps that are changed only as a whole, because another sample covers their fields.
samples:
- object: {apiVersion: v1, kind: ConfigMap, data: {a: a}}
- object: {apiVersion: v1, kind: ConfigMap, immutable: true, data: {a: a}, binaryData: {b: Yg==}}
- object: {apiVersion: v1, kind: Secret, data: {a: YQ==}}
- object: {apiVersion: v1, kind: Secret, immutable: true, data: {a: YQ==}}
- object: {apiVersion: v1, kind: Endpoints, subsets: [{addresses: [{ip: 192.0.2.1}], ports: [{port: 80}]}]}
- object: {apiVersion: v1, kind: LimitRange, spec: {limits: [{type: Container, max: {cpu: "1"}}]}}
- object: {apiVersion: v1, kind: Namespace, spec: {}}
- object: {apiVersion: v1, kind: ServiceAccount}
- object:
    apiVersion: v1
    kind: ResourceQuota
    spec: {hard: {pods: "1"}, scopes: [BestEffort], scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: Exists}]}}
- object: {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: growing}, provisioner: example.com/one, allowVolumeExpansion: true}
- object:
    apiVersion: v1
    kind: PersistentVolumeClaim
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}, storageClassName: growing, volumeName: one}
  status: {phase: Bound, capacity: {storage: 2Gi}}
- object:
    apiVersion: v1
    kind: PersistentVolume
    spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, csi: {driver: example.com, volumeHandle: one}, volumeAttributesClassName: fast}
- object:
    apiVersion: v1
    kind: PersistentVolume
    spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, fc: {wwids: [one]}}
- object:
    apiVersion: v1
    kind: Pod
    spec:
      automountServiceAccountToken: false
      activeDeadlineSeconds: 50
      tolerations: [{key: disk, operator: Exists}]
      initContainers: [{name: first, image: "web:1"}]
      containers: [{name: web, image: "web:1"}]
  shallow: [initContainers]
- {object: {apiVersion: v1, kind: PodTemplate, template: *pod}, shallow: [containers]}
- {object: {apiVersion: v1, kind: ReplicationController, spec: {selector: {app: web}, template: *pod}}, shallow: [template]}
- object: {apiVersion: v1, kind: Service, spec: {selector: {app: web}, ports: [{port: 80}]}}
- object: {apiVersion: v1, kind: Service, spec: {clusterIP: None, selector: {app: web}, ports: [{port: 80}]}}
- object:
    apiVersion: v1
    kind: Service
    spec: {type: LoadBalancer, externalTrafficPolicy: Local, healthCheckNodePort: 30010, clusterIPs: [10.0.0.20], clusterIP: 10.0.0.20, ipFamilies: [IPv4], ports: [{port: 80}]}
- {object: {apiVersion: apps/v1, kind: Deployment, spec: {selector: *selector, template: *pod, strategy: {type: RollingUpdate}}}, shallow: [containers]}
- {object: {apiVersion: apps/v1, kind: Deployment, spec: {selector: *selector, template: *pod, strategy: {rollingUpdate: {maxSurge: 1}}}}, shallow: [template]}
- {object: {apiVersion: apps/v1, kind: ReplicaSet, spec: {selector: *selector, template: *pod}}, shallow: [template]}
- {object: {apiVersion: apps/v1, kind: DaemonSet, spec: {selector: *selector, template: *pod, updateStrategy: {}}}, shallow: [template]}
- object:
    apiVersion: apps/v1
    kind: StatefulSet
    spec: {selector: *selector, template: *pod, serviceName: web, updateStrategy: {}, volumeClaimTemplates: [{metadata: {name: data}, spec: *claim}]}
  shallow: [template]
- {object: {apiVersion: apps/v1, kind: StatefulSet, spec: {selector: *selector, template: *pod, updateStrategy: {type: RollingUpdate}}}, shallow: [template]}
- object:
    apiVersion: batch/v1
    kind: Job
    spec:
      template:
        metadata: {labels: *labels}
        spec:
          restartPolicy: Never
          volumes: [{name: settings, configMap: {name: settings}}]
          containers: [{name: web, image: "web:1", ports: [{containerPort: 80}], livenessProbe: {httpGet: {port: 80}}}]
- {object: {apiVersion: batch/v1, kind: Job, spec: {suspend: true, template: *jobPod}}, shallow: [containers]}
- {object: {apiVersion: batch/v1, kind: Job, spec: {completionMode: Indexed, completions: 2, parallelism: 2, backoffLimitPerIndex: 1, template: *jobPod}}, shallow: [template]}
- {object: {apiVersion: batch/v1, kind: CronJob, spec: {schedule: "@daily", jobTemplate: {spec: {template: *jobPod}}}}, shallow: [template]}
- object: {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}}
- object: {apiVersion: policy/v1, kind: PodDisruptionBudget, spec: {minAvailable: 1, selector: *selector}}
- object: {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, rules: *rules}
- object: {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, rules: *rules}
- object: {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, roleRef: {kind: Role, name: one}, subjects: [{kind: User, name: web}]}
- object: {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, roleRef: {kind: ClusterRole, name: one}, subjects: [{kind: User, name: web}]}
- object: {apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration, webhooks: *webhooks}
- object: {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, webhooks: *webhooks}
- object:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    spec:
      matchConstraints: {resourceRules: [{apiGroups: [example.com], apiVersions: [v1], operations: [CREATE], resources: [things]}]}
      validations: [{expression: "true"}]
- object: {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, spec: {policyName: none, validationActions: [Warn]}}
- object:
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: things.sample.example.com}
    spec:
      group: sample.example.com
      scope: Namespaced
      names: {plural: things, kind: Thing}
      versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
  shallow: [schema]
- object:
    apiVersion: apiregistration.k8s.io/v1
    kind: APIService
    metadata: {name: v1.local.example.com}
    spec: {group: local.example.com, version: v1, groupPriorityMinimum: 100, versionPriority: 100}
- object:
    apiVersion: certificates.k8s.io/v1
    kind: CertificateSigningRequest
    spec: {signerName: example.com/signer, usages: [client auth], request: REQUEST}
- object: {apiVersion: coordination.k8s.io/v1, kind: Lease, spec: {holderIdentity: web}}
- object: {apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, addressType: IPv4, endpoints: [], ports: [{port: 80}]}
- object:
    apiVersion: flowcontrol.apiserver.k8s.io/v1
    kind: FlowSchema
    spec: {priorityLevelConfiguration: {name: global-default}}
- object:
    apiVersion: flowcontrol.apiserver.k8s.io/v1
    kind: PriorityLevelConfiguration
    spec: {type: Limited, limited: {limitResponse: {type: Reject}}}
- object: {apiVersion: networking.k8s.io/v1, kind: Ingress, spec: {defaultBackend: {service: {name: web, port: {number: 80}}}}}
- object: {apiVersion: networking.k8s.io/v1, kind: IngressClass, spec: {controller: example.com/one}}
- object: {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, spec: {podSelector: *selector}}
- object: {apiVersion: networking.k8s.io/v1, kind: ServiceCIDR, spec: {cidrs: [10.9.0.0/24]}}
- object: {apiVersion: node.k8s.io/v1, kind: RuntimeClass, handler: one}
- object: {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, value: 10}
- object: {apiVersion: resource.k8s.io/v1, kind: DeviceClass, spec: {}}
- object: {apiVersion: resource.k8s.io/v1, kind: ResourceClaim, spec: *devices}
- object: {apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, spec: {spec: *devices}}
- object: {apiVersion: storage.k8s.io/v1, kind: CSIDriver, spec: {}}
- object: {apiVersion: storage.k8s.io/v1, kind: CSIStorageCapacity, storageClassName: fast, nodeTopology: *selector}
- object: {apiVersion: storage.k8s.io/v1, kind: VolumeAttributesClass, driverName: example.com, parameters: {speed: high}}
