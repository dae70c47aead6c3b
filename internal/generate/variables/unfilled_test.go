package variables

import (
	"strings"
	"testing"

	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/testenv/treetest"
)

func TestWhichPlaceholdersAreUnfilled(t *testing.T) {
	pod := func(container string) string {
		return "{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: a, " + container + "}]}}"
	}
	config := func(data string) string {
		return "{apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: " + data + "}"
	}
	custom := func(spec string) string {
		return "{apiVersion: a.io/v1, kind: Pool, metadata: {name: p}, spec: " + spec + "}"
	}
	for manifest, want := range map[string]string{
		pod(`args: ["--insecure=${INSECURE:=false}", "--title=Hello ${NAME}"]`): "INSECURE string, NAME string",
		pod(`image: "a:${tag}"`):                                                                   "tag string",
		pod(`ports: [{containerPort: "${PORT}"}]`):                                                 "PORT integer",
		pod(`env: [{name: REGION, value: "${REGION}"}]`):                                           "REGION string",
		pod(`command: [/bin/sh, -c, "exec a --b=${B:-c}"]`):                                        "",
		pod(`livenessProbe: {exec: {command: [bash, -c, "${CHECK}"]}}`):                            "",
		pod(`args: ["--ip=${POD_IP}", "$(A)", "$${B}"], env: [{name: POD_IP, valueFrom: {}}]`):     "",
		pod(`env: [{name: CACHE, value: "${HOME}/cache"}, {name: B, value: "${env:B}"}]`):          "",
		config(`{domain: "${DOMAIN}", "${KEY}.yaml": a}`):                                          "KEY string, DOMAIN string",
		config(`{run.sh: "set -e\ncd ${DIR:-/}\n", line: "echo ${USER_NAME}", log: "${host}"}`):    "",
		custom(`{zones: "${ZONES:=[]}", replacement: "${1}:80", commands: ["echo ${NODE_ID}"]}`):   "ZONES array",
		`{apiVersion: v1, kind: Service, metadata: {name: "${app}", annotations: {a: "${b}"}}}`:    "app string",
		config(`{a.json: '{"uid":"${DS_MAIN}"}', run.sh: "${BIN}/run\n", b.json: "${WHOLE}"}`):     "WHOLE string",
		custom(`{json: '{"uid":"${DS_MAIN}"}', regex: "(?P<HOST>.*)", replacement: "${HOST}:80"}`): "",
		config(`{a: "${KNOWN}"}`): "",
	} {
		objects := []*object.Object{object.New(treetest.Parse(t, manifest)), object.New(treetest.Parse(t, config(`{b: "${KNOWN}"}`)))}
		set, err := Discover(map[string]Declaration{"KNOWN": {}}, objects)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, place := range set.Unfilled(objects) {
			got = append(got, place.Name+" "+place.Kind.String())
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%s has %q, want %q", manifest, got, want)
		}
	}
}
