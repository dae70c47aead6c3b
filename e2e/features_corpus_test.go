//go:build corpus

package e2e

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chartpack/chartpack/internal/testenv"
)

// demoFeatures are the components of microservices-demo, in the order in which they apply.
var demoFeatures = []string{
	"cymbal-branding", "google-cloud-operations", "memorystore", "spanner", "alloydb", "network-policies",
	"non-public-frontend", "service-mesh-istio", "single-shared-session", "shopping-assistant",
	"custom-base-url", "without-loadgenerator", "container-images-tag",
}

// demoConflicts are the pairs that kustomize itself refuses.
var demoConflicts = map[string][]string{
	"memorystore":         {"spanner", "alloydb"},
	"spanner":             {"alloydb"},
	"non-public-frontend": {"service-mesh-istio"},
}

func demoConfig(env *testenv.Env, source string, conflicts map[string][]string, features ...string) string {
	config := fmt.Sprintf("- name: demo\n  source: %q\n  features:\n", source)
	for _, name := range features {
		config += fmt.Sprintf("    %s: {component: %q, conflicts: [%s]}\n",
			name, filepath.Join(source, "components", name), strings.Join(conflicts[name], ", "))
	}
	return env.Config(config)
}

func demoFeaturesBut(off ...string) []string {
	return slices.DeleteFunc(slices.Clone(demoFeatures), func(name string) bool { return slices.Contains(off, name) })
}

func TestMicroservicesDemoFeatures(t *testing.T) {
	t.Parallel()
	tree, env := testenv.CorpusTree(t, "microservices-demo"), testenv.New(t)
	chart := env.Build("demo", demoConfig(env, tree.Entry, demoConflicts, demoFeatures...))

	// The triples are sets that the build's own verification never tries.
	sets := [][]string{
		nil,
		{"cymbal-branding", "spanner", "custom-base-url"},
		{"google-cloud-operations", "single-shared-session", "container-images-tag"},
		{"alloydb", "service-mesh-istio", "shopping-assistant"},
		demoFeaturesBut("spanner", "alloydb", "non-public-frontend"),
		demoFeaturesBut("memorystore", "spanner", "service-mesh-istio", "cymbal-branding"),
	}
	for _, name := range demoFeatures {
		sets = append(sets, []string{name})
	}
	for _, set := range sets {
		t.Run(strings.Join(set, "+"), func(t *testing.T) {
			t.Parallel()
			want := kustomizeWithComponents(t, tree.Entry, ".", "components", set)
			testenv.EachHelm(t, func(t *testing.T, env *testenv.Env) {
				testenv.Faithful(t, want, env.Render(chart, tree.Namespace, featureFlags(set...)...), tree.Namespace)
			})
		})
	}

	testenv.EachHelm(t, func(t *testing.T, env *testenv.Env) {
		for one, others := range demoConflicts {
			for _, other := range others {
				refusal := env.Fail(one, "helm", append([]string{"template", chart.Dir}, featureFlags(one, other)...)...)
				expectText(t, refusal.Stderr, other)
			}
		}
		// A workload that a feature adds has values like any other.
		got := env.Render(chart, awayNamespace, append(featureFlags("google-cloud-operations"),
			"--set=workloads.opentelemetrycollector.replicas=4", "--set=global.priorityClassName=high")...)
		collector := got.Find(t, "Deployment/opentelemetrycollector")
		expectData(t, []any{collector.Get("spec", "replicas"), podSpecOf(collector)["priorityClassName"]}, "[4, high]")
	})
}

func TestUndeclaredConflictFailsTheBuild(t *testing.T) {
	t.Parallel()
	env := testenv.New(t)
	config := demoConfig(env, testenv.CorpusTree(t, "microservices-demo").Entry, nil, "memorystore", "spanner")
	expectText(t, env.Fail("conflicts", "chartpack", "build", config).Stderr, "memorystore", "spanner")
}

func TestCorpusProfiles(t *testing.T) {
	t.Parallel()
	type profile struct{ name, overlay, namespace string }
	for name, profiles := range map[string][]profile{
		"podinfo":        {{"dev", "deploy/overlays/dev", "dev"}, {"staging", "deploy/overlays/staging", "staging"}},
		"metrics-server": {{"release-ha", "manifests/overlays/release-ha", "kube-system"}},
		"ingress-nginx":  {{"aws", "deploy/static/provider/aws", "ingress-nginx"}, {"baremetal", "deploy/static/provider/baremetal", "ingress-nginx"}},
		"argo-cd":        {{"ha", "manifests/ha/cluster-install", "argocd"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tree, env := testenv.CorpusTree(t, name), testenv.New(t)
			config := fmt.Sprintf("- name: %s\n  source: %q\n  profiles:\n", name, tree.Entry)
			for _, p := range profiles {
				config += fmt.Sprintf("    %s: %q\n", p.name, filepath.Join(tree.Dir, p.overlay))
			}
			chart := env.Build(name, env.Config(config), "--accept=job-may-block-upgrade")
			source := env.Kustomize(tree.Entry)
			testenv.EachHelm(t, func(t *testing.T, env *testenv.Env) {
				testenv.Faithful(t, source, env.Render(chart, tree.Namespace), tree.Namespace)
			})
			for _, p := range profiles {
				t.Run(p.name, func(t *testing.T) {
					proveProfile(t, chart, p.name, filepath.Join(tree.Dir, p.overlay), p.namespace)
				})
			}
		})
	}
}
