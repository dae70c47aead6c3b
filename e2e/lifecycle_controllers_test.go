//go:build e2e || long

package e2e

import (
	"encoding/base64"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/testenv"
)

var webhookKinds = []string{"MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"}

// controllerWrite is a field that a controller has written, and that must keep its content.
type controllerWrite struct {
	object testenv.Object
	path   []any
	want   string
}

// callsOnlyServices reports whether all webhooks among objects name a Service that leads to no other host.
func callsOnlyServices(objects testenv.Objects) bool {
	return !slices.ContainsFunc(objects, func(o testenv.Object) bool {
		return o.Text("spec", "type") == "ExternalName" || o.Get("spec", "conversion", "webhook", "clientConfig", "url") != nil ||
			slices.ContainsFunc(o.Maps("webhooks"), func(w testenv.Object) bool { return w.Get("clientConfig", "url") != nil })
	})
}

func (l *life) patch(o testenv.Object, manager, kind string, patch any, flags ...string) {
	group, _, grouped := strings.Cut(o.Text("apiVersion"), "/")
	resource := o.Kind()
	if grouped {
		resource += "." + group
	}
	l.env.Run("kubectl", append([]string{
		"patch", resource, o.Name(), "--namespace", l.namespaceOf(o), "--field-manager", manager, "--type", kind, "--patch", testenv.JSON(patch),
	}, flags...)...)
}

// nested returns value below the keys of path.
func nested(value any, path ...any) any {
	for _, key := range slices.Backward(path) {
		value = map[string]any{key.(string): value}
	}
	return value
}

// readyWebhooks makes the webhooks admit everything, as ready pods would. No chart has that condition, so it stays.
func (l *life) readyWebhooks() {
	for _, configuration := range l.get(l.first.objects.OfKind(webhookKinds...)) {
		var webhooks []any
		for _, webhook := range configuration.Maps("webhooks") {
			webhooks = append(webhooks, map[string]any{"name": webhook["name"], "matchConditions": []any{map[string]string{"name": "ready", "expression": "false"}}})
		}
		l.patch(configuration, "kubelet", "strategic", nested(webhooks, "webhooks"))
	}
}

// writeAsControllers writes, each under its own field manager, the fields that the source leaves to controllers.
func (l *life) writeAsControllers() {
	ca := base64.StdEncoding.EncodeToString([]byte(testenv.ReadFile(l.t, l.cluster.CAFile)))
	wrote := func(o testenv.Object, value any, path ...any) {
		l.writes = append(l.writes, controllerWrite{o, path, testenv.JSON(value)})
	}
	write := func(o testenv.Object, manager string, value any, path ...any) {
		l.patch(o, manager, "merge", nested(value, path...))
		wrote(o, value, path...)
	}
	wantsCA := func(clientConfig testenv.Object) bool {
		return clientConfig.Get("service") != nil && slices.Contains([]string{"", "Cg=="}, clientConfig.Text("caBundle")) && clientConfig["insecureSkipTLSVerify"] != true
	}
	injectedCRD := false
	for _, o := range l.source {
		switch o.Kind() {
		case "HorizontalPodAutoscaler":
			target := l.source.Find(l.t, o.Text("spec", "scaleTargetRef", "kind")+"/"+o.Text("spec", "scaleTargetRef", "name"))
			l.patch(target, "autoscaler", "merge", nested(5, "spec", "replicas"), "--subresource=scale")
			wrote(target, 5, "spec", "replicas")
		case "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration":
			var injected []any
			for _, webhook := range o.Maps("webhooks").Where(func(w testenv.Object) bool { return wantsCA(w.Map("clientConfig")) }) {
				injected = append(injected, map[string]any{"name": webhook["name"], "clientConfig": nested(ca, "caBundle")})
				wrote(o, ca, "webhooks", webhook["name"], "clientConfig", "caBundle")
			}
			if len(injected) > 0 {
				l.patch(o, "ca-injector", "strategic", nested(injected, "webhooks"))
			}
		case "APIService":
			if wantsCA(o.Map("spec")) {
				write(o, "ca-injector", ca, "spec", "caBundle")
			}
		case "CustomResourceDefinition":
			// One shows it, and each is slow to read back.
			if !injectedCRD && wantsCA(o.Map("spec", "conversion", "webhook", "clientConfig")) {
				write(o, "ca-injector", ca, "spec", "conversion", "webhook", "clientConfig", "caBundle")
				injectedCRD = true
			}
		case "Secret":
			for _, field := range []string{"data", "stringData"} {
				for key := range o.Map(field) {
					if o.Text(field, key) == "" {
						write(o, "operator", base64.StdEncoding.EncodeToString([]byte("filled "+key)), "data", key)
					}
				}
			}
		case "ClusterRole":
			if o["aggregationRule"] != nil {
				l.awaitAggregation(o)
			}
		}
	}
	l.expectWrites("controllers' writes")
}

// awaitAggregation gives a role one more part, and waits until the real controller has gathered it.
func (l *life) awaitAggregation(role testenv.Object) {
	labels := role.Map("aggregationRule", "clusterRoleSelectors", 0, "matchLabels")
	part := map[string]any{
		"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "ClusterRole", "metadata": map[string]any{"name": "zz-part-of-" + role.Name(), "labels": labels},
		"rules": []any{map[string]any{"apiGroups": []string{"example.com"}, "resources": []string{"part-of-" + role.Name()}, "verbs": []string{"get"}}},
	}
	l.env.WithStdin(testenv.JSON(part)).Run("kubectl", "create", "--filename=-")
	gathered := l.env.Await("the aggregated rules", func(roles testenv.Objects) bool {
		return strings.Contains(testenv.JSON(roles[0]["rules"]), `"part-of-`+role.Name()+`"`)
	}, "clusterrole", role.Name())
	l.writes = append(l.writes, controllerWrite{role, []any{"rules"}, testenv.JSON(gathered[0]["rules"])})
}

func (l *life) expectWrites(step string) {
	l.t.Helper()
	var objects testenv.Objects
	for _, write := range l.writes {
		objects = append(objects, write.object)
	}
	objects = slices.CompactFunc(objects, func(a, b testenv.Object) bool { return a.ID() == b.ID() })
	live := l.get(objects)
	for _, write := range l.writes {
		found := live.Where(func(o testenv.Object) bool { return o.Kind() == write.object.Kind() && o.Name() == write.object.Name() })
		if len(found) == 0 || testenv.JSON(found[0].Get(write.path...)) != write.want {
			l.t.Fatalf("after the %s, %s has lost what a controller wrote to %v: %.2000s", step, write.object.ID(), write.path, testenv.JSON(found))
		}
	}
}
