//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chartpack/chartpack/internal/testenv"
)

const digestHex = "ca978112ca1bbdcafac231b39a23dc4da786eff8147c4e72b9807785afee48bb"

// takeoverFaults has, for each input in testdata/faults/takeover, the flags of helm template that it is about.
var takeoverFaults = map[string][]string{
	"account-lingers-on-upgrade": {"--set=replicas=2"},
	"certificate-secret-renamed": {"--set=scrape=true"},
	"dangling-secret-two-keys":   {"--set=settings.STAGE=live,settings.ROOT_TOKEN=mine", "--set=settings.STAGE=live"},
	"everyday-values-refused": {
		"--set=loginSecret=mine,copies=1,imagePath=other.example.com/ledger",
		"--set=copies=3,pullSecrets[0].name=pull,spread[0].topologyKey=zone,spread[0].maxSkew=1,elect.enabled=false",
	},
	"image-floats-after-takeover":  {"--set=image.tag=1.0.0"},
	"init-loop-count-hangs":        {"--set=shards=5"},
	"kept-but-nothing-reads-it":    {"--set=backup.bucket=mine"},
	"leftover-key-refused":         {"--set=retiredOption=true"},
	"map-key-side-effect":          {"--set=hardening.readOnlyRootFilesystem=true"},
	"map-or-list-half-kept":        {"--set=variables.HTTP_PROXY=proxy.example.com", "--set=variables[0].name=A,variables[0].value=b"},
	"new-workload-escapes-aliases": {"--set=image.repository=mirror.example.com/ledger,pullSecrets[0].name=pull"},
	"refused-but-100-percent":      {"--set=issuer.enabled=false,bootstrap.enabled=true"},
	"schema-refuses-old-default":   {"--set=statsAddress=:7200"},
	"starter-appversion-prefix":    {"--set=mailer=true"},
	"switch-changes-delivery":      {"--set=mail.store.create=false,mail.user=ann,mail.password=example"},
	"takeover-digest-image": {
		"--set=image.repository=ghcr.io/acme/web@sha256,image.tag=" + digestHex, "--set=image.tag=sha256:" + digestHex,
	},
	"takeover-drops-lookup":         {"--set=replicaCount=20"},
	"takeover-fallback-merged":      {"--set=nodeSelector.pool=general,web.nodeSelector.gpu=a100"},
	"takeover-is-upgrade-dropped":   {"--is-upgrade"},
	"takeover-rewrites-config-text": {"--set=dashboards=true,tz=CET,port=81"},
	"takeover-value-acts-otherwise": {"--set=replicaCount=1,tls=true,auth.mode=OIDC --api-versions=v1/Secret"},
	"takeover-zero-and-empty":       {"--set=replicas=0,qps=0,proxy="},
	"unrelated-objects-paired":      {"--set=mail.password=example"},
	"version-label-frozen":          {"--set=replicas=2"},
}

// takeoverFaultSequels are what an input is about beyond its first release's renders.
var takeoverFaultSequels = map[string]func(t *testing.T, o takeover){
	"image-floats-after-takeover": func(t *testing.T, o takeover) { o.expectLaterRelease(t, "2.1.0") },
	"starter-appversion-prefix":   func(t *testing.T, o takeover) { o.expectLaterRelease(t, "v2.1.0", "--set=mailer=true") },
	"version-label-frozen":        func(t *testing.T, o takeover) { o.expectLaterRelease(t, "2.1.0") },
	"takeover-drops-lookup": func(t *testing.T, o takeover) {
		o.project.Fail("more than 20 replicas", "helm", "template", "demo", o.chart.Dir, "--set=replicaCount=21")
	},
	"unrelated-objects-paired": func(t *testing.T, o takeover) {
		if !slices.Equal(o.report.OnlyInSource, []string{"Secret/auditor-token"}) ||
			!slices.Equal(o.report.OnlyInChart, []string{"Secret/mail-login"}) {
			t.Errorf("the two Secrets are no pair, but init reports %+v", o.report)
		}
	},
	"new-workload-escapes-aliases": func(t *testing.T, o takeover) {
		objects := o.project.Path("src", "objects.yaml")
		manifest := testenv.ReadFile(t, objects)
		testenv.WriteFile(t, objects, manifest+"\n---\n"+strings.NewReplacer("name: ledger", "name: worker",
			"app: ledger", "app: worker").Replace(manifest))
		o.project.Fail("image.repository", "chartpack", "build", "--version=2.2.0")
	},
}

// takeOverFault copies an input's source into the project, so that a test can change it.
func takeOverFault(t *testing.T, name string) takeover {
	t.Helper()
	project, input := testenv.New(t), testenv.Root("testdata", "faults", "takeover", name)
	testenv.Must(t, os.CopyFS(project.Path("src"), os.DirFS(filepath.Join(input, "src"))))
	return takeOverIn(t, project, filepath.Join(input, "old"), "src")
}

// expectLaterRelease compares a release of that tag with the old chart as its maintainer would have versioned it.
func (o takeover) expectLaterRelease(t *testing.T, tag string, flags ...string) {
	t.Helper()
	o.chart, o.old = o.project.Build(o.chart.Name, "--version", tag), testenv.Copy(t, o.old)
	metadata := filepath.Join(o.old, "Chart.yaml")
	testenv.WriteFile(t, metadata, strings.ReplaceAll(testenv.ReadFile(t, metadata), o.version, strings.TrimPrefix(tag, "v")))
	if !o.expectEqual(t, o.project, oldUse{"prod", flags}) {
		t.Error("the old chart does not render")
	}
}

func TestATakeoverRendersTheOldChartsObjects(t *testing.T) {
	t.Parallel()
	inputs, err := os.ReadDir(testenv.Root("testdata", "faults", "takeover"))
	if testenv.Must(t, err); len(inputs) != len(takeoverFaults) {
		t.Fatalf("there are %d inputs, and flags for %d", len(inputs), len(takeoverFaults))
	}
	for name, variants := range takeoverFaults {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			o := takeOverFault(t, name)
			for i, flags := range append([]string{""}, variants...) {
				for j, helm := range testenv.Helms {
					if (testenv.Long || (i+len(name))%2 == j) &&
						!o.expectEqual(t, o.project.WithHelm(helm), oldUse{"prod", strings.Fields(flags)}) {
						t.Errorf("the old chart does not render with %q", flags)
					}
				}
			}
			if sequel := takeoverFaultSequels[name]; sequel != nil {
				sequel(t, o)
			}
		})
	}
}

func expectThePasswordToStay(t *testing.T, env *testenv.Env, o takeover) {
	t.Helper()
	namespace := "--namespace=lookup-" + env.Helm
	password := func() string { return env.Get("secret/db", namespace)[0].Text("data", "password") }
	env.Run("helm", "install", "demo", o.old, namespace, "--create-namespace")
	before := password()
	env.Run("helm", "upgrade", "demo", o.chart.Dir, namespace)
	if before == "" || password() != before {
		t.Errorf("the password was %q, and is %q", before, password())
	}
}

func expectThePermissionsToStay(t *testing.T, env *testenv.Env, o takeover) {
	t.Helper()
	namespace := "books-" + env.Helm
	env.Run("helm", "install", "prod", o.old, "--namespace", namespace, "--create-namespace")
	env.Run("helm", "upgrade", "prod", o.chart.Dir, "--namespace", namespace)
	account := env.Get("deployment/ledger", "--namespace", namespace)[0].Text("spec", "template", "spec", "serviceAccountName")
	env.Run("kubectl", "auth", "can-i", "list", "configmaps", "--namespace", namespace, "--as=system:serviceaccount:"+namespace+":"+account)
}
