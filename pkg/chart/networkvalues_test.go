package chart_test

import (
	"testing"

	"github.com/chartpack/chartpack/pkg/chart"
)

const network = deployment + `
---
apiVersion: v1
kind: Service
metadata: {name: web, namespace: home}
spec:
  selector: {app: web}
  sessionAffinity: ClientIP
  ports: [{name: http, port: 80, appProtocol: http}, {name: metrics, port: 9000, targetPort: 81}]
---
{apiVersion: v1, kind: Service, metadata: {name: hook, namespace: home}, spec: {selector: {app: web}, ports: [{port: 443, targetPort: http}]}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: web, namespace: home}
spec:
  tls: [{hosts: [a.example.com], secretName: a}, {hosts: ["*.example.org"], secretName: b}]
  rules:
  - {host: a.example.com, http: {paths: [{path: /a, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}]}}
  - {host: b.example.org, http: {paths: [{path: /b, pathType: Prefix, backend: {service: {name: other, port: {number: 80}}}}]}}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: web, namespace: home}
spec:
  parentRefs: [{name: gate}]
  hostnames: [a.example.com]
  rules: [{backendRefs: [{name: web, port: 80}, {name: web, port: 80, kind: Bucket, group: example.com}]}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: hook}
webhooks: [{name: a.example.com, clientConfig: {service: {name: hook, namespace: home}}}]
---
{apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1.example.com}, spec: {service: {name: hook, namespace: home, port: 443}}}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: web, namespace: home}
spec:
  podSelector: {matchLabels: {app: web}}
  ingress: [{ports: [{port: 80}, {port: 80, protocol: UDP}]}]
  egress: [{ports: [{port: 80}]}, {to: [{podSelector: {matchLabels: {app: web}}}, {ipBlock: {cidr: 10.0.0.0/8}}], ports: [{port: 81}]}]
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata: {name: pods, namespace: home}
spec: {selector: {}, podMetricsEndpoints: [{port: a, honorLabels: true}, {port: b, interval: 5s}]}
---
` + widgetCRD + `  conversion: {strategy: Webhook, webhook: {clientConfig: {service: {name: hook, namespace: home}}}}
`

func TestServiceValues(t *testing.T) {
	t.Parallel()
	b := build(t, network, chart.Options{})
	b.expect(`services: {web: {ports: {http: 8080, metrics: null, extra: {port: 53, protocol: UDP}}}, hook: {ports: {"443": {port: 8443}, more: 1}}}`, fields{
		"Service/web spec.ports":  "[{name: http, port: 8080, targetPort: 80, appProtocol: http}, {name: extra, port: 53, protocol: UDP}]",
		"Service/hook spec.ports": "[{name: port-8443, port: 8443, targetPort: http}, {name: more, port: 1}]",

		"Ingress/web spec.rules[0].http.paths[0].backend.service.port.number": "8080",
		"Ingress/web spec.rules[1].http.paths[0].backend.service.port.number": "80",
		"HTTPRoute/web spec.rules[0].backendRefs[0].port":                     "8080",
		"HTTPRoute/web spec.rules[0].backendRefs[1].port":                     "80",

		"ValidatingWebhookConfiguration/hook webhooks[0].clientConfig.service.port":                      "8443",
		"APIService/v1.example.com spec.service.port":                                                    "8443",
		"CustomResourceDefinition/widgets.example.com spec.conversion.webhook.clientConfig.service.port": "8443",
	})
	b.expect(`services: {hook: {enabled: false}, web: {labels: {a: 1}, publishNotReadyAddresses: false, ipFamilies: [IPv6], unset: [sessionAffinity, ports.http.appProtocol]}}`, fields{
		"Service/hook": "absent", "Service/web metadata.labels.a": `"1"`,
		"Service/web spec": "{selector: {app: web}, publishNotReadyAddresses: false, ipFamilies: [IPv6], ports: [{name: http, port: 80}, {name: metrics, port: 9000, targetPort: 81}]}",
	})
	b.expectRefusal(`services: {web: {selector: {a: b}}}`, "selector")
	b.expectRefusal(`services: {web: {unset: [sessionAfinity]}}`, "unset")
	b.expectRefusal(`services: {web: {ports: {htp: {nodePort: 30080}}}}`, "services.web.ports.htp", "no such port", "http")
	b.expectRefusal(`services: {web: {ports: {http: 9000}}}`, "services.web.ports", "9000/TCP twice")
	b.expectRefusal(`services: {hook: {ports: {"443": null}}}`, "services.hook.ports", "without ports")

	b.expect(`workloads: {web: {containers: {app: {ports: {http: 8000, "81": 8001}}}}}`, fields{
		"Service/web spec.ports":                  "[{name: http, port: 80, targetPort: 8000, appProtocol: http}, {name: metrics, port: 9000, targetPort: 8001}]",
		"Service/hook spec.ports[0].targetPort":   "http",
		"NetworkPolicy/web spec.ingress[0].ports": "[{port: 8000}, {port: 80, protocol: UDP}]",
		"NetworkPolicy/web spec.egress[0].ports":  "[{port: 80}]",
		"NetworkPolicy/web spec.egress[1].ports":  "[{port: 8001}, {port: 81}]",
	})
	b.expect(`{workloads: {web: {containers: {app: {ports: {http: 8000}}}}}, services: {web: {ports: {http: {targetPort: 7}}}}}`,
		fields{"Service/web spec.ports[0].targetPort": "7"})

	b.expect(`services: {web: {serviceMonitor: {enabled: true, interval: 30s, jobLabel: app, labels: {release: p}}, ingress: {enabled: true, hosts: [x.io], tls: [{secretName: x}]}}}`, fields{
		`Service/web metadata.labels["chartpack/service"]`: "web",
		"ServiceMonitor/web metadata.labels.release":       "p",
		"ServiceMonitor/web spec":                          "{jobLabel: app, selector: {matchLabels: {chartpack/service: web}}, endpoints: [{port: metrics, interval: 30s}]}",
		"Ingress/web-2 spec": "{tls: [{secretName: x, hosts: [x.io]}], " +
			"rules: [{host: x.io, http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}]}}]}",
	})
	b.expectRefusal(`services: {web: {ingress: {enabled: true, port: grpc}}}`, "ingress.port", "no port grpc")

	b.expect(`ingresses: {web: {hosts: [x.io, y.io, z.example.org]}}`, fields{
		"Ingress/web spec.tls":           `[{hosts: [x.io], secretName: a}, {hosts: ["*.example.org", y.io], secretName: b}]`,
		"Ingress/web spec.rules[0].host": "x.io", "Ingress/web spec.rules[2].host": "z.example.org", "Ingress/web spec.rules[2].http.paths[0].path": "/b",
	})
	b.expect(`ingresses: {web: {hosts: [null]}}`, fields{
		"Ingress/web spec.tls": `[{hosts: ["*.example.org"], secretName: b}]`, "Ingress/web spec.rules[0].host": "b.example.org", "Ingress/web spec.rules[1]": "absent",
	})
	b.expect(`{ingresses: {web: {hosts: [x.io], tls: [{secretName: c}]}}, routes: {web: {hostnames: [x.io], parentRefs: [{name: mine}]}}, monitors: {pods: {interval: 1m, honorLabels: false}}}`, fields{
		"Ingress/web spec.tls":         "[{hosts: [x.io, b.example.org], secretName: c}]",
		"HTTPRoute/web spec.hostnames": "[x.io]", "HTTPRoute/web spec.parentRefs": "[{name: mine}]",
		"PodMonitor/pods spec.podMetricsEndpoints": "[{port: a, honorLabels: false, interval: 1m}, {port: b, honorLabels: false, interval: 1m}]",
	})
}

func TestIngressHostTakesTheTLSHostAlong(t *testing.T) {
	t.Parallel()
	b := buildSet(t, load(t, "../../testdata/faults/values/ingress-host", ""), chart.Options{})
	b.expect(`ingresses: {demoApi: {hosts: [shop.example.org]}}`, fields{
		"Ingress/demo-api spec.rules[0].host": "shop.example.org", "Ingress/demo-api spec.tls": "[{hosts: [shop.example.org], secretName: demo-tls}]",
	})
}

func TestRBACValues(t *testing.T) {
	t.Parallel()
	b := build(t, app+`---
{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: reader, namespace: home}, roleRef: {kind: Role, name: other}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: all}, aggregationRule: {clusterRoleSelectors: [{matchLabels: {a: b}}]}}
`, chart.Options{})
	b.expect(`roles: {reader: {extraRules: [{verbs: [get], nonResourceURLs: [/x]}]}}`, fields{"ClusterRole/reader rules": "[{verbs: [get], nonResourceURLs: [/x]}]"})
	b.expectRefusal(`roles: {all: {extraRules: [{verbs: [get]}]}}`, "roles.all.extraRules", "aggregated")
	b.expect(`
rbac: {clusterNameSuffix: -blue}
clusterRoleBindings: {reader: {namespaces: [shop]}}
patches:
- {target: ClusterRoleBinding/reader, merge: {metadata: {labels: {a: b}}}}
- {target: shop/RoleBinding/reader-cluster, merge: {metadata: {labels: {c: d}}}}`, fields{
		"ClusterRoleBinding/reader-blue":                        "absent",
		"RoleBinding/reader-blue-cluster metadata.namespace":    "shop",
		"RoleBinding/reader-blue-cluster metadata.labels.a":     "b",
		"RoleBinding/reader-blue-cluster metadata.labels.c":     "d",
		"RoleBinding/reader-blue-cluster roleRef.name":          "reader-blue",
		"RoleBinding/reader-blue-cluster subjects[0].namespace": "away",
	})
}
