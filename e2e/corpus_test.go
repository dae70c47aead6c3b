//go:build corpus

package e2e

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/chartpack/chartpack/internal/testenv"
)

var corpusCharts sync.Map // tree name to *corpusBuild

type corpusBuild struct {
	sync.Mutex
	chart testenv.Chart
}

// corpusChart builds a tree with no configuration, whatever its findings, once for all tests.
func corpusChart(t *testing.T, tree testenv.Tree) testenv.Chart {
	t.Helper()
	entry, _ := corpusCharts.LoadOrStore(tree.Name, &corpusBuild{})
	build := entry.(*corpusBuild)
	build.Lock()
	defer build.Unlock()
	if build.chart.Dir == "" {
		before := folderListing(t, tree.Dir)
		build.chart = testenv.New(t).Build(tree.Name, append([]string{tree.Entry, "--name", tree.Name, "--accept=*"}, tree.Flags...)...)
		if !slices.Equal(before, folderListing(t, tree.Dir)) {
			t.Error("the build wrote to its source")
		}
	}
	return build.chart
}

func folderListing(t *testing.T, dir string) (lines []string) {
	t.Helper()
	testenv.Must(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			lines = append(lines, fmt.Sprint(path, info.Size(), info.ModTime()))
		}
		return err
	}))
	return lines
}

// eachTree runs test in parallel for every tree of the corpus. Huge ones take the build tag long.
func eachTree(t *testing.T, test func(t *testing.T, tree testenv.Tree, chart testenv.Chart)) {
	t.Helper()
	t.Parallel()
	for _, tree := range testenv.Corpus(t) {
		if tree.OutputBytes > hugeTreeBytes && !testenv.Long {
			continue
		}
		t.Run(tree.Name, func(t *testing.T) {
			t.Parallel()
			test(t, tree, corpusChart(t, tree))
		})
	}
}

// With this much output, a tree's renders take seconds, or a quarter of a minute.
const (
	largeTreeBytes = 500_000
	hugeTreeBytes  = 10_000_000
)

func TestCorpusChartsEqualKustomize(t *testing.T) {
	eachTree(t, func(t *testing.T, tree testenv.Tree, chart testenv.Chart) {
		source := testenv.New(t).Kustomize(tree.Entry, tree.Flags...)
		if len(source) != tree.Objects {
			t.Fatalf("kustomize built %d objects, but the index says %d", len(source), tree.Objects)
		}
		prove := func(t *testing.T, env *testenv.Env) {
			_, away := proveChart(t, env, chart, source, tree.Namespace)
			if check, ok := corpusLandmarks[tree.Name]; ok {
				check(t, away)
			}
		}
		if tree.OutputBytes > largeTreeBytes {
			testenv.OneHelm(t, testenv.Helms[spread(tree.Name)%len(testenv.Helms)], prove)
		} else {
			testenv.EachHelm(t, prove)
		}
	})
}

// corpusLandmarks spells out, for the trees with the hardest references, what another namespace must give.
var corpusLandmarks = map[string]func(t *testing.T, away testenv.Objects){
	"metrics-server": func(t *testing.T, away testenv.Objects) {
		binding := away.Find(t, "kube-system/RoleBinding/metrics-server-auth-reader")
		expectData(t, binding.Get("subjects", 0, "namespace"), awayNamespace)
		expectData(t, away.Find(t, "APIService/v1beta1.metrics.k8s.io").Get("spec", "service", "namespace"), awayNamespace)
	},
	"gatekeeper": func(t *testing.T, away testenv.Objects) {
		manager := containerOf(t, away, "Deployment/gatekeeper-controller-manager", "manager")
		expectText(t, testenv.JSON(manager["args"]), `"--exempt-namespace=moved-here"`)
		webhooks := away.Find(t, "ValidatingWebhookConfiguration/gatekeeper-validating-webhook-configuration")
		expectText(t, testenv.JSON(webhooks.Get("webhooks", 0, "namespaceSelector")), `"values":["moved-here"]`)
	},
	"kube-prometheus": func(t *testing.T, away testenv.Objects) {
		for _, namespace := range []string{"default", "kube-system", awayNamespace} {
			expectData(t, away.Find(t, namespace+"/RoleBinding/prometheus-k8s").Get("subjects", 0, "namespace"), awayNamespace)
		}
		expectText(t, away.Find(t, "Secret/grafana-datasources").Text("stringData", "datasources.yaml"), "prometheus-k8s.moved-here.svc")
		expectData(t, away.Find(t, "Prometheus/k8s")["apiVersion"], "monitoring.coreos.com/v1")
	},
	"cluster-api": func(t *testing.T, away testenv.Objects) {
		crd := away.Find(t, "CustomResourceDefinition/clusters.cluster.x-k8s.io")
		expectData(t, crd.Get("metadata", "annotations", "cert-manager.io/inject-ca-from"), "moved-here/capi-serving-cert")
		expectData(t, crd.Get("spec", "conversion", "webhook", "clientConfig", "service", "namespace"), awayNamespace)
	},
	"podinfo": func(t *testing.T, away testenv.Objects) {
		expectData(t, away.Find(t, "moved-here/Deployment/frontend").Get("metadata", "labels", "env"), "production")
	},
}

func TestCorpusImageByItsNameInABase(t *testing.T) {
	t.Parallel()
	env, source := testenv.New(t), testenv.CorpusTree(t, "awx-operator").Entry
	chart := env.Build("awx-operator", source, "--image", "controller=registry.example.com/awx:2.0")
	manager := containerOf(t, env.Render(chart, "awx"), "Deployment/awx-operator-controller-manager", "awx-manager")
	expectData(t, manager["image"], "registry.example.com/awx:2.0")
	env.Fail("quay.io/ansible/awx-operator", "chartpack", "build", source, "--image", "nothing=registry.example.com/awx:2.0")
}
