//go:build e2e

package e2e

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/chartpack/chartpack/internal/testenv"
)

// objectUpgrade is one object before and after. Refused is the immutable field that changes, if any.
type objectUpgrade struct {
	name, old, new, refused string
	// serverSide says that only Helm 4 is refused.
	serverSide bool
}

func readObjectUpgrades(t *testing.T, prefix string) []objectUpgrade {
	t.Helper()
	cases := testenv.ParseMap(t, testenv.ReadFile(t, testenv.Root("internal", "command", "diff", "testdata", "immutable.yaml")))
	var upgrades []objectUpgrade
	for _, group := range cases.Maps("objects") {
		for _, change := range group.Maps("changes") {
			name := fmt.Sprintf("%s-%03d", prefix, len(upgrades))
			old := overlaid(overlaid(testenv.Object{"metadata": map[string]any{"name": name}}, group.Map("object")), change.Map("from"))
			spell := func(object testenv.Object) string {
				return strings.NewReplacer(name, name, "NAME", name, "77", prefix[len(prefix)-1:]).Replace(testenv.JSON(object)) + "\n---\n"
			}
			upgrades = append(upgrades, objectUpgrade{name, spell(old), spell(overlaid(old, change.Map("to"))), change.Text("refused"), change["serverSide"] == true})
		}
	}
	return upgrades
}

func overlaid(under, over testenv.Object) map[string]any {
	merged := maps.Clone(under)
	for key, value := range over {
		if merged[key] = value; under.Map(key) != nil && over.Map(key) != nil {
			merged[key] = overlaid(under.Map(key), over.Map(key))
		}
	}
	return merged
}

// One upgrade contains every case: Helm goes on after a refusal, and names each object that was refused.
func TestDiffCallsBreakingJustWhatTheServerRefuses(t *testing.T) {
	t.Parallel()
	cluster := testenv.StartCluster(t)
	t.Run("every field", func(t *testing.T) { sweepEveryField(t, cluster) })
	testenv.EachHelm(t, func(t *testing.T, env *testenv.Env) {
		t.Parallel()
		env = env.WithCluster(cluster)
		upgrades, namespace := readObjectUpgrades(t, env.Helm), env.Helm
		var before, after string
		for _, u := range upgrades {
			before, after = before+u.old, after+u.new
		}
		old, current := chartOf(t, before), chartOf(t, after)
		findings := testenv.ParseMap(t, env.Run("chartpack", "diff", old, current, "--json").Stdout).Maps("charts", 0, "breaking")

		env.Run("kubectl", "create", "namespace", namespace)
		env.Run("kubectl", "create", "serviceaccount", "default", "-n", namespace)
		env.Run("helm", "install", "all", old, "-n", namespace)
		refusals := strings.Split(env.Fail("UPGRADE FAILED", "helm", "upgrade", "all", current, "-n", namespace).Stderr, " && ")

		for _, u := range upgrades {
			var called []string
			for _, finding := range findings {
				if strings.Contains(finding.Text("subject"), u.name) {
					called = append(called, finding.Text("detail"))
				}
			}
			refusal := ""
			for _, each := range refusals {
				if strings.Contains(each, u.name) {
					refusal = each
				}
			}
			want := u.refused
			if env.Helm == "helm3" && u.serverSide {
				want, called = "", nil
			}
			if strings.Join(called, ",") != want || (want == "") != (refusal == "") || (refusal != "" && !saysImmutable(refusal)) {
				t.Errorf("want %q refused; diff says %v, and the server %q, for\n%s%s", u.refused, called, refusal, u.old, u.new)
			}
		}
		expectRefusalsByCRDs(t, env, namespace)
	})
}

// expectRefusalsByCRDs covers a field that a CRD freezes, and a CRD that drops its stored version.
func expectRefusalsByCRDs(t *testing.T, env *testenv.Env, namespace string) {
	t.Helper()
	frozen, stored := namespace+"-frozen", namespace+"-stored"
	chart := func(zone, version string) string {
		return writeChart(t, "1.0.0", map[string]string{
			"crds/widget.yaml":      widgetCRD(frozen, "zone: {type: string, x-kubernetes-validations: [{rule: self == oldSelf, message: it is frozen}]}"),
			"templates/widget.yaml": widget(frozen, "one") + "zone: " + zone,
			"templates/crd.yaml":    strings.Replace(widgetCRD(stored, ""), "name: v1", "name: "+version, 1),
		})
	}
	old, current := chart("a", "v1"), chart("b", "v2")
	expectText(t, env.Run("chartpack", "diff", old, current).Stdout, "Widget/one: immutable field changed: zone", "stored version removed: v1")
	env.Run("helm", "install", "custom", old, "-n", namespace)
	expectText(t, env.Fail("UPGRADE FAILED", "helm", "upgrade", "custom", current, "-n", namespace).Stderr, "it is frozen", "storedVersions")
}

// saysImmutable keeps a case that is merely invalid from passing for a refused change.
func saysImmutable(refusal string) bool {
	for _, words := range []string{
		"immutable", "cannot change", "may not change", "may not be changed", "are forbidden", "may not be specified when strategy", "only allowed for updateStrategy", "duplicate entries",
		"as indicated by `ipFamilies[0]`", "update from non-nil value to nil is forbidden",
	} {
		if strings.Contains(refusal, words) {
			return true
		}
	}
	return false
}
