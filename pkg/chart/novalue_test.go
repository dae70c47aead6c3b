package chart_test

import (
	"regexp"
	"testing"

	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/manifest/tree"
	"github.com/chartpack/chartpack/pkg/chart"
)

const immutableConfig = `
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: frozen, namespace: home}, immutable: true, data: {a: b}}
---
{apiVersion: v1, kind: Secret, metadata: {name: sealed, namespace: home}, immutable: true}
---
{apiVersion: v1, kind: Service, metadata: {name: web, namespace: home}, spec: {selector: {app: web}, ports: [{port: 80}]}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: reader, namespace: home}
spec:
  selector: {matchLabels: {app: reader}}
  template:
    metadata: {labels: {app: reader}}
    spec:
      containers:
      - name: app
        image: acme/reader:1.0
        args: [--secret-name=sealed, --upstream=web.home.svc.cluster.local]
        envFrom: [{configMapRef: {name: frozen}}, {secretRef: {name: sealed}}, {configMapRef: {name: config}}]
`

func TestImmutableConfigKeepsItsNameWhenOtherConfigChanges(t *testing.T) {
	t.Parallel()
	b := build(t, app+immutableConfig, chart.Options{})
	const change = "configMaps: {config: {data: {a: other}}}\n"
	for _, values := range []string{change, change + "commonLabels: {a: b}"} {
		b.expect(values, fields{
			"ConfigMap/frozen data": "{a: b}", "Secret/sealed immutable": "true", "Deployment/reader APP.args[0]": "--secret-name=sealed",
			"Deployment/reader APP.envFrom": "[{configMapRef: {name: frozen}}, {secretRef: {name: sealed}}, {configMapRef: {name: config}}]",
		})
	}
}

// Each value in turn is removed, while another makes the helpers work.
func TestNoRenderPrintsAMissingValue(t *testing.T) {
	t.Parallel()
	b := build(t, app+immutableConfig, chart.Options{})
	defaults, err := helm.ReadValues([]byte(b.file("values.yaml")))
	if err != nil {
		t.Fatal(err)
	}
	missing := regexp.MustCompile(`no value|nil\b|%!|[a-z]null`)
	busy := tree.NewMap().With(tree.NewString("other"), "configMaps", "config", "data", "a")
	rendered := 0
	defaults.With(nil, helm.DefaultsRecord).Rewrite(func(path tree.Path, n *tree.Node) (*tree.Node, bool) {
		if len(path) == 0 {
			return n, true
		}
		var keys []string
		for _, step := range path {
			keys = append(keys, step.Key)
		}
		// A refusal prints nothing.
		objects, err := b.render(busy.With(tree.NewNull(), keys...).JSON())
		if err == nil {
			rendered++
		}
		for name, o := range objects {
			if text := missing.FindString(o.JSON()); text != "" {
				t.Errorf("without %s, %s has %q: %s", path, name, text, o.JSON())
			}
		}
		return n, n.Is(tree.Map)
	})
	if rendered < 20 {
		t.Errorf("only %d renders succeeded", rendered)
	}
}
