//go:build e2e

package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chartpack/chartpack/internal/testenv"
)

func TestDiffJudgesSchemasAsTheServerDoes(t *testing.T) {
	t.Parallel()
	env := testenv.New(t).WithCluster(testenv.StartCluster(t))
	cases := testenv.ParseMap(t, testenv.ReadFile(t, testenv.Root("internal", "command", "diff", "testdata", "limits.yaml"))).Maps("cases")
	cases = slices.DeleteFunc(cases, func(c testenv.Object) bool { return c["undecided"] != nil })
	// Each case is a field of one CRD.
	field := func(i int) string { return fmt.Sprintf("f%02d", i) }
	crd := func(group, side string) string {
		var properties []string
		for i, c := range cases {
			properties = append(properties, field(i)+": "+strings.Join(strings.Fields(testenv.JSON(c[side])), " "))
		}
		return widgetCRD(group, strings.Join(properties, ", "))
	}
	findings := testenv.ParseMap(t, env.Run("chartpack", "diff", chartOf(t, crd("a", "old")), chartOf(t, crd("a", "new")), "--json").Stdout).Maps("charts", 0, "breaking")

	kubectlApply(env, "default", crd("old", "old"), crd("new", "new"))
	env.AwaitCRDs()
	for i, c := range cases {
		create := func(group string) *testenv.Env {
			return env.WithStdin(widget(group, field(i)) + field(i) + ": " + strings.Join(strings.Fields(testenv.JSON(c["value"])), " "))
		}
		create("old").Run("kubectl", "create", "-f", "-")
		if slices.ContainsFunc(findings, func(f testenv.Object) bool { return strings.Contains(f.Text("detail"), field(i)) }) {
			create("new").Fail("is invalid", "kubectl", "create", "-f", "-")
		} else {
			create("new").Run("kubectl", "create", "-f", "-")
		}
	}
}
