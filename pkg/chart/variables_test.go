package chart_test

import (
	"strings"
	"testing"

	"github.com/chartpack/chartpack/pkg/chart"
)

func TestAVariableIsFilledBesideAShellsOwnText(t *testing.T) {
	const script = `{apiVersion: v1, kind: ConfigMap, metadata: {name: script}, data: {
  inner: "cd ${DIR:-/srv/${SITE}}/${SITE}", price: "$$${COST:=5}", escaped: "$${COST} $$$${COST} $${DIR:-${SITE}}"}}`
	b := build(t, script, chart.Options{Variables: map[string]chart.Variable{"SITE": {}, "COST": {Type: "integer"}}})
	b.expect("variables: {SITE: shop, COST: 7}", fields{
		"ConfigMap/script data": `{inner: "cd ${DIR:-/srv/shop}/shop", price: $7, escaped: "${COST} $${COST} $${DIR:-${SITE}}"}`,
	})
}

func TestAVariableThatLacksItsTypeIsPointedOut(t *testing.T) {
	manifests := strings.NewReplacer(
		"replicas: 2", "replicas: ${COUNT}\n  paused: ${PAUSED:=false}", "cpu: 1", `cpu: "${CPU:=1}"`, "[--a]", `["${FLAG:=true}"]`,
	).Replace(deployment)
	_, err := tryBuild(t, load(t, "-", manifests), chart.Options{Variables: map[string]chart.Variable{"*": {}}})
	wantError(t, err, "${COUNT} has no type, so it fills Deployment/web spec.replicas",
		"\n    variables:\n      COUNT: {type: integer}\n      PAUSED: {type: boolean}\n")

	b := build(t, manifests, chart.Options{Variables: map[string]chart.Variable{"*": {}, "COUNT": {Type: "integer"}, "PAUSED": {Type: "string"}}})
	if found := b.findingsAt("error"); len(found) > 0 {
		t.Errorf("got the errors %v, want none", found)
	}
	b.expect("variables: {COUNT: 3}", fields{"Deployment/web spec.replicas": "3", "Deployment/web spec.paused": `"false"`})
}
