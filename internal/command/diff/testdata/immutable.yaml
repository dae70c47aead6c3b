# Upgrades of single objects. The unit tests check that diff calls just the refused ones breaking,
# and the end-to-end tests that a real API server refuses just those.
#
# A change merges `from` into the object to give the old state, and `to` into that to give the new.
# `refused` is the immutable field. NAME stands for a name of the change's own,
# and 77 becomes a digit that differs for each Helm, as addresses and node ports must.
# With `serverSide`, only server-side apply refuses the change, and `refused` is the finding's detail.

pod: &pod
  metadata: {labels: {app: web, tier: front}}
  spec: {containers: [{name: web, image: "web:1"}]}
workload: &workload
  selector: {matchLabels: {app: web}}
  template: *pod
newSelector: &newSelector {spec: {selector: {matchLabels: {tier: front}}}}
newImage: &newImage {spec: {template: {spec: {containers: [{name: web, image: "web:2"}]}}}}
claim: &claim {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}

objects:
- object: {apiVersion: apps/v1, kind: Deployment, spec: *workload}
  changes:
  - {refused: spec.selector, to: *newSelector}
  - {to: *newImage}
  - {to: {spec: {replicas: 3}}}
  - {refused: &recreated "spec.strategy.type: RollingUpdate → Recreate", serverSide: true, to: &recreate {spec: {strategy: {type: Recreate}}}}
  - {refused: *recreated, serverSide: true, from: {spec: {strategy: {type: RollingUpdate}}}, to: *recreate}
  - {from: *recreate, to: {spec: {strategy: {type: RollingUpdate}}}}
  - refused: spec.template.spec.containers[name=web].env[name=A]
    serverSide: true
    to: {spec: {template: {spec: {containers: [{name: web, image: "web:1", env: [{name: A, value: a}, {name: A, value: b}]}]}}}}
  - refused: spec.template.spec.containers[name=web].ports[1]
    serverSide: true
    to: {spec: {template: {spec: {containers: [{name: web, image: "web:1", ports: [{containerPort: 53}, {containerPort: 53, protocol: TCP, name: dns}]}]}}}}
  - {to: {spec: {template: {spec: {containers: [{name: web, image: "web:1", ports: [{containerPort: 53}, {containerPort: 53, protocol: UDP}]}]}}}}}
- object: {apiVersion: apps/v1, kind: ReplicaSet, spec: *workload}
  changes:
  - {refused: spec.selector, to: *newSelector}
- object: {apiVersion: apps/v1, kind: DaemonSet, spec: *workload}
  changes:
  - {to: &onDelete {spec: {updateStrategy: {type: OnDelete}}}}
  - {refused: spec.selector, to: *newSelector}
  - {to: *newImage}
- object:
    apiVersion: apps/v1
    kind: StatefulSet
    spec: {selector: {matchLabels: {app: web}}, template: *pod, serviceName: web, volumeClaimTemplates: [{metadata: {name: data}, spec: *claim}]}
  changes:
  - {refused: spec.selector, to: *newSelector}
  - {refused: &stuck "spec.updateStrategy.type: RollingUpdate → OnDelete", to: *onDelete}
  - {refused: *stuck, serverSide: true, to: {spec: {updateStrategy: {type: OnDelete, rollingUpdate: null}}}}
  - {from: {spec: {updateStrategy: {type: RollingUpdate}}}, to: *onDelete}
  - {refused: spec.serviceName, to: {spec: {serviceName: other}}}
  - {refused: spec.podManagementPolicy, to: {spec: {podManagementPolicy: Parallel}}}
  - refused: spec.volumeClaimTemplates
    to: {spec: {volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 3Gi}}}}]}}
  - refused: spec.volumeClaimTemplates
    to: {spec: {volumeClaimTemplates: [{metadata: {name: data, labels: {helm.sh/chart: web-2}}, spec: *claim}]}}
  - to:
      spec:
        volumeClaimTemplates:
        - apiVersion: v1
          kind: PersistentVolumeClaim
          metadata: {name: data}
          spec: {accessModes: [ReadWriteOnce], volumeMode: Filesystem, resources: {requests: {storage: 2048Mi}}}
  - {to: {spec: {podManagementPolicy: OrderedReady}}}
  - {to: *newImage}
- object:
    apiVersion: batch/v1
    kind: Job
    spec: {template: {metadata: {labels: {app: web, tier: front}}, spec: {restartPolicy: Never, containers: [{name: web, image: "web:1"}]}}}
  changes:
  - {refused: spec.template, to: *newImage}
  - {refused: spec.selector, from: {spec: {manualSelector: true, selector: {matchLabels: {app: web}}}}, to: *newSelector}
  - {refused: spec.managedBy, to: {spec: {managedBy: example.com/queue}}}
  - {refused: spec.completions, to: {spec: {completions: 2}}}
  - {refused: spec.completionMode, from: {spec: {completions: 2}}, to: {spec: {completionMode: Indexed}}}
  - {refused: spec.podFailurePolicy, to: {spec: {podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: In, values: [2]}}]}}}}
  - {refused: spec.successPolicy, from: &indexed {spec: {completionMode: Indexed, completions: 2, parallelism: 2}}, to: {spec: {successPolicy: {rules: [{succeededCount: 1}]}}}}
  - {refused: spec.backoffLimitPerIndex, from: *indexed, to: {spec: {backoffLimitPerIndex: 1}}}
  - {from: *indexed, to: {spec: {completions: 3, parallelism: 3}}}
  - {to: {spec: {completions: 1}}}
  - {to: {spec: {parallelism: 2}}}
  - {to: {spec: {backoffLimit: 1, template: {spec: {dnsPolicy: ClusterFirst}}}}}
- object:
    apiVersion: batch/v1
    kind: CronJob
    spec: {schedule: "@daily", jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: web, image: "web:1"}]}}}}}
  changes:
  - {to: {spec: {jobTemplate: *newImage}}}
- object: {apiVersion: v1, kind: Pod, spec: {containers: [{name: web, image: "web:1"}]}}
  changes:
  - {refused: spec, to: {spec: {containers: [{name: web, image: "web:1", args: [--fast]}]}}}
  - {to: {spec: {containers: [{name: web, image: "web:2"}]}}}
- object: {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, roleRef: {kind: Role, name: one}}
  changes:
  - {refused: roleRef, to: {roleRef: {name: two}}}
  - {to: {roleRef: {apiGroup: rbac.authorization.k8s.io}, subjects: [{kind: ServiceAccount, name: web}]}}
- object: {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, roleRef: {kind: ClusterRole, name: one}}
  changes:
  - {refused: roleRef, to: {roleRef: {name: two}}}
- object: {apiVersion: v1, kind: Service, spec: {selector: {app: web}, ports: [{port: 80}]}}
  changes:
  - {refused: spec.clusterIP, to: {spec: {clusterIP: None}}}
  - {refused: spec.loadBalancerClass, from: {spec: {type: LoadBalancer}}, to: {spec: {loadBalancerClass: example.com/fast}}}
  - {to: {spec: {type: LoadBalancer, loadBalancerClass: example.com/fast}}}
  - {to: {spec: {selector: {app: other}}}}
  - refused: spec.clusterIP,spec.clusterIPs
    from: {spec: {clusterIP: 10.0.0.477, clusterIPs: [10.0.0.477]}}
    to: {spec: {clusterIP: 10.0.0.577, clusterIPs: [10.0.0.577]}}
  - {refused: spec.ipFamilies, from: {spec: {ipFamilies: [IPv4]}}, to: {spec: {ipFamilies: [IPv6]}}}
  - refused: spec.healthCheckNodePort
    from: {spec: {type: LoadBalancer, externalTrafficPolicy: Local, healthCheckNodePort: 300477}}
    to: {spec: {healthCheckNodePort: 300577}}
- object: {apiVersion: networking.k8s.io/v1, kind: ServiceCIDR, spec: {cidrs: [10.7.0.0/24]}}
  changes:
  - {refused: spec.cidrs, to: {spec: {cidrs: [10.6.0.0/24]}}}
- object: {apiVersion: v1, kind: Secret, data: {a: YQ==}}
  changes:
  - {refused: type, to: {type: example.com/other}}
  - {refused: immutable, from: &immutable {immutable: true}, to: {immutable: false}}
  - {refused: data, from: *immutable, to: {data: {a: Yg==}}}
  - {refused: stringData, from: *immutable, to: {stringData: {b: b}}}
  - {from: *immutable, to: {stringData: {a: a}}}
  - {to: {type: Opaque, immutable: true, data: {a: Yg==}}}
- object: {apiVersion: v1, kind: ConfigMap, data: {a: a}}
  changes:
  - {refused: immutable, from: *immutable, to: {immutable: false}}
  - {refused: data, from: *immutable, to: {data: {a: b}}}
  - {refused: data, from: *immutable, to: {data: {protocol: TCP}}}
  - {refused: binaryData, from: *immutable, to: {binaryData: {b: Yg==}}}
  - {to: {data: {a: b}}}
- object: {apiVersion: v1, kind: PersistentVolumeClaim, spec: *claim}
  changes:
  - {refused: spec.accessModes, to: {spec: {accessModes: [ReadWriteMany]}}}
  - {refused: spec.storageClassName, from: {spec: {storageClassName: slow}}, to: {spec: {storageClassName: fast}}}
  - {refused: spec.volumeMode, to: {spec: {volumeMode: Block}}}
  - {refused: spec.volumeName, from: {spec: {volumeName: one}}, to: {spec: {volumeName: two}}}
  - {refused: spec.selector, to: *newSelector}
  - {refused: spec.dataSource, to: {spec: {dataSource: {kind: PersistentVolumeClaim, name: other}}}}
  - {refused: spec.dataSourceRef, to: {spec: {dataSourceRef: {apiGroup: example.com, kind: Backup, name: other}}}}
  - {refused: spec.resources.requests.storage, to: {spec: {resources: {requests: {storage: 1Gi}}}}}
  - {to: {spec: {resources: {requests: {storage: 2048Mi}}}}}
  - {refused: spec.resources.requests, to: {spec: {resources: {requests: {example.com/iops: 5}}}}}
  - {refused: spec.resources.limits, to: {spec: {resources: {limits: {storage: 9Gi}}}}}
- object: {apiVersion: v1, kind: PersistentVolume, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}}}
  changes:
  - {refused: spec.csi, from: {spec: {csi: {driver: example.com, volumeHandle: one}}}, to: {spec: {csi: {volumeHandle: two}}}}
  - {refused: spec.hostPath, from: &host {spec: {hostPath: {path: /one}}}, to: {spec: {hostPath: {path: /two}}}}
  - refused: spec.local
    from: {spec: {local: {path: /one}, nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: disk, operator: Exists}]}]}}}}
    to: {spec: {local: {path: /two}}}
  - {refused: spec.nfs, from: {spec: {nfs: {server: files, path: /one}}}, to: {spec: {nfs: {path: /two}}}}
  - {refused: spec.volumeMode, from: *host, to: {spec: {volumeMode: Block}}}
  - refused: spec.nodeAffinity
    from: {spec: {hostPath: {path: /one}, nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: disk, operator: Exists}]}]}}}}
    to: &pinned {spec: {nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: Exists}]}]}}}}
  - {from: *host, to: *pinned}
  - {refused: spec.iscsi, from: {spec: {iscsi: {targetPortal: 192.0.2.1, iqn: "iqn.2001-04.com.example:a", lun: 1}}}, to: {spec: {iscsi: {lun: 2}}}}
  - refused: spec.volumeAttributesClassName
    from: {spec: {csi: {driver: example.com, volumeHandle: one}, volumeAttributesClassName: fast}}
    to: {spec: {volumeAttributesClassName: null}}
  - {from: *host, to: {spec: {capacity: {storage: 2Gi}}}}
- object: {apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, addressType: IPv4, endpoints: []}
  changes:
  - {refused: addressType, to: {addressType: IPv6}}
- object: {apiVersion: v1, kind: ResourceQuota, spec: {scopes: [BestEffort, Terminating]}}
  changes:
  - {refused: spec.scopes, to: {spec: {scopes: [BestEffort]}}}
  - {to: {spec: {scopes: [Terminating, BestEffort]}}}
- object: {apiVersion: storage.k8s.io/v1, kind: StorageClass, provisioner: example.com/one}
  changes:
  - {refused: provisioner, to: {provisioner: example.com/two}}
  - {refused: parameters, to: {parameters: {speed: high}}}
  - {refused: reclaimPolicy, to: {reclaimPolicy: Retain}}
  - {refused: volumeBindingMode, to: {volumeBindingMode: WaitForFirstConsumer}}
  - {to: {reclaimPolicy: Delete, volumeBindingMode: Immediate, allowVolumeExpansion: true}}
- object: {apiVersion: storage.k8s.io/v1, kind: CSIDriver, spec: {podInfoOnMount: false}}
  changes:
  - {refused: spec.attachRequired, to: {spec: {attachRequired: false}}}
  - {refused: spec.volumeLifecycleModes, to: {spec: {volumeLifecycleModes: [Ephemeral]}}}
  - {to: {spec: {attachRequired: true, volumeLifecycleModes: [Persistent], podInfoOnMount: true}}}
- object: {apiVersion: storage.k8s.io/v1, kind: CSIStorageCapacity, storageClassName: fast}
  changes:
  - {refused: storageClassName, to: {storageClassName: slow}}
  - {refused: nodeTopology, to: {nodeTopology: {matchLabels: {zone: a}}}}
- object: {apiVersion: storage.k8s.io/v1, kind: VolumeAttributesClass, driverName: example.com, parameters: {speed: high}}
  changes:
  - {refused: driverName, to: {driverName: other.example.com}}
  - {refused: parameters, to: {parameters: {speed: low}}}
- object: {apiVersion: resource.k8s.io/v1, kind: ResourceClaim, spec: &gpu {devices: {requests: [{name: gpu, exactly: {deviceClassName: small}}]}}}
  changes:
  - {refused: spec, to: {spec: &largeGPU {devices: {requests: [{name: gpu, exactly: {deviceClassName: large}}]}}}}
- object: {apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, spec: {spec: *gpu}}
  changes:
  - {refused: spec, to: {spec: {spec: *largeGPU}}}
- object: {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, value: 10}
  changes:
  - {refused: value, to: {value: 20}}
  - {refused: preemptionPolicy, to: {preemptionPolicy: Never}}
  - {to: {description: Urgent, preemptionPolicy: PreemptLowerPriority}}
- object: {apiVersion: networking.k8s.io/v1, kind: IngressClass, spec: {controller: example.com/one}}
  changes:
  - {refused: spec.controller, to: {spec: {controller: example.com/two}}}
- object: {apiVersion: node.k8s.io/v1, kind: RuntimeClass, handler: one}
  changes:
  - {refused: handler, to: {handler: two}}
- object:
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: things.NAME.example.com}
    spec:
      group: NAME.example.com
      scope: Namespaced
      names: {plural: things, kind: Thing}
      versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
  changes:
  - {refused: spec.scope, to: {spec: {scope: Cluster}}}
  - {refused: spec.names.kind, to: {spec: {names: {kind: Other}}}}
  - {to: {spec: {names: {shortNames: [th]}}}}
