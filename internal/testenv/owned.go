package testenv

import (
	"cmp"
	"encoding/base64"
	"regexp"
	"slices"
	"strings"
)

// withoutOwnedFields returns the objects without the fields that a controller owns. It states the
// rule anew, so that the tests do not take the product's word for it.
func withoutOwnedFields(source Objects, home string) Objects {
	objects := source.Clone()
	for _, o := range objects {
		if isAutoscaled(o, source, home) {
			delete(o.Map("spec"), "replicas")
		}
		switch o.Kind() {
		case "ClusterRole":
			if o.Map("aggregationRule") != nil {
				delete(o, "rules")
			}
		case "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration":
			for _, webhook := range o.Maps("webhooks") {
				dropPlaceholderCA(o, webhook.Map("clientConfig"))
			}
		case "APIService":
			dropPlaceholderCA(o, o.Map("spec"))
		case "CustomResourceDefinition":
			dropPlaceholderCA(o, o.Map("spec", "conversion", "webhook", "clientConfig"))
		case "Secret":
			dropEmptyKeys(o, source)
		}
	}
	return objects
}

func isAutoscaled(workload Object, source Objects, home string) bool {
	return slices.ContainsFunc(source, func(scaler Object) bool {
		if scaler.Kind() != "HorizontalPodAutoscaler" && scaler.Kind() != "ScaledObject" {
			return false
		}
		target := scaler.Map("spec", "scaleTargetRef")
		return cmp.Or(target.Kind(), "Deployment") == workload.Kind() && target.Text("name") == workload.Name() &&
			cmp.Or(scaler.Namespace(), home) == cmp.Or(workload.Namespace(), home)
	})
}

func dropPlaceholderCA(o, parent Object) {
	decoded, err := base64.StdEncoding.DecodeString(parent.Text("caBundle"))
	isBlank := err == nil && slices.Contains([]string{"", `\n`}, strings.TrimSpace(string(decoded)))
	isInjected := strings.Contains(JSON(o.Get("metadata", "annotations")), "/inject-ca")
	if isBlank || isInjected && !strings.Contains(string(decoded), "-----BEGIN") {
		delete(parent, "caBundle")
	}
}

// optionalReference matches the JSON of a reference that a pod can do without, with its list of items.
var optionalReference = regexp.MustCompile(`\{("items":\[[^\]]*\],)?[^{}]*"optional":true[^{}]*\}`)

// dropEmptyKeys keeps those that the Secret's type demands, or that a reader needs.
func dropEmptyKeys(secret Object, source Objects) {
	if secret["immutable"] == true {
		return
	}
	demanded := map[string][]string{
		"kubernetes.io/tls": {"tls.crt", "tls.key"}, "kubernetes.io/basic-auth": {"username", "password"},
		"kubernetes.io/ssh-auth": {"ssh-privatekey"}, "kubernetes.io/dockercfg": {".dockercfg"}, "kubernetes.io/dockerconfigjson": {".dockerconfigjson"},
	}[secret.Text("type")]
	isNamed := func(key string) bool {
		return slices.ContainsFunc(source, func(reader Object) bool {
			text := optionalReference.ReplaceAllString(JSON(reader), "")
			return strings.Contains(text, `ame":`+JSON(secret.Name())) &&
				(strings.Contains(text, `"key":`+JSON(key)) || strings.Contains(text, `"subPath":`+JSON(key)))
		})
	}
	for _, field := range []string{"data", "stringData"} {
		for key := range secret.Map(field) {
			if secret.Text("data", key)+secret.Text("stringData", key) == "" && !slices.Contains(demanded, key) && !isNamed(key) {
				if delete(secret.Map(field), key); len(secret.Map(field)) == 0 {
					delete(secret, field)
				}
			}
		}
	}
}
