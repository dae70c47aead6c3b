package chart_test

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/chartpack/chartpack/internal/manifest/tree"
	"github.com/chartpack/chartpack/pkg/chart"
)

const webhookServer = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: home}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: app, image: "web:1"}]
      volumes: [{name: other, secret: {secretName: other}}, {name: tls, secret: {secretName: serving-tls}}]
---
{apiVersion: v1, kind: Service, metadata: {name: web, namespace: home}, spec: {selector: {app: web}, ports: [{port: 443}]}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: reader, namespace: home}
rules:
- {apiGroups: [""], resources: [secrets], resourceNames: [serving-tls], verbs: [get]}
- {apiGroups: [""], resources: [configmaps], resourceNames: [serving-tls], verbs: [get]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: checks, annotations: {cert-manager.io/inject-ca-from: home/serving}}
webhooks:
- name: a.example.com
  clientConfig: {service: {name: web, namespace: home}, caBundle: Cg==}
  failurePolicy: Fail
  namespaceSelector: {matchLabels: {own: "yes"}, matchExpressions: [{key: own, operator: Exists}]}
- {name: b.example.com, clientConfig: {service: {name: web, namespace: home}}}
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1.example.com, annotations: {cert-manager.io/inject-ca-from-secret: home/serving-tls}}
spec: {service: {name: web, namespace: home}, insecureSkipTLSVerify: true}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gadgets.example.com, annotations: {cert-manager.io/inject-ca-from: home/serving}}
spec:
  group: example.com
  names: {kind: Gadget, plural: gadgets}
  conversion: {strategy: Webhook, webhook: {clientConfig: {service: {name: web, namespace: home}}}}
`

func certManagerObject(kind, name, spec string) string {
	return fmt.Sprintf("---\n{apiVersion: cert-manager.io/v1, kind: %s, metadata: {name: %s, namespace: home}, spec: {%s}}\n", kind, name, spec)
}

func certificatesFrom(issuer string) string {
	return certManagerObject("Issuer", "self", "selfSigned: {}") +
		certManagerObject("Certificate", "serving", "secretName: serving-tls, dnsNames: [web.home.svc], issuerRef: {name: "+issuer+"}") +
		certManagerObject("Certificate", "metrics", "secretName: metrics-tls, ipAddresses: [127.0.0.1], issuerRef: {name: "+issuer+"}")
}

func caChain() string {
	return certificatesFrom("signer") + certManagerObject("Issuer", "signer", "ca: {secretName: root-tls}") +
		certManagerObject("Certificate", "root", "secretName: root-tls, isCA: true, commonName: root, issuerRef: {name: self}")
}

const (
	generateBoth = "certificates: {serving: {mode: generate}, metrics: {mode: generate}}"
	somePEM      = "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n"
)

func (b built) objects(values string) map[string]*tree.Node {
	b.t.Helper()
	objects, err := b.render(values)
	if err != nil {
		b.t.Fatalf("with %s: %v", values, err)
	}
	return objects
}

// expectServes checks that the Secret has a key pair for host, which the CA in bundle has signed.
func expectServes(t *testing.T, secret *tree.Node, host, bundle string) {
	t.Helper()
	decode := func(text string) []byte {
		data, _ := base64.StdEncoding.DecodeString(text) // What is not base64 fails below.
		return data
	}
	pair, err := tls.X509KeyPair(decode(secret.Str("data", "tls.crt")), decode(secret.Str("data", "tls.key")))
	if err != nil {
		t.Fatal(err)
	}
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(decode(bundle))
	if _, err := pair.Leaf.Verify(x509.VerifyOptions{Roots: roots, DNSName: host}); err != nil {
		t.Errorf("%s: %v", secret.Str("metadata", "name"), err)
	}
}

func bundleEverywhere(bundle string) fields {
	return fields{
		"ValidatingWebhookConfiguration/checks webhooks[0].clientConfig.caBundle":                    bundle,
		"ValidatingWebhookConfiguration/checks webhooks[1].clientConfig.caBundle":                    bundle,
		"APIService/v1.example.com spec.caBundle":                                                    bundle,
		"CustomResourceDefinition/gadgets.example.com spec.conversion.webhook.clientConfig.caBundle": bundle,
	}
}

func TestWebhookValuesReachEveryWebhook(t *testing.T) {
	t.Parallel()
	b := build(t, webhookServer, chart.Options{})
	const first, second = "ValidatingWebhookConfiguration/checks webhooks[0].", "ValidatingWebhookConfiguration/checks webhooks[1]."
	b.expect(`webhooks: {checks: {failurePolicy: Ignore, timeoutSeconds: 3, objectSelector: {matchLabels: {a: b}},
  namespaceSelector: {matchLabels: {c: d}, matchExpressions: [{key: e, operator: Exists}]}}}`, fields{
		first + "failurePolicy": "Ignore", second + "failurePolicy": "Ignore", second + "timeoutSeconds": "3",
		first + "namespaceSelector": `{matchLabels: {own: "yes", c: d}, matchExpressions: [{key: e, operator: Exists}]}`,
		second + "objectSelector":   "{matchLabels: {a: b}}",
	})
	b.expect("webhooks: {checks: {timeoutSeconds: 3}}", fields{first + "failurePolicy": "Fail", second + "failurePolicy": "absent"})
	b.expect("webhooks: {checks: {enabled: false}}", fields{"ValidatingWebhookConfiguration/checks": "absent"})
	for _, bad := range []string{"failurePolicy: fail", "timeoutSeconds: 31", "objectSelector: {app: web}"} {
		b.expectRefusal("webhooks: {checks: {"+bad+"}}", "checks")
	}
}

func TestAGeneratedCAReachesAllThatCertManagerWouldInject(t *testing.T) {
	t.Parallel()
	b := build(t, webhookServer+certificatesFrom("self"), chart.Options{})
	wantText(t, b.messages(), "must already have the CRDs of", "to do without cert-manager, set", "certificates.serving.mode")
	wantText(t, b.file("README.md"), "To do without cert-manager", "certificates.serving.mode", "Argo CD")

	// A patch makes the chart render each file twice.
	objects := b.objects(generateBoth + "\npatches: [{target: Certificate/serving, merge: {spec: {dnsNames: [web.away.svc, more.example.com]}}}]")
	ca := objects["Secret/serving-generated-ca"].Str("data", "tls.crt")
	expectServes(t, objects["Secret/serving-tls"], "more.example.com", ca)
	for field := range bundleEverywhere("") {
		name, text, _ := strings.Cut(field, " ")
		if path, err := tree.ParsePath(text); err != nil || objects[name].At(path).Str() != ca {
			t.Errorf("%s is not the CA (%v)", field, err)
		}
	}
	metricsCA := objects["Secret/metrics-tls"].Str("data", "ca.crt")
	expectServes(t, objects["Secret/metrics-tls"], "127.0.0.1", metricsCA)
	if metricsCA == ca || objects["Secret/serving-tls"].Str("data", "ca.crt") != ca || len(objects["Secret/serving-tls"].Entries("data")) != 3 {
		t.Error("each self-signed certificate must have its own CA, and not that CA's key")
	}
	for name, object := range objects {
		if name != "NOTES" && strings.Contains(object.JSON(), "cert-manager.io") {
			t.Errorf("%s still names cert-manager", name)
		}
	}

	objects = b.objects("{namespaceOverride: other, certificates: {serving: {mode: generate}}}")
	expectServes(t, objects["Secret/serving-tls"], "web.other.svc", objects["APIService/v1.example.com"].Str("spec", "caBundle"))
	if objects["Issuer/self"] == nil || objects["Certificate/metrics"] == nil {
		t.Error("the other Certificate still needs its Issuer")
	}
}

func TestAnExistingSecretIsMountedAndTrusted(t *testing.T) {
	t.Parallel()
	const placeholder = "---\n{apiVersion: v1, kind: Secret, metadata: {name: serving-tls, namespace: home}}\n"
	b := build(t, webhookServer+certificatesFrom("self")+placeholder, chart.Options{})
	encoded := base64.StdEncoding.EncodeToString([]byte(somePEM))
	for _, bundle := range []string{somePEM, encoded} {
		values := fmt.Sprintf("certificates: {serving: {mode: existing, secretName: mine, caBundle: %q}, metrics: {mode: existing}}", bundle)
		b.expect(values, bundleEverywhere(encoded))
		b.expect(values, fields{
			"Deployment/web POD.volumes":         "[{name: other, secret: {secretName: other}}, {name: tls, secret: {secretName: mine}}]",
			"Role/reader rules[0].resourceNames": "[mine]", "Role/reader rules[1].resourceNames": "[serving-tls]",
			"APIService/v1.example.com spec.insecureSkipTLSVerify": "absent",
			"Secret/mine": "absent", "Secret/serving-tls": "absent", "Certificate/serving": "absent", "Issuer/self": "absent",
		})
	}
	// The source's own Secret may be live, and its type cannot change.
	b.expect("certificates: {serving: {mode: generate}}", fields{"Secret/serving-tls type": "Opaque"})

	b.expectRefusal("certificates: {serving: {mode: existing}}", "certificates.serving.caBundle is required", "--set-file")
	b.expectRefusal("certificates: {serving: {mode: existing, caBundle: ca.crt}}", "certificates.serving.caBundle must be", "--set-file")
	b.expectRefusal(fmt.Sprintf("certificates: {serving: {mode: existing, caBundle: %q}}", somePEM+"-----BEGIN PRIVATE KEY-----"), "no key")
	b.expectRefusal("certificates: {serving: {secretName: mine}}", "certificates.serving.secretName is for the modes")
	b.expectRefusal("certificates: {serving: {mode: generate, caBundle: x}}", "certificates.serving.caBundle is for the mode existing")
	b.expectRefusal("certificates: {serving: {mode: helm}}", "mode")
	b.expectRefusal(generateBoth+"\npatches: [{target: Certificate/metrics, merge: {spec: {uris: ['spiffe://a']}}}]", "certificates.metrics.mode", "uris")
}

func TestACAChainGoesWithItsLastCertificate(t *testing.T) {
	t.Parallel()
	b := build(t, webhookServer+caChain(), chart.Options{})
	b.expectRefusal("certificates: {root: {mode: generate}}", "root")
	b.expect("certificates: {metrics: {mode: existing}}", fields{"Issuer/self kind": "Issuer", "Issuer/signer kind": "Issuer", "Certificate/root kind": "Certificate"})
	objects := b.objects(generateBoth)
	ca := objects["Secret/root-generated-ca"].Str("data", "tls.crt")
	expectServes(t, objects["Secret/serving-tls"], "web.away.svc", ca)
	expectServes(t, objects["Secret/metrics-tls"], "127.0.0.1", ca)
	if objects["Issuer/self"] != nil || objects["Issuer/signer"] != nil || objects["Certificate/root"] != nil {
		t.Error("the chain is still there")
	}

	const ingress = "---\n{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: web, namespace: home, annotations: {cert-manager.io/issuer: signer}}}\n"
	build(t, webhookServer+caChain()+ingress, chart.Options{}).expect("certificates: {serving: {mode: existing, caBundle: "+fmt.Sprintf("%q", somePEM)+"}, metrics: {mode: existing}}",
		fields{"Issuer/signer kind": "Issuer", "Certificate/root kind": "Certificate", "Issuer/self kind": "Issuer"})
}

func TestACAThatIsInjectedHasAModeOfItsOwn(t *testing.T) {
	t.Parallel()
	b := build(t, strings.ReplaceAll(webhookServer, "from: home/serving", "from: home/root")+caChain(), chart.Options{})
	b.expectRefusal(generateBoth, "certificates.root.mode=generate")
	objects := b.objects("certificates: {root: {mode: generate}, serving: {mode: generate}}")
	expectServes(t, objects["Secret/serving-tls"], "web.away.svc", objects["ValidatingWebhookConfiguration/checks"].List("webhooks")[0].Str("clientConfig", "caBundle"))
	expectServes(t, objects["Secret/serving-tls"], "web.away.svc", objects["Secret/root-tls"].Str("data", "tls.crt"))
	if objects["Issuer/self"] != nil || objects["Issuer/signer"] == nil {
		t.Error("only the Issuer of the remaining Certificate must stay")
	}
}

func TestCertificatesOfCRDsOutsideTheTemplates(t *testing.T) {
	t.Parallel()
	source := webhookServer + certificatesFrom("self")
	main := build(t, source, chart.Options{CRDs: "chart"})
	main.expectRefusal(generateBoth, "certificates.serving.mode: the CRD chart generates the CA", "install that chart first")
	main.expect("certificates: {metrics: {mode: generate}}", fields{"Secret/metrics-generated-ca type": "kubernetes.io/tls"})
	crds := built{&chart.Result{Chart: main.CRDChart}, t}
	objects := crds.objects("certificates: {serving: {mode: generate}}")
	bundle := objects["CustomResourceDefinition/gadgets.example.com"].Str("spec", "conversion", "webhook", "clientConfig", "caBundle")
	if bundle == "" || bundle != objects["Secret/serving-generated-ca"].Str("data", "tls.crt") {
		t.Errorf("the CRD has the CA %q, which is not the Secret's", bundle)
	}

	// A CRD that does not name the home namespace can be in a crds/ folder.
	const atHome = "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: config, namespace: home}}\n"
	static := build(t, strings.ReplaceAll(source, "home", "fixed")+atHome, chart.Options{CRDs: "dir", HomeNamespace: "home"})
	static.expectRefusal(generateBoth, "certificates.serving.mode", "gadgets.example.com", "crds.enabled=false")
	static.expect(generateBoth+"\ncrds: {enabled: false}", fields{"Secret/serving-tls metadata.namespace": "fixed"})
}

func TestWebhookAndCertificateValuesStepAside(t *testing.T) {
	t.Parallel()
	b := build(t, webhookServer+certificatesFrom("self"), chart.Options{Expose: []chart.Expose{
		{Value: "certificates.serving.mode", Target: "Certificate/serving", Path: "spec.secretName"},
		{Value: "webhooks.checks.failurePolicy", Target: "ValidatingWebhookConfiguration/checks", Path: "webhooks[0].failurePolicy"},
	}})
	b.expect("{certificates: {serving: {mode: generate}}, webhooks: {checks: {failurePolicy: Ignore}}}", fields{
		"Certificate/serving spec.secretName":                             "generate",
		"ValidatingWebhookConfiguration/checks webhooks[0].failurePolicy": "Ignore",
		"ValidatingWebhookConfiguration/checks webhooks[1].failurePolicy": "absent",
	})
}

func TestCertificatesStepAsideForAStarterInBothCharts(t *testing.T) {
	t.Parallel()
	starter := folder(t, map[string]string{"values.yaml": "certificates: {serving: {mode: mine}}\n"})
	main := build(t, webhookServer+certificatesFrom("self"), chart.Options{CRDs: "chart", Starter: starter})
	main.expect("certificates: {serving: {mode: generate}}", fields{"Certificate/serving kind": "Certificate", "Secret/serving-tls": "absent"})
	built{&chart.Result{Chart: main.CRDChart}, t}.expectRefusal("certificates: {serving: {mode: generate}}", "certificates")
}
