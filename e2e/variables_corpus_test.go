//go:build corpus

package e2e

import (
	"fmt"
	"regexp"
	"testing"

	"github.com/chartpack/chartpack/internal/testenv"
)

var placeholder = regexp.MustCompile(`\$\{([A-Z_]+)(?::[=-]([^}]*))?\}`)

// substituted is kustomize's output after clusterctl's treatment: placeholders are replaced as text, before parsing.
func substituted(t *testing.T, tree testenv.Tree, variables map[string]string) testenv.Objects {
	t.Helper()
	text := testenv.New(t).Run("kustomize", append([]string{"build", tree.Entry}, tree.Flags...)...).Stdout
	return testenv.Parse(t, placeholder.ReplaceAllStringFunc(text, func(match string) string {
		parts := placeholder.FindStringSubmatch(match)
		if value, ok := variables[parts[1]]; ok {
			return value
		}
		return parts[2]
	}))
}

// variableValues is a values file with the same YAML texts that substituted puts in.
func variableValues(variables map[string]string) string {
	text := "variables:\n"
	for name, value := range variables {
		text += "  " + name + ": " + value + "\n"
	}
	return text
}

func TestClusterAPIVariables(t *testing.T) {
	t.Parallel()
	env := testenv.New(t)
	coreTree, templateTree := testenv.CorpusTree(t, "cluster-api"), testenv.CorpusTree(t, "cluster-api-docker-template")
	env.Fail("CAPI_DIAGNOSTICS_ADDRESS: {}", "chartpack", "build", coreTree.Entry, "--name=capi", "--version=1.0.0")

	core := env.Build("capi", env.Config(fmt.Sprintf(`
- name: capi
  source: %q
  variables: {CAPI_*: {}, EXP_*: {type: boolean}, CLUSTER_TOPOLOGY: {type: boolean}}`, coreTree.Entry)))
	coreVariables := map[string]string{"CAPI_DIAGNOSTICS_ADDRESS": "127.0.0.1:9443", "CLUSTER_TOPOLOGY": "true", "EXP_MACHINE_POOL": "false"}
	coreDefaults, wantCore := substituted(t, coreTree, nil), substituted(t, coreTree, coreVariables)

	template := env.Build("cluster", append(templateTree.Flags, env.Config(fmt.Sprintf(`
- name: cluster
  source: %q
  variables:
    CLUSTER_NAME: {}
    KUBERNETES_VERSION: {}
    DOCKER_*: {}
    DOCKER_PRELOAD_IMAGES: {type: array}
    CNI_RESOURCES: {type: object}
    "*_MACHINE_COUNT": {type: integer}`, templateTree.Entry)))...)
	templateVariables := map[string]string{
		"CLUSTER_NAME": "blue", "KUBERNETES_VERSION": "v1.34.0", "CNI_RESOURCES": `{cni.yaml: "kind: {{ List }}\n"}`,
		"DOCKER_POD_CIDRS": "192.0.2.0/24", "DOCKER_SERVICE_CIDRS": "198.51.100.0/24", "DOCKER_SERVICE_DOMAIN": "cluster.local",
		"CONTROL_PLANE_MACHINE_COUNT": "3", "WORKER_MACHINE_COUNT": "0",
	}
	wantTemplate := substituted(t, templateTree, templateVariables)

	oneHelmOnCluster(t, "helm3", func(t *testing.T, env *testenv.Env) {
		coreValues, templateValues := env.Values(variableValues(coreVariables)), env.Values(variableValues(templateVariables))
		testenv.Faithful(t, coreDefaults, env.Render(core, "capi-system"), "capi-system")
		testenv.Faithful(t, wantCore, env.Render(core, "capi-system", coreValues), "capi-system")
		testenv.Faithful(t, wantTemplate, env.Render(template, "default", templateValues), "default")
		env.Fail("variables.", "helm", "template", template.Dir)
		env.Fail("WORKER_MACHINE_COUNT", "helm", "template", template.Dir, templateValues, "--set=variables.WORKER_MACHINE_COUNT=many")
		preloading := env.Render(template, "default", templateValues, "--set=variables.DOCKER_PRELOAD_IMAGES={a,b}")
		expectData(t, preloading.Find(t, "DevMachineTemplate/blue-md-0").Get("spec", "template", "spec", "backend", "docker", "preLoadImages"), "[a, b]")

		env.DefineKinds(wantCore.OfKind("Issuer", "Certificate"))
		env.DefineKinds(wantTemplate.OfKind("KubeadmConfigTemplate", "KubeadmControlPlane", "DevCluster", "DevMachineTemplate"))
		env.Run("helm", "install", "capi", core.Package(), "--namespace=capi-system", "--create-namespace", coreValues)
		env.AwaitCRDs()
		// Server-side apply refuses the source itself, for a null that the chart faithfully keeps.
		env.WithStdin(testenv.JSON(wantTemplate.Find(t, "MachineDeployment/blue-md-0"))).
			Fail("spec.selector.matchLabels", "kubectl", "apply", "--server-side", "--dry-run=server", "--filename=-")
		env.Run("helm", append([]string{"install", "blue", template.Package(), "--namespace=default", templateValues}, clientSide(env)...)...)
		expectInstalled(t, env, wantTemplate, "default")
		expectData(t, env.Get("machinedeployment/blue-md-0", "--namespace=default")[0].Get("spec", "replicas"), "0")
	})
}
