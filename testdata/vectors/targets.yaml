# What a target selects. The Go matcher and the chart's patches helper must agree on every case.
#
#   object   the manifest
#   home     the home namespace
#   target   the target, as a user writes it
#   match    whether the target selects the object
#   scope    optional: the source also has a CRD for the object's kind, with this spec.scope
#   invalid  optional: the text is not a target, so Go refuses it and it selects nothing

# A namespaced object that names no namespace is in the home namespace.
- {target: 'ConfigMap/one', match: true, home: shop, object: {apiVersion: v1, kind: ConfigMap, metadata: {name: 'one'}}}
- {target: 'shop/ConfigMap/one', match: true, home: shop, object: {apiVersion: v1, kind: ConfigMap, metadata: {name: 'one'}}}
- {target: '*/ConfigMap/one', match: true, home: shop, object: {apiVersion: v1, kind: ConfigMap, metadata: {name: 'one'}}}
- {target: 'sh?p/*/*', match: true, home: shop, object: {apiVersion: v1, kind: ConfigMap, metadata: {name: 'one'}}}
- {target: 'default/ConfigMap/one', match: false, home: shop, object: {apiVersion: v1, kind: ConfigMap, metadata: {name: 'one'}}}
- {target: 'Shop/ConfigMap/one', match: false, home: shop, object: {apiVersion: v1, kind: ConfigMap, metadata: {name: 'one'}}}

# An object that names the home namespace.
- {target: 'ConfigMap/one', match: true, home: shop, object: {apiVersion: v1, kind: ConfigMap, metadata: {name: 'one', namespace: shop}}}
- {target: 'shop/ConfigMap/one', match: true, home: shop, object: {apiVersion: v1, kind: ConfigMap, metadata: {name: 'one', namespace: shop}}}
- {target: 'other/ConfigMap/one', match: false, home: shop, object: {apiVersion: v1, kind: ConfigMap, metadata: {name: 'one', namespace: shop}}}

# An object in another namespace.
- {target: 'ConfigMap/one', match: true, home: shop, object: {apiVersion: v1, kind: ConfigMap, metadata: {name: 'one', namespace: kube-system}}}
- {target: 'kube-*/ConfigMap/one', match: true, home: shop, object: {apiVersion: v1, kind: ConfigMap, metadata: {name: 'one', namespace: kube-system}}}
- {target: 'shop/ConfigMap/one', match: false, home: shop, object: {apiVersion: v1, kind: ConfigMap, metadata: {name: 'one', namespace: kube-system}}}

# A cluster-scoped object is in no namespace, which only * matches.
- {target: 'ClusterRole/system:view', match: true, home: shop, object: {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: 'system:view'}}}
- {target: '*/ClusterRole/system:*', match: true, home: shop, object: {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: 'system:view'}}}
- {target: 'shop/ClusterRole/system:view', match: false, home: shop, object: {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: 'system:view'}}}
- {target: '?*/ClusterRole/*', match: false, home: shop, object: {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: 'system:view'}}}

# A custom resource whose CRD is namespaced.
- {target: 'shop/Widget/w', match: true, home: shop, scope: Namespaced, object: {apiVersion: example.com/v1, kind: Widget, metadata: {name: 'w'}}}
- {target: 'other/Widget/w', match: false, home: shop, scope: Namespaced, object: {apiVersion: example.com/v1, kind: Widget, metadata: {name: 'w'}}}

# A custom resource whose CRD is cluster-scoped.
- {target: 'Widget/w', match: true, home: shop, scope: Cluster, object: {apiVersion: example.com/v1, kind: Widget, metadata: {name: 'w'}}}
- {target: 'shop/Widget/w', match: false, home: shop, scope: Cluster, object: {apiVersion: example.com/v1, kind: Widget, metadata: {name: 'w'}}}

# Without its CRD, a custom resource is in a namespace only if it names one.
- {target: 'Widget/w', match: true, home: shop, object: {apiVersion: example.com/v1, kind: Widget, metadata: {name: 'w'}}}
- {target: 'shop/Widget/w', match: false, home: shop, object: {apiVersion: example.com/v1, kind: Widget, metadata: {name: 'w'}}}

# The kind and group may be in any case, but not the name. The group is optional, and whole.
- {target: 'deployment/web', match: true, home: shop, object: {apiVersion: apps/v1, kind: Deployment, metadata: {name: 'web'}}}
- {target: 'DEPLOYMENT.Apps/web', match: true, home: shop, object: {apiVersion: apps/v1, kind: Deployment, metadata: {name: 'web'}}}
- {target: 'shop/Deployment.apps/web', match: true, home: shop, object: {apiVersion: apps/v1, kind: Deployment, metadata: {name: 'web'}}}
- {target: '*.apps/*', match: true, home: shop, object: {apiVersion: apps/v1, kind: Deployment, metadata: {name: 'web'}}}
- {target: 'Deploy*/web', match: true, home: shop, object: {apiVersion: apps/v1, kind: Deployment, metadata: {name: 'web'}}}
- {target: 'Deployment/Web', match: false, home: shop, object: {apiVersion: apps/v1, kind: Deployment, metadata: {name: 'web'}}}
- {target: 'Deployment.app/web', match: false, home: shop, object: {apiVersion: apps/v1, kind: Deployment, metadata: {name: 'web'}}}
- {target: 'Deployment.v1.apps/web', match: false, home: shop, object: {apiVersion: apps/v1, kind: Deployment, metadata: {name: 'web'}}}
- {target: 'deployments/web', match: false, home: shop, object: {apiVersion: apps/v1, kind: Deployment, metadata: {name: 'web'}}}
- {target: 'Deploy/web', match: false, home: shop, object: {apiVersion: apps/v1, kind: Deployment, metadata: {name: 'web'}}}

# The core group has no name.
- {target: 'Service/web', match: true, home: shop, object: {apiVersion: v1, kind: Service, metadata: {name: 'web'}}}
- {target: 'Service.core/web', match: false, home: shop, object: {apiVersion: v1, kind: Service, metadata: {name: 'web'}}}
- {target: 'Service.*/web', match: false, home: shop, object: {apiVersion: v1, kind: Service, metadata: {name: 'web'}}}
- {target: 'Service.serving.knative.dev/web', match: false, home: shop, object: {apiVersion: v1, kind: Service, metadata: {name: 'web'}}}

# A generator's hash is optional.
- {target: 'Secret/db', match: true, home: shop, object: {apiVersion: v1, kind: Secret, metadata: {name: 'db-7g2hk5m9tb'}}}
- {target: 'Secret/db-7g2hk5m9tb', match: true, home: shop, object: {apiVersion: v1, kind: Secret, metadata: {name: 'db-7g2hk5m9tb'}}}
- {target: 'Secret/d?', match: true, home: shop, object: {apiVersion: v1, kind: Secret, metadata: {name: 'db-7g2hk5m9tb'}}}
- {target: 'Secret/db-*', match: true, home: shop, object: {apiVersion: v1, kind: Secret, metadata: {name: 'db-7g2hk5m9tb'}}}
- {target: 'Secret/db-7g2hk5m9tc', match: false, home: shop, object: {apiVersion: v1, kind: Secret, metadata: {name: 'db-7g2hk5m9tb'}}}
- {target: 'Secret/db-', match: false, home: shop, object: {apiVersion: v1, kind: Secret, metadata: {name: 'db-7g2hk5m9tb'}}}

# A suffix with other characters is not a hash.
- {target: 'ConfigMap/db', match: false, home: shop, object: {apiVersion: v1, kind: ConfigMap, metadata: {name: 'db-production'}}}

# Only core ConfigMaps and Secrets have hashes.
- {target: 'Secret/db-7g2hk5m9tb', match: true, home: shop, object: {apiVersion: example.com/v1, kind: Secret, metadata: {name: 'db-7g2hk5m9tb'}}}
- {target: 'Secret/db', match: false, home: shop, object: {apiVersion: example.com/v1, kind: Secret, metadata: {name: 'db-7g2hk5m9tb'}}}

# * is any text and ? is one character. Nothing else is special.
- {target: '*/*', match: true, home: shop, object: {apiVersion: v1, kind: ConfigMap, metadata: {name: 'a.b-c'}}}
- {target: 'ConfigMap/a.b-c*', match: true, home: shop, object: {apiVersion: v1, kind: ConfigMap, metadata: {name: 'a.b-c'}}}
- {target: 'ConfigMap/a?b?c', match: true, home: shop, object: {apiVersion: v1, kind: ConfigMap, metadata: {name: 'a.b-c'}}}
- {target: 'ConfigMap/*b*', match: true, home: shop, object: {apiVersion: v1, kind: ConfigMap, metadata: {name: 'a.b-c'}}}
- {target: 'ConfigMap/a.b.c', match: false, home: shop, object: {apiVersion: v1, kind: ConfigMap, metadata: {name: 'a.b-c'}}}
- {target: 'ConfigMap/a.b-c?', match: false, home: shop, object: {apiVersion: v1, kind: ConfigMap, metadata: {name: 'a.b-c'}}}
- {target: 'ConfigMap/b*', match: false, home: shop, object: {apiVersion: v1, kind: ConfigMap, metadata: {name: 'a.b-c'}}}
- {target: 'ConfigMap/[a]*', match: false, home: shop, object: {apiVersion: v1, kind: ConfigMap, metadata: {name: 'a.b-c'}}}
- {target: 'ConfigMap/a\.b*', match: false, home: shop, object: {apiVersion: v1, kind: ConfigMap, metadata: {name: 'a.b-c'}}}
- {target: 'ConfigMap/x|*', match: false, home: shop, object: {apiVersion: v1, kind: ConfigMap, metadata: {name: 'a.b-c'}}}

# A target has two or three parts, and none is empty.
- {target: 'view', match: false, home: shop, invalid: true, object: {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: 'view'}}}
- {target: '*', match: false, home: shop, invalid: true, object: {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: 'view'}}}
- {target: '/ClusterRole/view', match: false, home: shop, invalid: true, object: {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: 'view'}}}
- {target: 'ClusterRole/', match: false, home: shop, invalid: true, object: {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: 'view'}}}
- {target: '*/*/*/*', match: false, home: shop, invalid: true, object: {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: 'view'}}}
