//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"

	"github.com/chartpack/chartpack/internal/testenv"
)

// crdOf defines Widget in GROUP.example.com. Its schema has what the API server stores otherwise than it was sent.
func crdOf(group string, fields ...string) string {
	var properties string
	for _, field := range fields {
		properties += field + ": {type: integer, minimum: 0, maximum: 9007199254740993, exclusiveMinimum: false, default: 0}, "
	}
	return fmt.Sprintf(`
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.%[1]s.example.com}
spec:
  group: %[1]s.example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
    - name: v1
      served: true
      storage: true
      deprecated: false
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          description: "a <b> & é"
          required: []
          x-kubernetes-validations: [{rule: "true", message: ""}]
          properties:
            spec: {type: object, nullable: false, description: "", properties: {%[2]s}}
            status: {type: object, properties: {}, additionalProperties: true, minProperties: 0}
            default: {type: array, items: {type: number, multipleOf: 0.5, enum: [1.0, 1.5], description: ""}}
`, group, properties)
}

func crdChartOf(chartPackage string) string {
	return filepath.Join(filepath.Dir(chartPackage), "demo-crds")
}

func testStaleCRDsInFolder(t *testing.T, env *testenv.Env) {
	group, web := "folder-"+env.Helm, deployment("web", "")
	first := buildDemo(t, "1.0.0", crdOf(group, "size")+web, "crds: dir")
	next := buildDemo(t, "2.0.0", crdOf(group, "size", "colour")+crdOf("further-"+group, "size")+web, "crds: dir")
	r := installRelease(t, env, "crds-folder", first)
	r.helm("upgrade", buildDemo(t, "1.1.0", crdOf(group, "size")+web, "crds: dir"))
	for _, lift := range []string{"crds.enabled=false", "global.skipChecks.crds=true"} {
		r.helm("upgrade", next, "--dry-run=server", "--set="+lift)
	}
	r.Fail("widgets."+group, "helm", "install", "second", next, "--namespace="+r.namespace, "--skip-crds")
	commands := r.refuses(fmt.Sprintf("widgets.%s.example.com, widgets.further-%[1]s.example.com", group), next)

	repository := httptest.NewServer(http.FileServer(http.Dir(filepath.Dir(next))))
	defer repository.Close()
	r.Run("helm", "repo", "index", filepath.Dir(next))
	r.Run("helm", "repo", "add", "REPOSITORY", repository.URL)
	r.Shell(commands)
	r.helm("upgrade", next)
	// Going back leaves the later CRDs.
	r.helm("rollback", "1")
	r.helm("upgrade", first, "--reset-values")
	expectText(t, testenv.JSON(r.get("crd/widgets."+group+".example.com")), "colour")

	r.kubectl("patch", "crd/widgets."+group+".example.com", "--type=json",
		`--patch=[{"op": "remove", "path": "/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/colour"}]`)
	r.refuses("widgets."+group, next)
}

func testStaleCRDChart(t *testing.T, env *testenv.Env) {
	group, web := "chart-"+env.Helm, deployment("web", "")
	first := buildDemo(t, "1.0.0", crdOf(group, "size")+web, "crds: chart")
	next := buildDemo(t, "2.0.0", crdOf(group, "size", "colour")+web, "crds: chart")
	namespace := "--namespace=crd-chart-" + env.Helm
	env.Run("helm", "install", "release-crds", crdChartOf(first), namespace, "--create-namespace")
	r := installRelease(t, env, "crd-chart", first)
	r.refuses("differ from those of demo-crds 2.0.0", next)
	env.Fail("differ from those of", "helm", "install", "second", next, namespace)
	env.Run("helm", "upgrade", "release-crds", crdChartOf(next), namespace)
	r.helm("upgrade", next)

	// Adoption upgrades the CRDs that kubectl applied.
	group, r.namespace = "adopted-"+group, "adopted-"+r.namespace
	r.kubectl("create", "namespace", r.namespace)
	env.WithStdin(crdOf(group, "size")+web).Run("kubectl", "apply", "--filename=-", "--namespace="+r.namespace)
	next = buildDemo(t, "2.0.0", crdOf(group, "size", "colour")+web, "crds: chart")
	env.Run("chartpack", r.args("adopt", next, "--apply")...)
	r.helm("upgrade", next)
}
